//! A row for each workload, with amounts as plain numbers that a spreadsheet can add.

use podcalc_core::Analysis;
use podcalc_core::facts::{self, Facts, Verdict};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::pod::Totals;
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_core::stages::scheduler::Feasibility;

use super::inert;
use crate::unknown::{in_plain_words, what_is_missing};

/// Scripts read these by position, so a new column goes last.
const HEADER: [&str; 16] = [
    "namespace",
    "kind",
    "name",
    "replicas",
    "admitted",
    "qos_class",
    "cpu_request_millicores",
    "cpu_limit_millicores",
    "memory_request_bytes",
    "memory_limit_bytes",
    "other_requests",
    "feasible_nodes",
    "problem",
    "placed_pods",
    "pending_pods",
    "unknown_because",
];

pub fn csv(analysis: &Analysis) -> String {
    let facts = analysis.facts();
    let rows = WorkloadId::all(facts.listed_pods().len()).map(|workload| row(facts, workload));
    write([HEADER.map(String::from)].into_iter().chain(rows))
}

fn write<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    // Where the comma is the decimal mark, a semicolon starts a cell too. Naming it as the comment character makes
    // the writer quote each cell that holds one.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows are of one length, and go to memory");
    }
    let bytes = writer.into_inner().expect("the rows go to memory");
    String::from_utf8(bytes).expect("every cell is a string")
}

fn row(facts: &Facts, id: WorkloadId) -> [String; HEADER.len()] {
    let pod = &facts.pods()[id];
    let scheduling = if facts.nodes.is_empty() { None } else { facts::feasibility(facts, id) };
    let placement = &facts.placement_counts[id];
    [
        cell(pod.workload.namespace()),
        cell(&pod.workload.kind_name),
        cell(&pod.workload.name()),
        pod.count.desired.to_string(),
        pod.errors.is_empty().to_string(),
        pod.qos.to_string(),
        millicores(&pod.requests),
        millicores(&pod.limits),
        memory_bytes(&pod.requests),
        memory_bytes(&pod.limits),
        cell(&other_requests(pod)),
        scheduling.as_ref().map(|result| result.feasible_nodes.to_string()).unwrap_or_default(),
        cell(&errors(pod, scheduling.as_ref())),
        pod_count(facts, placement.placed),
        pod_count(facts, placement.pending),
        cell(&unknown_because(facts, pod)),
    ]
}

/// Empty unless a missing part of the input could change the row.
fn unknown_because(facts: &Facts, pod: &Pod) -> String {
    let mut gap = facts.unknowns.doubt(Verdict::Figures(pod));
    if gap.is_none() && !facts.is_bound(pod) {
        gap = facts.unknowns.doubt(if facts.has_any_node() { Verdict::Fit(pod) } else { Verdict::Placed(pod) });
    }
    gap.map(|gap| in_plain_words(&what_is_missing(facts, gap))).unwrap_or_default()
}

fn millicores(totals: &Totals) -> String {
    totals.get(CPU).map(|cpu| cpu.milli_value().to_string()).unwrap_or_default()
}

fn memory_bytes(totals: &Totals) -> String {
    totals.get(MEMORY).map(|memory| memory.value().to_string()).unwrap_or_default()
}

fn other_requests(pod: &Pod) -> String {
    let mut pairs = Vec::new();
    for (resource, request) in pod.requests.iter() {
        if !quantity::is_cpu_or_memory(resource) {
            pairs.push(format!("{resource}={request}"));
        }
    }
    pairs.join(" ")
}

/// The API server's errors, and then the scheduler's.
fn errors(pod: &Pod, scheduling: Option<&Feasibility>) -> String {
    let mut messages: Vec<String> = pod.errors.iter().map(|error| error.message.clone()).collect();
    if pod.needs_class() {
        messages.extend(pod.refusals().iter().map(|error| error.message.clone()));
    }
    messages
        .extend(pod.apply_refusals.iter().map(|refusal| format!("apply fails: {}", in_plain_words(&refusal.cause))));
    if let Some(error) = scheduling.and_then(|result| result.fit_error.as_ref()) {
        messages.push(error.message());
    }
    messages.join("; ")
}

/// Empty for an input without nodes. If the scenario removed every node, it is still known that no pod is placed.
fn pod_count(facts: &Facts, count: u64) -> String {
    if !facts.has_any_node() {
        return String::new();
    }
    count.to_string()
}

/// A spreadsheet runs a cell that opens like a formula, even a quoted one, unless an apostrophe comes first.
fn cell(text: &str) -> String {
    let mut shown = String::new();
    // A spreadsheet that splits at semicolons would see each part as a cell.
    for part in inert(text).split_inclusive(';') {
        if part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@']) {
            shown.push('\'');
        }
        shown += part;
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_numbers_and_an_absent_one_is_empty() {
        let input = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a, \
            resources: {requests: {cpu: 1.5}, limits: {memory: 1Gi, nvidia.com/gpu: 1}}}]}}";
        assert_eq!(
            csv(&podcalc_core::Analyzer::default().analyze(&[podcalc_core::Source::new(input)], &Default::default())),
            HEADER.join(",") + "\ndefault,Pod,web,1,true,Burstable,1500,,1073741824,1073741824,nvidia.com/gpu=1,,,,,\n"
        );
    }

    #[test]
    fn a_total_beyond_64_bits_is_not_capped() {
        let container = |name| format!("{{name: {name}, resources: {{requests: {{memory: 6Ei}}}}}}");
        let input =
            format!("{{apiVersion: v1, kind: Pod, spec: {{containers: [{}, {}]}}}}", container("a"), container("b"));
        let analysis =
            podcalc_core::Analyzer::default().analyze(&[podcalc_core::Source::new(&input)], &Default::default());
        let written = csv(&analysis);
        assert!(written.contains(&format!(",{},", 12_u128 << 60)), "{written}");
    }

    #[test]
    fn a_name_is_never_a_formula_a_second_cell_or_a_second_row() {
        for (name, written) in [
            ("=cmd()", "'=cmd()"),
            (" @a", "' @a"),
            ("a;+b", "\"a;'+b\""),
            ("a,\"b\"", "\"a,\"\"b\"\"\""),
            ("\t=a\r\n", "\\t=a\\r\\n"),
            ("a|b", "a|b"),
        ] {
            assert_eq!(write([[cell(name)]].into_iter()), format!("{written}\n"));
        }
    }
}
