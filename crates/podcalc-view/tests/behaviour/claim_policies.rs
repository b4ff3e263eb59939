//! What quotas and LimitRanges make of volume claims.

use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Panel, PanelKind, Question, Quotas, Tone};

use crate::{containers, deployment, live, node, pod, quota, report};

const CLAIM: &str = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}";
const CLASS_QUOTA: &str = "std.storageclass.storage.k8s.io/requests.storage: 5Gi";
const DEFAULT_CLASS: &str = "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/disk, \
    metadata: {name: std, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}\n";
const LIMIT_RANGE: &str = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: a}, \
    spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 5Gi}}]}}\n";

fn with_ephemeral_volume() -> String {
    let volumes = format!("volumes: [{{name: e, ephemeral: {{volumeClaimTemplate: {{{CLAIM}}}}}}}]");
    deployment("web", "replicas: 2", &format!("{}, {volumes}", containers("")))
}

fn each_way_to_claim() -> [String; 3] {
    let templates = format!("volumeClaimTemplates: [{{metadata: {{name: data}}, {CLAIM}}}]");
    [
        deployment("web", &templates, &containers("")).replace("Deployment", "StatefulSet"),
        with_ephemeral_volume(),
        format!("---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, {CLAIM}}}\n"),
    ]
}

fn analyze(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Options::default())
}

fn errors(text: &str) -> Vec<String> {
    report(text).findings.into_iter().filter(|it| it.severity == Severity::Error).map(|it| it.message).collect()
}

fn quotas(text: &str) -> Quotas {
    let analysis = analyze(text);
    let question = Question { panel: Some(PanelKind::Quota), ..Question::default() };
    let Some(Panel::Quota(view)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no view") };
    view
}

#[test]
fn a_claim_without_a_class_is_charged_to_the_default_class() {
    for claim in each_way_to_claim() {
        let text = claim + &quota(CLASS_QUOTA);
        assert_eq!(errors(&(text.clone() + DEFAULT_CLASS)).len(), 1, "{text}");
        for class in ["''", "other"] {
            let named = text.replace("accessModes", &format!("storageClassName: {class}, accessModes"));
            assert_eq!(errors(&(named.clone() + DEFAULT_CLASS)), [""; 0]);
            assert_eq!(quotas(&named).quotas[0].tone, Tone::Good, "{named}");
        }
        assert!(quotas(&text).quotas[0].verdict.contains("Paste the default StorageClass"), "{text}");
    }
}

#[test]
fn a_plan_says_that_a_limit_range_keeps_pods_out() {
    let pool = "---\n{apiVersion: podcalc/v1, kind: Cluster, spec: {nodePools: [{name: a, instance: m5.large}]}}\n";
    let text = with_ephemeral_volume() + LIMIT_RANGE + pool;
    let analysis = analyze(&text);
    let question = Question { panel: Some(PanelKind::Capacity), ..Question::default() };
    let Some(Panel::Capacity(view)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no view") };
    let headline = view.pools.unwrap().lead.text.to_string();
    assert!(headline.starts_with("A LimitRange refuses the volume claims of 2 pods of `web`."), "{headline}");
}

#[test]
fn a_quota_is_not_green_without_the_overhead_of_a_runtime_class() {
    let sandboxed = pod("web", &format!("runtimeClassName: kata, {}", containers("requests: {cpu: 1}")));
    let view = quotas(&(sandboxed.clone() + &quota("requests.cpu: 1")));
    assert_eq!((view.quotas[0].tone, view.workloads[0].pace.as_str()), (Tone::Plain, ""));
    assert_eq!(quotas(&(sandboxed + &quota("pods: 1"))).quotas[0].tone, Tone::Good);
}

#[test]
fn a_limit_range_keeps_a_pod_with_too_large_an_ephemeral_volume_pending() {
    let text = with_ephemeral_volume() + LIMIT_RANGE + &node("a", "z", "cpu: 8, memory: 16Gi");
    assert_eq!(errors(&text), ["maximum storage usage per PersistentVolumeClaim is 5Gi, but request is 10Gi"]);
    let report = report(&text);
    assert_eq!((report.workloads[0].admission.admitted, report.totals.pending), (true, Some(2)));
    assert!(!report.workloads[0].rollout.as_ref().unwrap().completes);

    let analysis = analyze(&text);
    let fit = podcalc_view::explain(&analysis, Default::default(), None).unwrap().fit;
    assert!(fit.summary.to_string().ends_with("The volume claims of 2 pods are refused."));

    let update = live(&deployment("web", "replicas: 2", &containers("")), 2) + &text;
    assert!(errors(&update)[0].ends_with("a LimitRange refuses the volume claim of a new pod."));
}
