//! A row for each workload, with amounts as plain numbers that a spreadsheet can add.

use super::inert;
use crate::Analysis;
use crate::quantity::{self, CPU, MEMORY};
use crate::report::{Entries, Workload};

/// Scripts read these by position, so a new column goes last.
const HEADER: &str = "namespace,kind,name,replicas,admitted,qos_class,cpu_request_millicores,cpu_limit_millicores,\
memory_request_bytes,memory_limit_bytes,other_requests,feasible_nodes,problem\n";

pub fn csv(analysis: &Analysis) -> String {
    let rows = analysis.workloads().map(|workload| row(&workload, !analysis.nodes.is_empty()).join(",") + "\n");
    [HEADER.to_string()].into_iter().chain(rows).collect()
}

fn row(workload: &Workload, has_nodes: bool) -> [String; 13] {
    let Workload { requests, limits, admission, .. } = workload;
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
    if shown.contains([',', '"', ';']) { format!("\"{}\"", shown.replace('"', "\"\"")) } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_numbers_and_an_absent_one_is_empty() {
        let input = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a, \
            resources: {requests: {cpu: 1.5}, limits: {memory: 1Gi, nvidia.com/gpu: 1}}}]}}";
        assert_eq!(
            csv(&crate::Analyzer::default().analyze(&[crate::Source::new(input)], &Default::default())),
            format!("{HEADER}default,Pod,web,1,true,Burstable,1500,,1073741824,1073741824,nvidia.com/gpu=1,,\n")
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
            assert_eq!(cell(name), written);
        }
    }
}
