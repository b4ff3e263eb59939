//! One more replica of a StatefulSet is charged its volume claims as well as its pod.

use podcalc_core::{Analyzer, Options, Report, Source};
use podcalc_view::Change;

use crate::{containers, quota, report};

/// Three replicas that each request 100m and claim 10Gi, under an autoscaler that goes up to ten.
fn database(hard: &str) -> String {
    let containers = containers("requests: {cpu: 100m}");
    let workload = format!(
        "---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: db}}\n\
        spec: {{replicas: 3, selector: {{matchLabels: {{app: db}}}}, \
        template: {{metadata: {{labels: {{app: db}}}}, spec: {{{containers}}}}}, \
        volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{resources: {{requests: {{storage: 10Gi}}}}}}}}]}}\n"
    );
    let autoscaler = "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: db}\n\
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}, minReplicas: 3, maxReplicas: 10}\n";
    quota(hard) + &workload + autoscaler
}

fn quota_holds(report: &Report) -> Option<u64> {
    report.workloads[0].autoscaling.as_ref().unwrap().horizontal.as_ref().unwrap().quota_holds
}

fn over_quota_message(report: &Report) -> Option<&str> {
    let finding = report.findings.iter().find(|finding| finding.rule == "autoscaler-over-quota")?;
    Some(&finding.message)
}

#[test]
fn the_tightest_of_the_claims_and_the_pod_stops_the_autoscaler() {
    for (hard, replicas) in [
        ("requests.cpu: 10, requests.storage: 50Gi", 5),
        ("requests.storage: 39Gi", 3),
        ("persistentvolumeclaims: 4", 4),
        ("requests.cpu: 600m, requests.storage: 90Gi", 6),
    ] {
        let report = report(&database(hard));
        assert_eq!(quota_holds(&report), Some(replicas), "{hard}");
        let message = format!("The autoscaler may scale `db` to 10 replicas, but the quota allows only {replicas}.");
        assert_eq!(over_quota_message(&report), Some(&*message));
    }
}

#[test]
fn a_quota_with_no_room_for_a_claim_does_not_hold_up_a_rollout() {
    let report = report(&database("requests.storage: 30Gi"));
    assert!(report.workloads[0].rollout.as_ref().unwrap().completes);
    assert!(report.findings.iter().all(|finding| !finding.rule.starts_with("rollout")));
}

#[test]
fn the_fix_raises_the_quota_to_the_autoscaled_demand() {
    let text = database("requests.cpu: 10, requests.storage: 50Gi");
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Options::default());
    assert_eq!(analysis.report().quotas[0].autoscaled.as_ref().unwrap().get("requests.storage"), Some("100Gi"));

    let mut fixes = podcalc_view::notices(&analysis, usize::MAX).into_iter().flat_map(|notice| notice.fixes);
    let (request, _) = fixes.find(|(_, title)| title == "Raise the quota").unwrap();
    let Some(Change::Edits(edits)) = podcalc_view::fix(&analysis, request) else { panic!("the fix gave no edits") };
    assert_eq!(edits.iter().map(|edit| edit.text.as_str()).collect::<Vec<_>>(), ["100Gi"]);

    let fixed = report(&text.replace("50Gi", "100Gi"));
    assert_eq!(quota_holds(&fixed), Some(10));
    assert_eq!(over_quota_message(&fixed), None);
}
