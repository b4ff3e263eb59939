//! A row for each workload, with amounts as plain numbers that a spreadsheet can add.

use podcalc_core::Analysis;
use podcalc_core::facts::report_workloads;
use podcalc_core::report::{Entries, Workload};
use podcalc_core::stages::quantity::{self, CPU, MEMORY};

use super::inert;

/// Scripts read these by position, so a new column goes last.
const HEADER: [&str; 15] = [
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
];

pub fn csv(analysis: &Analysis) -> String {
    let has_nodes = !analysis.facts().nodes.is_empty();
    // With every node taken away, it is still known that no pod is placed.
    let knows_placement = has_nodes || !analysis.facts().inventory.lost_nodes.is_empty();
    let rows = report_workloads(analysis.facts()).map(|workload| row(&workload, has_nodes, knows_placement));
    write([HEADER.map(String::from)].into_iter().chain(rows))
}

fn write<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    // Where the comma is the decimal mark, a semicolon starts a cell too. The writer quotes a cell that holds its
    // comment character.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows are of one length, and go to memory");
    }
    let bytes = writer.into_inner().expect("the rows go to memory");
    String::from_utf8(bytes).expect("every cell is a string")
}

fn row(workload: &Workload, has_nodes: bool, knows_placement: bool) -> [String; HEADER.len()] {
    let Workload { requests, limits, admission, placement, .. } = workload;
    let pods = |count: u64| if knows_placement { count.to_string() } else { String::new() };
    let fit = workload.fit.as_ref().filter(|_| has_nodes);
    let others = requests.iter().filter(|(resource, _)| !quantity::is_cpu_or_memory(resource));
    let problems = admission.errors.iter().chain(fit.and_then(|fit| fit.message.as_ref()));
    [
        cell(&workload.namespace),
        cell(&workload.kind),
        cell(&workload.name),
        workload.replicas.to_string(),
        admission.admitted.to_string(),
        workload.qos_class.to_string(),
        number(requests, CPU),
        number(limits, CPU),
        number(requests, MEMORY),
        number(limits, MEMORY),
        cell(&others.map(|(resource, amount)| format!("{resource}={amount}")).collect::<Vec<_>>().join(" ")),
        fit.map(|fit| fit.feasible.len().to_string()).unwrap_or_default(),
        cell(&problems.map(String::as_str).collect::<Vec<_>>().join("; ")),
        pods(placement.placed),
        pods(placement.pending),
    ]
}

fn number(amounts: &Entries, resource: &str) -> String {
    let Some(parsed) = amounts.get(resource).and_then(|amount| quantity::parse(amount).ok()) else {
        return String::new();
    };
    if resource == CPU { parsed.quantity.milli().to_string() } else { parsed.quantity.value().to_string() }
}

/// A spreadsheet runs a cell that opens like a formula, even a quoted one, unless an apostrophe comes first.
fn cell(text: &str) -> String {
    let mut shown = String::new();
    // Where the comma is the decimal mark, a semicolon starts a cell too.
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
            HEADER.join(",") + "\ndefault,Pod,web,1,true,Burstable,1500,,1073741824,1073741824,nvidia.com/gpu=1,,,,\n"
        );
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
