//! What the API server makes of a controller's own fields, of a change to them, and of a patch.

use podcalc_core::{Analyzer, Options, Report, Source};
use podcalc_view::compare::Earlier;
use podcalc_view::{Baseline, PanelKind, Question, export};

use crate::{containers, deployment, live, node, report};

/// A kind, fields of its spec and of its pod's, and whether kube-apiserver 1.34.3 refuses it.
const FIELDS: &[(&str, &str, &str, bool)] = &[
    ("Deployment", "strategy: {type: Recreate, rollingUpdate: null}", "", false),
    ("Deployment", "strategy: {type: Recreate, rollingUpdate: {}}", "", true),
    ("Deployment", "strategy: {type: OnDelete}", "", true),
    ("Deployment", "strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 100%}}", "", false),
    ("Deployment", "strategy: {rollingUpdate: {maxUnavailable: 101%}}", "", true),
    ("Deployment", "replicas: 1", "restartPolicy: Always", false),
    ("Deployment", "replicas: 1", "restartPolicy: Never", true),
    ("DaemonSet", "updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 1}}", "", false),
    ("DaemonSet", "updateStrategy: {type: Recreate}", "", true),
    ("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 101%, maxUnavailable: 0}}", "", true),
    ("StatefulSet", "updateStrategy: {type: OnDelete}", "", false),
    ("StatefulSet", "updateStrategy: {type: OnDelete, rollingUpdate: {partition: 0}}", "", true),
    ("StatefulSet", "podManagementPolicy: parallel", "", true),
    ("Job", "completions: 1", "restartPolicy: OnFailure", false),
    ("Job", "completions: 1", "restartPolicy: Always", true),
    ("Job", "completions: 1", "", true),
];
const CLAIMS: &str = "serviceName: a, volumeClaimTemplates: [{metadata: {name: data, labels: {chart: a-1}}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]";

fn controller(kind: &str, spec: &str, pod_fields: &str) -> String {
    let pod_spec = format!("{}, {pod_fields}", containers("requests: {cpu: 1}, limits: {cpu: 1, memory: 1Gi}"));
    let text = deployment("web", spec, &pod_spec).replace("Deployment", kind);
    if kind != "Job" {
        return text;
    }
    text.replace("apps/v1", "batch/v1").replace("selector: {matchLabels: {app: web}}, ", "")
}

fn refusals(report: Report) -> Vec<String> {
    let findings = report.findings.into_iter();
    findings.filter(|it| ["apply-fails", "refused"].contains(&&*it.rule)).map(|it| it.message).collect()
}

fn patch(spec: &str) -> String {
    format!("---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{{spec}}}}}\n")
}

#[test]
fn a_controller_is_refused_as_the_api_server_refuses_it() {
    for (kind, spec, pod_fields, is_refused) in FIELDS {
        let text = controller(kind, spec, pod_fields);
        assert_eq!(refusals(report(&text)).len(), usize::from(*is_refused), "{text}");
    }
    for selector in ["matchLabels: {}", "matchExpressions: [{key: a, operator: NotIn}]"] {
        let text = controller("Deployment", "replicas: 1", "").replace("matchLabels: {app: web}", selector);
        assert_eq!(refusals(report(&text)).len(), 1, "{text}");
    }
}

#[test]
fn a_policy_that_a_link_or_an_excerpt_leaves_out_is_no_mistake() {
    let in_a_link = controller("Job", "completions: 1", "restartPolicy: (left out)");
    let without_image = controller("Job", "completions: 1", "").replace("image: app,", "");
    assert_eq!(refusals(report(&in_a_link)), [""; 0]);
    assert_eq!(refusals(report(&without_image)), [""; 0]);
}

#[test]
fn the_csv_names_the_refusal_as_a_problem() {
    let text = controller("Deployment", "strategy: {type: OnDelete}", "");
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Options::default());
    assert!(export::csv(&analysis).contains(",apply fails: type cannot be OnDelete here,"));
}

#[test]
fn a_change_to_an_immutable_field_of_a_live_object_is_refused() {
    let (set, job) =
        (controller("StatefulSet", CLAIMS, ""), controller("Job", "completions: 2", "restartPolicy: Never"));
    for (old, from, to, field) in [
        (&set, "serviceName: a", "serviceName: b", "spec.serviceName"),
        (&set, "chart: a-1", "chart: a-2", "spec.volumeClaimTemplates"),
        (&set, "ReadWriteOnce", "ReadWriteMany", "spec.volumeClaimTemplates"),
        (&job, "completions: 2", "completions: 3", "spec.completions"),
        (&job, "app: web", "app: web, chart: a-2", "spec.template"),
    ] {
        assert_eq!(refusals(report(&(live(old, 1) + old))), [""; 0]);
        let found = refusals(report(&(live(old, 1) + &old.replace(from, to))));
        assert!(found.len() == 1 && found[0].contains(field), "{to}: {found:?}");
    }
}

#[test]
fn a_job_that_is_made_anew_may_change() {
    for hook in [
        "helm.sh/hook: pre-upgrade",
        "argocd.argoproj.io/hook: PreSync",
        "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'",
        "kustomize.toolkit.fluxcd.io/force: Enabled",
    ] {
        let job = controller("Job", "completions: 1", "restartPolicy: Never");
        let old = job.replace("name: web", &format!("name: web, annotations: {{{hook}}}"));
        assert_eq!(refusals(report(&(live(&old, 1) + &old.replace("image: app", "image: new")))), [""; 0]);
    }
}

#[test]
fn no_all_clear_stands_above_a_comparison_that_fails() {
    let old = controller("Job", "completions: 1", "restartPolicy: Never") + &node("a", "z", "cpu: 8, memory: 16Gi");
    let has_all_clear = |new: &str| {
        let (options, mut analyzer, sources) = (Options::default(), Analyzer::default(), [Source::new(new)]);
        let baseline = Baseline::Pinned { text: old.clone(), options: options.clone().into() };
        let earlier = Earlier::of(&baseline, &[], &sources, &options, &mut analyzer);
        let question = Question { panel: Some(PanelKind::Compare), ..Question::default() };
        podcalc_view::answer(&analyzer.analyze(&sources, &options), &question, Some(&earlier))
            .overview
            .all_clear
            .is_some()
    };
    assert!(has_all_clear(&old));
    assert!(has_all_clear(&old.replace("app: web", "app: web, job-name: web, batch.kubernetes.io/controller-uid: a")));
    assert!(!has_all_clear(&old.replace("app: web", "")));
    assert!(!has_all_clear(&old.replace("image: app", "image: app, args: [again]")));
}

#[test]
fn a_patch_may_repeat_or_extend_the_selector() {
    let base = controller("Deployment", "replicas: 1", "");
    for spec in [
        "selector: {matchLabels: {app: web}}",
        "selector: {matchLabels: {app: web}}, template: {spec: {containers: [{name: app}]}}",
        "selector: {matchLabels: {env: prod}}, template: {metadata: {labels: {env: prod}}}",
        "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app}]}}",
    ] {
        let report = report(&(base.clone() + &patch(&format!("replicas: 3, {spec}"))));
        assert_eq!(serde_json::json!(report.totals.requests)["cpu"], "3", "{spec}");
        assert_eq!(refusals(report), [""; 0]);
    }
    assert_eq!(refusals(report(&(base + &patch("selector: {matchLabels: {env: prod}}")))).len(), 1);
}

#[test]
fn a_patch_of_a_job_keeps_what_it_leaves_out() {
    let base = controller("Job", "parallelism: 3", "restartPolicy: Never");
    for (spec, cpus) in [
        ("backoffLimit: 1", "3"),
        ("completions: 9", "3"),
        ("completions: 2", "2"),
        ("template: {spec: {containers: [{name: app, image: new}]}}", "3"),
        ("template: {spec: {containers: [{name: app, resources: {requests: {cpu: 500m}}}]}}", "1500m"),
    ] {
        let report = report(&(base.clone() + &patch(spec).replace("apps/v1, kind: Deployment", "batch/v1, kind: Job")));
        assert_eq!(serde_json::json!(report.totals.requests)["cpu"], cpus, "{spec}");
        assert_eq!(refusals(report), [""; 0]);
    }
}

#[test]
fn the_order_of_a_selectors_values_is_no_change() {
    let old = controller("Deployment", "replicas: 1", "")
        .replace("matchLabels: {app: web}", "matchExpressions: [{key: app, operator: In, values: [a, web]}]");
    assert_eq!(refusals(report(&(live(&old, 1) + &old.replace("a, web", "web, a")))), [""; 0]);
}

#[test]
fn a_null_in_a_patch_deletes_amounts() {
    for (resources, limits) in
        [("{limits: {cpu: null}}", r#"{"memory":"1Gi"}"#), ("{limits: null}", "{}"), ("null", "{}")]
    {
        let spec = format!("template: {{spec: {{containers: [{{name: app, resources: {resources}}}]}}}}");
        let report = report(&(controller("Deployment", "replicas: 1", "") + &patch(&spec)));
        assert_eq!(serde_json::json!(report.totals.limits).to_string(), limits, "{resources}");
        assert_eq!(refusals(report), [""; 0]);
    }
}

#[test]
fn a_patch_keeps_the_bound_of_a_rolling_update_that_it_leaves_out() {
    let base = controller("Deployment", "replicas: 8, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", "");
    let patched = |bound: &str| report(&(base.clone() + &patch(&format!("strategy: {{rollingUpdate: {{{bound}}}}}"))));
    assert_eq!(refusals(patched("maxSurge: 0")).len(), 1);
    assert_eq!(patched("maxSurge: null").workloads[0].rollout.as_ref().unwrap().max_surge, 2);
    assert_eq!(patched("maxUnavailable: 3").workloads[0].rollout.as_ref().unwrap().max_surge, 1);
}
