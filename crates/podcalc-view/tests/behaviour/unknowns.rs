//! Cut Lists and stray fields, and which verdicts each makes unknown.

use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Change, FixRequest, Panel, PanelKind, Question, Tone};

use crate::{containers, deployment, kubelet, node, quota};

const PROMETHEUS: &str = "---\napiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: main}\n";
const CUT_LIST: &str = "---\napiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Service\n  metadata: {name: a}\n";

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Options::default())
}

fn cluster(cpu: u32, pod_fields: &str) -> String {
    let spec = format!("{}, {pod_fields}", containers(&format!("requests: {{cpu: {cpu}}}, limits: {{memory: 1Gi}}")));
    deployment("web", "replicas: 1", &spec) + &quota("requests.cpu: 20") + &node("a", "z", "cpu: 4, memory: 8Gi")
}

/// The Fit card, the table's status, the quota's tone, and whether the totals are complete.
fn verdicts(text: &str) -> (String, String, Tone, bool) {
    let analysis = analysis(text);
    let question = Question { panel: Some(PanelKind::Quota), ..Question::default() };
    let Some(Panel::Quota(quotas)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no quota view") };
    let fit = podcalc_view::explain(&analysis, Default::default(), None).unwrap().fit;
    let status = podcalc_view::rows(&analysis).remove(0).status;
    (fit.verdict, status, quotas.quotas[0].tone, analysis.report().totals.complete)
}

#[test]
fn a_gap_makes_unknown_what_it_could_change_and_no_more() {
    let too_many = cluster(1, "").replace("replicas: 1", "replicas: 3").replace("cpu: 20", "cpu: 2");
    let elsewhere = PROMETHEUS.replace("main", "main, namespace: other");
    let own_pods = deployment("own", "replicas: 0", &containers("")).replacen(
        "name: own",
        "name: own, ownerReferences: [{kind: Prometheus, name: main}]",
        1,
    );
    for (text, fit, status, quota, is_complete) in [
        (cluster(1, ""), "Fits", "Fits", Tone::Good, true),
        (cluster(1, "") + CUT_LIST, "May fit", "May fit", Tone::Caution, false),
        (cluster(1, "") + "---\nkind: [Pod\n", "May fit", "May fit", Tone::Caution, false),
        (cluster(1, "") + PROMETHEUS, "May fit", "May fit", Tone::Caution, false),
        (cluster(1, "") + &elsewhere, "May fit", "May fit", Tone::Good, false),
        (cluster(1, "") + PROMETHEUS + &own_pods, "Fits", "Fits", Tone::Good, true),
        (cluster(1, "") + &kubelet("cpuCfsQuota: false"), "Fits", "Fits", Tone::Good, true),
        (cluster(1, "") + &kubelet("maxpods: 1"), "May fit", "May fit", Tone::Good, true),
        (cluster(1, "replicas: 9"), "May fit", "May fit", Tone::Caution, false),
        (cluster(1, "podAntiAffinity: {}"), "May fit", "May fit", Tone::Good, true),
        (cluster(1, "maxSurge: 30"), "Fits", "Fits", Tone::Caution, true),
        // More pods cannot make room, but the rest of a List may hold a larger node.
        (cluster(5, "") + PROMETHEUS, "Never fits", "Pending", Tone::Caution, false),
        (cluster(5, "") + CUT_LIST, "May not fit", "May not fit", Tone::Caution, false),
        (cluster(21, "") + CUT_LIST, "Refused", "Refused", Tone::Bad, false),
        (too_many + CUT_LIST, "2 of 3 placed", "2 admitted", Tone::Bad, false),
    ] {
        assert_eq!(verdicts(&text), (fit.into(), status.into(), quota, is_complete), "{text}");
    }
}

#[test]
fn valid_fields_with_the_names_of_others_and_fields_of_newer_releases_are_passed_over() {
    let pod_fields = "workloadRef: {name: a}, securityContext: {sysctls: [{name: a, value: b}]}, volumes: [\
        {name: a, csi: {volumeAttributes: {replicas: '3'}}}, {name: b, configMap: {items: [{key: a}]}}, \
        {name: c, ephemeral: {volumeClaimTemplate: {spec: {selector: {}, resources: {requests: {storage: 1Gi}}}}}}]";
    let conditions = "status: {conditions: [{type: Ready, status: 'True'}], ";
    let text =
        cluster(1, pod_fields).replace("status: {", conditions) + &kubelet("evictionSoft: {}\nfailSwapOn: false");
    assert_eq!(analysis(&text).report().diagnostics.len(), 0, "{:?}", analysis(&text).report().diagnostics);
}

#[test]
fn exports_say_what_is_missing() {
    let analysis = analysis(&(cluster(1, "") + PROMETHEUS));
    assert!(podcalc_view::export::csv(&analysis).contains("The Prometheus main creates pods"));
    let markdown = podcalc_view::export::markdown(&analysis, &Question::default(), None);
    assert!(markdown.contains("**Incomplete.** The Prometheus `main` creates pods"), "{markdown}");
}

/// `None` if the first diagnostic has no fix.
fn fixed(text: &str) -> Option<String> {
    let Change::Edits(edits) = podcalc_view::fix(&analysis(text), FixRequest::Diagnostic(0, 0))? else { return None };
    let mut lines: Vec<String> = text.lines().map(|line| format!("{line}\n")).collect();
    for edit in edits {
        lines[edit.line as usize - 1].replace_range(edit.column as usize - 1..edit.end_column as usize - 1, &edit.text);
    }
    Some(lines.concat())
}

#[test]
fn a_fix_renames_a_field_or_lines_it_up() {
    let pod = |rest: &str| format!("apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n{rest}");
    assert_eq!(fixed(&pod("  hostnetwork: true\n")), Some(pod("  hostNetwork: true\n")));
    assert_eq!(fixed(&pod("    resorces: {}\n")), Some(pod("    resources: {}\n")));
    assert_eq!(fixed(&pod("    tolerations:\n    - key: a\n")), Some(pod("  tolerations:\n  - key: a\n")));
    let autoscaler =
        |key: &str| format!("apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nspec: {{{key}: 3}}\n");
    assert_eq!(fixed(&autoscaler("maxreplicas")), Some(autoscaler("maxReplicas")));
    // The image, or the next container, would end up inside the field that moves.
    assert_eq!(fixed(&pod("    nodeName: a\n    image: a\n")), None);
    assert_eq!(fixed(&pod("    tolerations:\n    - key: a\n  - name: b\n")), None);
}

#[test]
fn a_dump_without_its_head_is_read_from_its_first_whole_item_and_its_link_drops_the_rest() {
    let item = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"spec\": {\"containers\": [{\"name\": \"a\"}]}}";
    for text in [
        format!("    password: hunter2\n  kind: Secret\n- {item}\nkind: List\n"),
        format!("      \"password\": \"hunter2\"\n    }},\n    {{\n{}\n  ],\n  \"kind\": \"List\"\n}}\n", &item[1..]),
    ] {
        let link = podcalc_view::share::prepare(&text, &Options::default(), false);
        assert!(!link.text.contains("hunter2"));
        for text in [text, link.text] {
            let report = analysis(&text).report();
            assert_eq!((report.totals.pods, report.totals.complete, report.has_errors()), (1, false, false), "{text}");
        }
    }
}
