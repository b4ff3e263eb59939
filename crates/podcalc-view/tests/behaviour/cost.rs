//! The bill adds up, own prices win, and the search finds what trying every type would.

use podcalc_core::facts::cost::{BestTypes, Bill, TypePlan};
use podcalc_core::stages::node::{NodeTemplate, instances};
use podcalc_core::{Analysis, Analyzer, NewNode, Provider, Source};
use podcalc_view::compare::{Comparison, Sides};
use podcalc_view::{LoadTopic, Panel, PanelKind, Question};
use serde_json::{Value, json};

use crate::{containers, deployment, one_per_node, options, pod, report, top};

const M5_LARGE: &str = "capacity: {cpu: 2, memory: 7680Mi}, allocatable: {cpu: 1800m, memory: 7680Mi}";

fn analyze(text: &str, settings: Value) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &options(settings))
}

fn on_new(instance: &str) -> Value {
    json!({"scenario": {"newNode": {"instance": instance}}})
}

fn typed_node(name: &str, instance: &str, labels: &str, status: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Node\nstatus: {{{status}}}\nmetadata: {{name: {name}, \
        labels: {{kubernetes.io/hostname: {name}, node.kubernetes.io/instance-type: {instance}, {labels}}}}}\n"
    )
}

fn app(name: &str, replicas: u32, requests: &str, rules: &str) -> String {
    let spec = format!("{}, {rules}", containers(&format!("requests: {{{requests}}}")));
    deployment(name, &format!("replicas: {replicas}"), &spec)
}

fn prices(prices: &str) -> String {
    format!("---\napiVersion: podcalc/v1\nkind: Cluster\nspec: {{prices: {{{prices}}}}}\n")
}

fn words(analysis: &Analysis, kind: PanelKind) -> String {
    let question = Question { panel: Some(kind), ..Question::default() };
    let sections = match podcalc_view::panel(analysis, &question, None).unwrap() {
        Panel::Capacity(view) => view.cost.sections().cloned().collect(),
        Panel::Load(_, view) => view.sections,
        _ => Vec::new(),
    };
    let phrases = sections.iter().flat_map(|section| [&section.lead].into_iter().chain(&section.notes));
    phrases.map(|phrase| format!("{}\n", phrase.text)).collect()
}

fn best(text: &str, settings: Value) -> BestTypes {
    BestTypes::of(analyze(text, settings).facts()).0.remove(0)
}

#[test]
fn each_part_pays_for_its_share_of_the_node() {
    // 7.5 GiB cost as much as a CPU, so each of the three costs a third of $70.08.
    let agent = deployment("agent", "minReadySeconds: 0", &containers("requests: {cpu: 100m}"));
    let text = typed_node("a", "m5.large", "", M5_LARGE)
        + &app("web", 1, "cpu: 1, memory: 3840Mi", "")
        + &agent.replace("Deployment", "DaemonSet");
    let report = report(&text);
    let parts = report.cost.unwrap().parts;
    assert_eq!(report.totals.usd_per_month, Some(70.08));
    assert_eq!([parts.workloads, parts.daemon_sets, parts.reserved, parts.idle], [35.04, 2.34, 4.67, 28.03]);
}

#[test]
fn every_list_adds_up_to_the_cent() {
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = String::new();
        for index in 0..rng.u32(1..6) {
            let instance = ["m7g.large", "e2-standard-4", "g4dn.xlarge", "Standard_D2as_v5"][rng.usize(..4)];
            text += &typed_node(&format!("n{index}"), instance, &format!("agentpool: p{}", rng.u8(..2)), M5_LARGE);
        }
        for index in 0..rng.u32(1..9) {
            let requests = format!("cpu: {}m, memory: {}Mi", rng.u32(1..900), rng.u32(1..3000));
            let named = format!("name: w{index}, namespace: s{}}}", rng.u8(..3));
            text +=
                &app(&format!("w{index}"), rng.u32(1..4), &requests, "").replace(&format!("name: w{index}}}"), &named);
        }
        let overfilling = format!("nodeName: n0, {}", containers(&format!("requests: {{cpu: {}}}", rng.u8(..4))));
        let bill = Bill::of(analyze(&(text + &pod("bound", &overfilling)), json!({})).facts());
        assert_eq!(bill.parts.all().iter().map(|part| part.0).sum::<i64>(), bill.total.0, "{seed}");
        assert_eq!(bill.pools.iter().map(|pool| pool.total.0).sum::<i64>(), bill.total.0, "{seed}");
        assert_eq!(bill.workloads.iter().map(|line| line.cost.0).sum::<i64>(), bill.parts.workloads.0, "{seed}");
        assert_eq!(bill.namespaces.iter().map(|(_, cost)| cost.0).sum::<i64>(), bill.parts.workloads.0, "{seed}");
        assert!(bill.parts.all().iter().all(|part| part.0 >= 0), "{seed}");
    }
}

#[test]
fn a_gpu_takes_what_the_node_costs_beyond_its_size() {
    let node = typed_node("a", "g4dn.xlarge", "", "allocatable: {cpu: 4, memory: 15Gi, nvidia.com/gpu: 1}");
    let cost = report(&(node + &pod("train", &containers("limits: {nvidia.com/gpu: 1}")))).cost.unwrap();
    // (0.526 - 6 * 0.0316) * 730
    assert_eq!(cost.parts.workloads, 245.57);
}

#[test]
fn own_prices_win_and_stay_in_a_link() {
    let text = typed_node("a", "m5.large", "", M5_LARGE)
        + &typed_node("b", "rack", "", M5_LARGE)
        + &prices("M5.large: 0.05, rack: 1");
    assert_eq!(report(&text).totals.usd_per_month, Some(766.5));
    let shared = podcalc_view::share::prepare_files(&text, &[], &Default::default(), false);
    let shared = serde_json::to_value(shared).unwrap();
    assert_eq!(report(shared["text"].as_str().unwrap()).totals.usd_per_month, Some(766.5));
}

#[test]
fn a_bad_price_is_an_error() {
    for price in ["-1", "cheap", "1e30", ".nan", "'NaN'", "[1]"] {
        assert!(analyze(&prices(&format!("m5.large: {price}")), json!({})).report().has_errors(), "{price}");
    }
}

#[test]
fn nodes_without_a_price_are_named_and_spot_nodes_marked() {
    let unknown = typed_node("odd", "rack", "", M5_LARGE);
    assert_eq!(report(&unknown).totals.usd_per_month, None);
    let text = unknown + &typed_node("a", "m5.large", "karpenter.sh/capacity-type: spot", M5_LARGE);
    let words = words(&analyze(&text, json!({})), PanelKind::Capacity);
    for expected in
        ["about $70 a month", "us-east-1, 2026-07-20", "leaves out 1 node", "no price for `odd`", "1 spot node"]
    {
        assert!(words.contains(expected), "{expected}: {words}");
    }
}

#[test]
fn a_comparison_gives_the_change_in_dollars() {
    let differences = |cluster: &str, settings: Value| {
        let [old, new] = [1, 3].map(|pods| analyze(&(app("web", pods, "cpu: 1", "") + cluster), settings.clone()));
        let totals = Comparison::new(&Sides::new(&old, &new)).totals;
        let of_cost = totals.into_iter().filter(|total| total.label.to_string().contains("cost"));
        of_cost.map(|total| total.difference).collect::<Vec<_>>()
    };
    // The two new pods stay Pending, and still count.
    assert_eq!(differences(&typed_node("a", "m5.large", "", M5_LARGE), json!({})), ["+$46.72"]);
    assert_eq!(differences("", on_new("m5.large"))[0], "+$140.16");
    assert!(differences("", json!({})).is_empty());
}

#[test]
fn right_sizing_gives_the_change_in_dollars() {
    let text = typed_node("a", "m5.large", "", M5_LARGE)
        + &app("web", 1, "cpu: 1500m, memory: 100Mi", "")
        + &top([("web-7d9c6b5f44-bcdfg", 500, 100)]);
    let words = words(&analyze(&text, json!({})), PanelKind::Load(LoadTopic::RightSize));
    assert!(words.contains("about $23 a month less"), "{words}");
}

#[test]
fn the_search_finds_what_planning_every_type_finds() {
    let inputs = [
        app("web", 7, "cpu: 1100m, memory: 1Gi", "") + &app("db", 2, "cpu: 2, memory: 9Gi", ""),
        app("web", 4, "cpu: 300m, memory: 1Gi", &one_per_node("web")) + &app("jobs", 9, "cpu: 700m, memory: 3Gi", ""),
    ];
    for text in inputs {
        let analysis = analyze(&text, on_new("e2-standard-4"));
        let facts = analysis.facts();
        let mut costs = Vec::new();
        for instance in instances::all().iter().filter(|it| it.provider == Provider::Gke && it.arch == "amd64") {
            let Some(price) = instance.usd_per_hour.filter(|_| !instance.is_shared_core()) else { continue };
            let mut spec = NewNode::default();
            spec.instance = Some(instance.name.into());
            let plan = facts.scheduler().plan(&NodeTemplate::new(&spec).unwrap(), &facts.kubelet);
            if plan.misfits.is_empty() {
                costs.push((price * 73_000.0 * plan.nodes as f64).round() as i64);
            }
        }
        costs.sort();
        let best = BestTypes::of(facts).0.remove(0);
        let alike = best.plans.iter().filter(|plan| plan.template.arch() == "amd64" && !plan.bursts());
        assert_eq!(alike.map(|plan| plan.cost.unwrap().0).collect::<Vec<_>>(), costs[..5]);
    }
}

#[test]
fn selectors_choose_the_architecture_and_the_type() {
    let selecting = |name, selector: &str| app(name, 3, "cpu: 1", &format!("nodeSelector: {{{selector}}}"));
    for arch in ["amd64", "arm64"] {
        let plans = best(&selecting("web", &format!("kubernetes.io/arch: {arch}")), on_new("m5.large")).plans;
        assert!(!plans.is_empty() && plans.iter().all(|plan| plan.template.arch() == arch));
    }
    let plans = best(&selecting("web", "node.kubernetes.io/instance-type: c5.large"), on_new("m5.large")).plans;
    assert_eq!(plans.iter().map(|plan| plan.template.name()).collect::<Vec<_>>(), ["c5.large"]);

    let both = selecting("a", "kubernetes.io/arch: amd64") + &selecting("b", "kubernetes.io/arch: arm64");
    assert!(words(&analyze(&both, on_new("m5.large")), PanelKind::Capacity).contains("No single type runs all"));
}

#[test]
fn what_no_type_runs_is_named_and_left_out() {
    let one_per_zone = one_per_node("zonal").replace("kubernetes.io/hostname", "topology.kubernetes.io/zone");
    let text =
        app("web", 2, "cpu: 1", "") + &app("huge", 1, "cpu: 9000", "") + &app("zonal", 4, "cpu: 1", &one_per_zone);
    let best = best(&text, on_new("m5.large"));
    assert_eq!((best.pods, best.left_out.len()), (2, 2));
    assert!(best.plans.iter().any(TypePlan::bursts) && !best.best_alike().unwrap().bursts());
}

#[test]
fn a_pool_keeps_its_labels_and_zones() {
    let node = |name, pool, zone| {
        typed_node(name, "m5.large", &format!("agentpool: {pool}, topology.kubernetes.io/zone: {zone}"), M5_LARGE)
    };
    let text = node("a", "data", "x")
        + &node("b", "data", "y1")
        + &node("c", "web", "x")
        + &app("db", 3, "cpu: 100m", "nodeSelector: {agentpool: data}")
        + &app("web", 1, "cpu: 100m", "nodeSelector: {agentpool: web}");
    let best = best(&text, json!({}));
    assert_eq!((best.pool.as_deref(), best.pods, best.left_out.len()), (Some("data"), 3, 0));
    assert!(!best.plans.is_empty() && best.plans.iter().all(|plan| plan.nodes >= 2));
}
