//! Text as people paste it.

use podcalc_core::{Analyzer, Source, analyze, decode};

use crate::{containers, deployment, node, pod, report};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: app\n    \
    resources:\n      requests:\n        cpu: \"250m\"\n";

#[test]
fn plain_meanings_are_recovered() {
    let utf16: Vec<u8> = format!("\u{feff}{POD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        format!("Try this:\n```yaml\n{POD}```\nDoes it work?"),
        format!("$ kubectl get pod web -o yaml\n{POD}$ "),
        POD.replace('\n', "\r\n"),
        POD.replace("  ", "\u{a0}\u{a0}"),
        POD.replace("cpu", "c\u{200b}pu"),
        POD.replace("\"250m\"", "\u{201c}250m\u{201d}"),
        decode(&utf16).into(),
        "requests:\n  cpu: 250m".into(),
        "resources: {requests: {cpu: 250m}}".into(),
        "- name: app\n  resources: {requests: {cpu: 0.25}}".into(),
    ] {
        let report = report(&text);
        assert_eq!(
            report.workloads.iter().map(|each| each.requests.get("cpu")).collect::<Vec<_>>(),
            [Some("250m")],
            "{text}"
        );
    }
}

#[test]
fn a_mistake_gets_its_line_and_a_hint_and_the_rest_is_computed() {
    for (from, to, line, hint) in [
        ("cpu: \"250m\"", "memory: 512MB", 10, "512M"),
        ("\"250m\"", "0,5", 10, "0.5"),
        ("requests:", "limit:", 9, "limits"),
        ("    resources:\n      requests:", "    requests:", 8, "resources"),
        ("\"250m\"", "{{ .Values.cpu }}", 10, "helm template"),
    ] {
        let report =
            analyze(&(POD.replace(from, to) + &pod("sound", &containers("requests: {cpu: 1}"))), &Default::default());
        let error = &report.diagnostics[0];
        assert!(report.has_errors(), "{to}");
        assert_eq!(error.location.line, line, "{error:?}");
        assert!(error.hint.as_ref().is_some_and(|text| text.contains(hint)), "{error:?}");
        assert_eq!(report.workloads.last().unwrap().requests.get("cpu"), Some("1"));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb =
        (1..40).fold("a0: &a0 [x, x]\n".to_string(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let digits = format!("requests: {{cpu: \"{}\"}}", "9".repeat(100_000));
    for text in [bomb, "[".repeat(100_000), format!("a: {}", "{a: ".repeat(100_000)), "- ".repeat(100_000), digits] {
        assert!(analyze(&text, &Default::default()).has_errors(), "{}", &text[..40]);
    }
}

#[test]
fn two_billion_replicas_are_counted() {
    let text = deployment("web", "replicas: 2000000000", &containers("requests: {cpu: 1}"))
        + &node("a", "z", "cpu: 4, memory: 8Gi");
    let placement = &report(&text).workloads[0].placement;
    assert_eq!((placement.placed, placement.pending), (4, 1_999_999_996));
}

#[test]
fn an_analyzer_that_has_seen_other_text_gives_the_same_report() {
    let (first, second) = (pod("a", &containers("limits: {memory: 1m}")), pod("b", &containers("limits: {cpu: x}")));
    let mut analyzer = Analyzer::default();
    for text in [format!("{first}{second}"), format!("# moved\n{second}{first}{first}"), first.clone()] {
        assert_eq!(
            analyzer.analyze(&[Source::new(&text)], &Default::default()).report(),
            analyze(&text, &Default::default())
        );
    }
}

#[test]
fn a_kind_that_cannot_be_one_is_an_error() {
    for kind in ["Pod.", "Ｐｏｄ", "Pod extra"] {
        let report = analyze(&POD.replace("Pod", kind), &Default::default());
        assert_eq!((report.diagnostics[0].location.line, report.skipped.len()), (2, 0), "{kind}");
        assert!(report.diagnostics[0].message.starts_with("Kubernetes has no kind named"));
    }
}

#[test]
fn a_broken_item_of_a_list_leaves_the_others() {
    let item = format!("- {}\n", POD.trim_end().replace('\n', "\n  "));
    let other = item.replacen("name: ", "name: other-", 1);
    let report =
        analyze(&format!("apiVersion: v1\nitems:\n{item}- kind: [Pod\n{other}kind: List\n"), &Default::default());
    assert_eq!(report.workloads.iter().map(|each| each.location.line).collect::<Vec<_>>(), [6, 17]);
    assert_eq!(report.diagnostics.iter().map(|each| each.location.line).collect::<Vec<_>>(), [13]);
}

#[test]
fn a_pod_has_at_most_ten_thousand_containers() {
    let report = analyze(&pod("big", &format!("containers: [{}]", "{name: a}, ".repeat(10_001))), &Default::default());
    assert!(report.workloads.is_empty());
    assert!(report.diagnostics[0].message.contains("more than 10,000"));
}

#[test]
fn counts_that_multiply_beyond_any_replica_count_are_an_error() {
    let text = "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: a}\n\
        spec: {replicas: 100000, numOfHosts: 100000, template: {spec: {containers: [{name: a}]}}}\n";
    let report = podcalc_core::analyze(text, &Default::default());
    assert_eq!(report.diagnostics[0].message, "This template would create more than 2^31 pods.");
    assert!(report.workloads.is_empty());
}
