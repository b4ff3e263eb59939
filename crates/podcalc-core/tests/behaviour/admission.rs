//! Admission beyond the recorded cases: which policies apply, and what is kept between edits.

use podcalc_core::{Analyzer, Options, Source};

use crate::report;

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app}]}}";

#[test]
fn a_quota_key_takes_only_one_prefix() {
    let report =
        report("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.limits.cpu: 1}}}");
    assert!(report.quotas.is_empty());
    let finding = &report.findings[0];
    assert!(finding.message.contains("must be a standard resource"), "{}", finding.message);
}

#[test]
fn an_unedited_pod_follows_each_edit_of_a_limit_range() {
    let mut analyzer = Analyzer::default();
    for default in [None, Some("1"), Some("2"), None] {
        let mut text = format!("{POD}\n---\n");
        if let Some(cpu) = default {
            let spec = format!("{{limits: [{{type: Container, default: {{cpu: {cpu}}}}}]}}");
            text += &format!("{{apiVersion: v1, kind: LimitRange, metadata: {{name: l}}, spec: {spec}}}");
        }
        let report = analyzer.analyze(&[Source::new(&text)], &Options::default()).report();
        assert_eq!(report.workloads[0].limits.get("cpu"), default);
    }
}
