//! Text cannot pass for something that it is not.

use podcalc_core::analyze;

use crate::{containers, pod, report};

#[test]
fn no_annotation_lets_a_manifest_skip_validation() {
    for value in ["totals", "pod"] {
        let metadata = format!("web, annotations: {{podcalc/described: {value}}}");
        let report = report(&pod(&metadata, &containers("requests: {cpu: 2}, limits: {cpu: 1}")));
        let json = serde_json::to_string(&report.workloads[0]).unwrap();
        assert!(json.contains("must be less than or equal to cpu limit of 1"), "{json}");
    }
}

#[test]
fn a_manifest_of_a_node_cannot_state_the_totals_of_a_description() {
    let node = "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus:\n  allocatable: {cpu: 4}\n";
    let with_totals = format!("{node}  podcalc/allocated: {{requests: {{cpu: 3, example.com/fpga: x}}}}\n");
    assert_eq!(report(&with_totals), report(node));
}

#[test]
fn an_error_from_the_api_server_is_an_error_that_quotes_nothing() {
    let status = r#"{"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "bad token hunter2"}"#;
    let failed = analyze(status, &Default::default());
    assert!(failed.has_errors());
    assert_eq!(failed.diagnostics[0].message, "This is an error from the API server, not a manifest.");
    assert!(!serde_json::to_string(&failed).unwrap().contains("hunter2"));

    let custom_resource = report(&status.replace("v1", "example.com/v1"));
    assert_eq!(custom_resource.diagnostics, []);
}

#[test]
fn text_that_a_link_left_out_is_an_error_that_points_to_the_sender() {
    let report = analyze("podcalc/left-out: 3 lines that podcalc could not read", &Default::default());
    assert!(report.has_errors());
    assert_eq!(
        report.diagnostics[0].hint.as_deref(),
        Some("The answers do not include that part. Ask the sender for the whole YAML.")
    );
}
