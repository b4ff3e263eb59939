//! Resource claims: which devices pods get, and what makes that unknown.

use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::{Fit, Panel, PanelKind, Question, Tone};
use serde_json::json;

use crate::{containers, deployment, live, live_pod, node, options, pod, report, report_with};

const OWN: &str = "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]";
const SHARED: &str = "resourceClaims: [{name: gpu, resourceClaimName: gpu}]";
const ONE: &str = "requests: [{name: gpu, exactly: {deviceClassName: gpu}}]";

fn object(kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: resource.k8s.io/v1\nkind: {kind}\nmetadata: {{name: {name}}}\n{rest}\n")
}

fn class() -> String {
    object("DeviceClass", "gpu", "spec: {selectors: [{cel: {expression: 'device.driver == \"gpu.io\"'}}]}")
}

/// Each device has its `index`, and the node's name as its `model`.
fn slice(node: &str, devices: usize) -> String {
    let device = |at| format!("{{name: gpu-{at}, attributes: {{index: {{int: {at}}}, model: {{string: {node}}}}}}}");
    let devices = (0..devices).map(device).collect::<Vec<_>>().join(", ");
    let pool = format!("pool: {{name: {node}, generation: 1, resourceSliceCount: 1}}");
    object("ResourceSlice", node, &format!("spec: {{driver: gpu.io, nodeName: {node}, {pool}, devices: [{devices}]}}"))
}

fn nodes() -> String {
    node("a", "one", "cpu: 8, memory: 8Gi") + &node("b", "two", "cpu: 8, memory: 8Gi")
}

fn cluster(devices: usize) -> String {
    nodes() + &class() + &slice("a", devices) + &slice("b", devices)
}

fn template(devices: &str) -> String {
    object("ResourceClaimTemplate", "gpu", &format!("spec: {{spec: {{devices: {{{devices}}}}}}}"))
}

fn selecting(expression: &str) -> String {
    template(&ONE.replace("Name: gpu", &format!("Name: gpu, selectors: [{{cel: {{expression: \"{expression}\"}}}}]")))
}

fn allocated(name: &str, device: &str, pod: &str) -> String {
    let nodes = "nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}";
    let results = format!("devices: {{results: [{{request: gpu, driver: gpu.io, pool: a, device: {device}}}]}}");
    let status = format!("status: {{allocation: {{{results}, {nodes}}}, reservedFor: [{{name: {pod}}}]}}");
    object("ResourceClaim", name, &format!("spec: {{devices: {{{ONE}}}}}\n{status}"))
}

fn train(spec: &str, claims: &str) -> String {
    deployment("train", spec, &format!("{claims}, {}", containers("requests: {cpu: 1}")))
}

fn analysis(text: &str, json: serde_json::Value) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &options(json))
}

fn fit(text: &str) -> Fit {
    podcalc_view::explain(&analysis(text, json!({})), Default::default(), None).unwrap().fit
}

fn placed(text: &str) -> u64 {
    report(text).workloads[0].placement.placed
}

#[test]
fn each_replica_takes_its_own_devices_but_shares_a_named_claim_on_one_node() {
    assert_eq!(placed(&(train("replicas: 9", OWN) + &template(ONE) + &cluster(2))), 4);
    assert_eq!(placed(&(train("replicas: 9", OWN) + &template(ONE) + &cluster(2) + &allocated("x", "gpu-0", "x"))), 3);
    let claim = object("ResourceClaim", "gpu", &format!("spec: {{devices: {{{ONE}}}}}"));
    assert_eq!(placed(&(train("replicas: 12", SHARED) + &claim + &cluster(1))), 8);
    let admin = template(&ONE.replace("Name: gpu", "Name: gpu, adminAccess: true"));
    assert_eq!(placed(&(train("replicas: 9", OWN) + &admin + &cluster(1))), 9);
    let on_the_network = slice("a", 3).replace("nodeName: a", "allNodes: true");
    assert_eq!(placed(&(train("replicas: 9", OWN) + &template(ONE) + &nodes() + &class() + &on_the_network)), 3);
}

#[test]
fn a_claim_that_has_its_devices_needs_no_class_and_no_slice() {
    let fit = fit(&(train("replicas: 1", SHARED) + &allocated("gpu", "gpu-0", "other") + &nodes()));
    assert_eq!((&*fit.verdict, fit.tone), ("1 of 2 nodes", Tone::Good));
}

#[test]
fn pods_that_outlast_a_lost_node_keep_their_devices() {
    let text = train("replicas: 4", OWN) + &template(ONE) + &cluster(3);
    let placement = &report_with(&text, json!({"scenario": {"lostNodes": ["a"]}})).workloads[0].placement;
    assert_eq!((placement.placed, placement.pending), (3, 1));
}

#[test]
fn a_surge_pod_needs_a_device_and_a_deleted_pod_frees_one() {
    let completes = |replicas: u32, unavailable: u32| {
        let spec = format!(
            "replicas: {replicas}, strategy: {{rollingUpdate: {{maxSurge: 1, maxUnavailable: {unavailable}}}}}"
        );
        report(&(train(&spec, OWN) + &template(ONE) + &cluster(2))).workloads[0].rollout.as_ref().unwrap().completes
    };
    assert_eq!([completes(3, 0), completes(4, 0), completes(4, 1)], [true, false, true]);
}

#[test]
fn an_update_gets_the_device_of_the_live_pod_that_it_deletes() {
    let running = live_pod("train-7d9c6b5f44-abcde", "Deployment/train", "a", &format!("{OWN}, {}", containers("")))
        .replace("Running", "Running, resourceClaimStatuses: [{name: gpu, resourceClaimName: made}]");
    let devices =
        nodes() + &class() + &slice("a", 1) + &template(ONE) + &allocated("made", "gpu-0", "train-7d9c6b5f44-abcde");
    for (strategy, completes) in [("Recreate", true), ("RollingUpdate", false)] {
        let old = train(&format!("replicas: 1, strategy: {{type: {strategy}}}"), OWN);
        let text = old.replace("image: app", "image: new") + &live(&old, 1) + &running + &devices;
        assert_eq!(report(&text).workloads[0].update.as_ref().unwrap().completes, completes, "{strategy}");
    }
}

#[test]
fn a_node_with_an_earlier_alternative_is_preferred_from_1_35() {
    let best = "{name: best, deviceClassName: gpu, selectors: [{cel: {expression: \"device.attributes['gpu.io'].model == 'b'\"}}]}";
    let claim =
        template(&format!("requests: [{{name: gpu, firstAvailable: [{best}, {{name: any, deviceClassName: gpu}}]}}]"));
    let text = train("replicas: 1", OWN) + &claim + &cluster(1);
    let best = |release| report_with(&text, json!({"kubernetes": release})).workloads[0].fit.clone().unwrap().best;
    assert_eq!(best("1.34"), ["a", "b"]);
    assert_eq!(best("1.35"), ["b"]);
}

#[test]
fn a_missing_attribute_on_one_node_keeps_the_pod_from_all() {
    let cluster = nodes() + &class() + &slice("a", 1) + &slice("b", 1).replace("index", "other");
    let text = train("replicas: 1", OWN) + &selecting("device.attributes['gpu.io'].index == 0") + &cluster;
    let fit = fit(&text);
    assert!(fit.message.unwrap().ends_with("claim default/gpu: selector #0: CEL runtime error: no such key: index"));
    assert!(fit.nodes.iter().all(|node| node.tone != Tone::Good));
    assert_eq!(placed(&text), 0);
}

/// One more request than there are devices.
fn too_many_requests(devices: usize, selectors: &dyn Fn(usize) -> String) -> String {
    let request = |at| format!("{{name: r{at}, exactly: {{deviceClassName: gpu, selectors: [{}]}}}}", selectors(at));
    template(&format!("requests: [{}]", (0..=devices).map(request).collect::<Vec<_>>().join(", "))) + &cluster(devices)
}

#[test]
fn devices_that_are_alike_do_not_lengthen_the_search() {
    assert_eq!(fit(&(train("replicas: 1", OWN) + &too_many_requests(16, &|_| String::new()))).verdict, "Never fits");
}

#[test]
fn what_cannot_be_checked_makes_the_card_unknown_and_says_what_to_do() {
    let whole = template(ONE) + &cluster(1);
    let unlike =
        too_many_requests(16, &|at| format!("{{cel: {{expression: \"device.attributes['gpu.io'].index != {at}\"}}}}"));
    let (three, all) =
        ("{name: x, deviceClassName: gpu, count: 3}", "{name: z, deviceClassName: gpu, allocationMode: All}");
    let running = pod("other", &format!("nodeName: a, {OWN}, {}", containers("")));
    assert_eq!(fit(&(train("replicas: 1", OWN) + &whole)).tone, Tone::Good);
    for (rest, words) in [
        (cluster(1), "kubectl get resourceclaimtemplate gpu -n default -o yaml"),
        (whole.replace(&class(), ""), "kubectl get deviceclass gpu -o yaml"),
        (template(ONE) + &class() + &nodes(), "kubectl get resourceslices -o yaml"),
        (whole.replace("resourceSliceCount: 1", "resourceSliceCount: 2"), "Some ResourceSlices of the pool"),
        (whole.clone() + &running, "kubectl get resourceclaims -A -o yaml"),
        (whole.replace("k8s.io/v1", "k8s.io/v1beta1"), "has another version"),
        (whole.replace("name: gpu-0", "name: gpu-0, allowMultipleAllocations: true"), "allowMultipleAllocations"),
        (whole.replace("Name: gpu}", "Name: gpu, capacity: {requests: {memory: 1Gi}}}"), "capacity"),
        (whole.replace("Name: gpu}", "Name: gpu}, count: 2"), "podcalc ignored"),
        (selecting("url(device.driver).getHost() == ''") + &cluster(1), "cannot evaluate the selector"),
        (template(&format!("requests: [{{name: gpu, firstAvailable: [{three}, {all}]}}]")) + &cluster(2), "mishandle"),
        (unlike, "too many combinations"),
    ] {
        let fit = fit(&(train("replicas: 1", OWN) + &rest));
        assert!(fit.tone == Tone::Caution && fit.verdict.starts_with("May"), "{words}: {}", fit.verdict);
        assert!(fit.summary.to_string().contains(words), "{words}: {}", fit.summary);
        assert!(fit.nodes.iter().all(|node| node.tone != Tone::Good), "{words}");
    }
}

#[test]
fn a_missing_claim_leaves_a_pod_without_claims_and_a_pod_that_is_too_large_as_they_are() {
    let web = deployment("web", "replicas: 1", &containers(""));
    assert_eq!(fit(&(web + &train("replicas: 1", OWN) + &nodes())).tone, Tone::Good);
    assert_eq!(fit(&(train("replicas: 1", OWN).replace("cpu: 1", "cpu: 9") + &nodes())).verdict, "Never fits");
}

#[test]
fn a_capacity_plan_counts_the_pods_and_is_not_certain() {
    let text = train("replicas: 3", OWN) + &template(ONE) + &cluster(2);
    let analysis = analysis(&text, json!({"scenario": {"newNode": {"instance": "m5.large"}}}));
    let question = Question { panel: Some(PanelKind::Capacity), ..Question::default() };
    let Some(Panel::Capacity(view)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no plan") };
    let plan = view.plan.unwrap();
    assert_eq!((plan.nodes, plan.misfits), (3, 0));
    assert!(plan.headline.to_string().contains("which devices a new node has"), "{}", plan.headline);
}

#[test]
fn each_device_says_who_holds_it_or_what_rules_it_out() {
    let selector = "device.attributes['gpu.io'].index < 3";
    let fit = fit(&(train("replicas: 1", OWN) + &selecting(selector) + &cluster(5) + &allocated("x", "gpu-0", "me")));
    let groups: Vec<_> = fit.nodes[0].devices.iter().map(|group| group.in_words().to_string()).collect();
    let ruled_out = format!("`gpu-3`, `gpu-4`: Ruled out by `{selector}`.");
    let expected = [
        "`gpu-0`: Held by the claim `x` of `me`.",
        "`gpu-1`: Chosen for the request `gpu`.",
        "`gpu-2`: Free.",
        &ruled_out,
    ];
    assert_eq!(groups, expected);
}

#[test]
fn a_link_keeps_the_selectors_and_leaves_out_a_driver_s_parameters() {
    let config = format!("{ONE}, config: [{{opaque: {{driver: gpu.io, parameters: {{token: hunter2}}}}}}]");
    let text = train("replicas: 5", OWN) + &template(&config) + &cluster(2);
    let shared = podcalc_view::share::prepare(&text, &Default::default(), false);
    assert!(!shared.changes_result && !shared.text.contains("hunter2"), "{}", shared.text);
    assert_eq!(placed(&shared.text), 4);
}

#[test]
fn workloads_share_the_search_and_what_it_does_not_reach_is_unknown() {
    let others = |claims: &str| -> String {
        (0..2000)
            .map(|at| deployment(&format!("w{at}"), "replicas: 0", &format!("{claims}, {}", containers(""))))
            .collect()
    };
    let unlike = |at| format!("{{cel: {{expression: \"device.attributes['gpu.io'].index != {at}\"}}}}");
    let alone = train("replicas: 1", OWN) + &too_many_requests(7, &unlike);
    assert_ne!(fit(&alone).tone, Tone::Caution);
    assert_eq!(placed(&alone), 0);

    let crowded = fit(&(alone.clone() + &others(OWN)));
    assert_eq!((crowded.verdict.as_str(), crowded.tone), ("May fit", Tone::Caution));
    assert!(crowded.summary.to_string().contains("too many combinations"), "{}", crowded.summary);

    let simple = template(ONE).replace("metadata: {name: gpu}", "metadata: {name: simple}");
    assert_eq!(placed(&(alone + &simple + &others(&OWN.replace("Name: gpu", "Name: simple")))), 0);
}
