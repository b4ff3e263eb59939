//! Findings about CPU limits agree with the cgroup files, whatever the kubelet's settings.

use podcalc_core::{Analyzer, Report, Source};
use serde_json::{Value, json};

use crate::{containers, kubelet, options, pod, report, report_with};

const STATIC_POLICY: &str = "cpuManagerPolicy: static\nreservedSystemCPUs: \"0\"";

fn limited_to(cpu: &str) -> String {
    pod("web", &containers(&format!("limits: {{cpu: {cpu}, memory: 1Gi}}")))
}

fn messages<'a>(report: &'a Report, rule: &str) -> Vec<&'a str> {
    report.findings.iter().filter(|finding| finding.rule == rule).map(|finding| finding.message.as_str()).collect()
}

fn container_cpu_max(report: &Report) -> &str {
    report.workloads[0].containers[0].cgroup.files.get("cpu.max").unwrap()
}

fn pod_cpu_max(report: &Report) -> &str {
    report.workloads[0].cgroup.files.get("cpu.max").unwrap()
}

#[test]
fn throttling_follows_the_cfs_period() {
    let report = report(&(limited_to("200m") + &kubelet("cpuCFSQuotaPeriod: 10ms")));
    assert_eq!(container_cpu_max(&report), "2000 10000");
    assert_eq!(messages(&report, "cpu-throttling"), ["`app` is throttled after 2 ms of CPU time in each 10 ms."]);
}

#[test]
fn the_reason_for_throttling_names_100_ms_only_for_that_period() {
    for (period, names_100_ms) in [("100ms", true), ("10ms", false)] {
        let text = limited_to("200m") + &kubelet(&format!("cpuCFSQuotaPeriod: {period}"));
        let notices = Analyzer::default().analyze(&[Source::new(&text)], &Default::default()).notices(usize::MAX);
        let (_, why) = notices.into_iter().find_map(|notice| notice.rule).unwrap();
        assert_eq!(why.contains("every 100 ms"), names_100_ms, "{why}");
    }
}

#[test]
fn throttling_keeps_the_default_period_where_the_release_has_no_other() {
    let text = limited_to("200m") + &kubelet("cpuCFSQuotaPeriod: 10ms");
    let report = report_with(&text, json!({"kubernetes": "1.34"}));
    assert_eq!(container_cpu_max(&report), "20000 100000");
    assert_eq!(messages(&report, "cpu-throttling"), ["`app` is throttled after 20 ms of CPU time in each 100 ms."]);
}

#[test]
fn a_limit_that_the_smallest_quota_raises_to_a_whole_cpu_is_not_low() {
    let report = report(&(limited_to("100m") + &kubelet("cpuCFSQuotaPeriod: 1ms")));
    assert_eq!(container_cpu_max(&report), "1000 1000");
    assert_eq!(messages(&report, "cpu-throttling"), [""; 0]);
}

#[test]
fn throttling_follows_systemds_rounding_as_the_runtime_changes() {
    let text = limited_to("125m");
    let mut analyzer = Analyzer::default();
    for (runtime, cpu_max, ms) in [("quadratic", "13000 100000", "13"), ("linear", "12500 100000", "12.5")] {
        let report = analyzer.analyze(&[Source::new(&text)], &options(json!({"cpuWeight": runtime}))).report();
        assert_eq!(container_cpu_max(&report), cpu_max);
        let expected = format!("`app` is throttled after {ms} ms of CPU time in each 100 ms.");
        assert_eq!(messages(&report, "cpu-throttling"), [expected]);
    }
}

#[test]
fn exclusive_cpus_leave_the_pods_limit_unenforced() {
    let report = report(&(limited_to("2") + &kubelet(STATIC_POLICY)));
    assert_eq!(pod_cpu_max(&report), "max 100000");
    let expected = "The pod's CPU limit of 2 counts towards quota. There is no cap on the pod as a whole, because \
        the static CPU manager gives a container exclusive CPUs.";
    assert_eq!(messages(&report, "limit-not-enforced"), [expected]);
}

#[test]
fn the_static_policy_keeps_the_quota_of_other_pods_and_of_older_releases() {
    let cases: [(&str, Value); 2] = [("1500m", json!({})), ("2", json!({"kubernetes": "1.32"}))];
    for (cpu, options) in cases {
        let report = report_with(&(limited_to(cpu) + &kubelet(STATIC_POLICY)), options);
        assert_ne!(pod_cpu_max(&report), "max 100000");
        assert_eq!(messages(&report, "limit-not-enforced"), [""; 0]);
    }
}

#[test]
fn a_best_effort_pods_limit_is_unenforced() {
    // Before 1.37, an empty `spec.resources` makes a pod BestEffort whatever its containers have.
    let report = report(&pod("web", &format!("resources: {{}}, {}", containers("limits: {cpu: 2}"))));
    assert_eq!(pod_cpu_max(&report), "max 100000");
    let expected = "The pod's CPU limit of 2 counts towards quota. There is no cap on the pod as a whole, because \
        the kubelet sets no limit on a BestEffort pod.";
    assert_eq!(messages(&report, "limit-not-enforced"), [expected]);
}

#[test]
fn a_wrong_cpu_unit_is_explained_by_the_suffix_that_was_typed() {
    for (amount, expected) in [
        ("100Mi", "`100Mi` is 104,857,600 CPUs, because `Mi` is a unit for memory."),
        ("100M", "`100M` is 100,000,000 CPUs, because `M` means millions."),
    ] {
        let in_container = pod("web", &containers(&format!("requests: {{cpu: {amount}}}")));
        for text in [in_container, kubelet(&format!("kubeReserved: {{cpu: {amount}}}"))] {
            let report = report(&text);
            assert_eq!(messages(&report, "cpu-unit"), [expected]);
            let finding = report.findings.iter().find(|finding| finding.rule == "cpu-unit").unwrap();
            assert_eq!(finding.hint.as_deref(), Some("Did you mean `100m`?"));
        }
    }
}
