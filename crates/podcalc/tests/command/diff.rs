//! `podcalc diff` opens with the consequence of a change, and fails only on what is new.

use crate::support::{containers, deployment, live, nodes, pod, quota};
use crate::{Outcome, run};

pub fn web(cpu: &str) -> String {
    deployment("web", "replicas: 3", &containers(&format!("requests: {{cpu: {cpu}}}, limits: {{memory: 1Gi}}")))
}

pub fn cluster() -> String {
    nodes(2, "cpu: 16, memory: 64Gi") + &quota("requests.cpu: 14")
}

fn diff(flags: &str, old: &str, new: &str, cluster: &str) -> Outcome {
    let files = [("old.yaml", old), ("new.yaml", new), ("cluster/all.yaml", cluster)];
    run(&format!("diff old.yaml new.yaml --cluster cluster {flags}"), "", &files)
}

fn verdict(outcome: &Outcome) -> &str {
    outcome.out.lines().next().unwrap()
}

#[test]
fn a_change_whose_end_fits_the_quota_can_still_stall() {
    // Three new pods take 12.75 CPUs, but the last one has to start beside an old one.
    for cluster in [cluster(), cluster() + &live(&web("1500m"), 3)] {
        let outcome = diff("--fail-on error -o markdown", &web("1500m"), &web("4250m"), &cluster);
        let expected = "### ❌ The rollout of `web` will stall: it needs 14.25 of 14 CPUs";
        assert!(verdict(&outcome).starts_with(expected), "{}", outcome.out);
        assert_eq!(outcome.status, 1);
    }
}

#[test]
fn only_a_change_that_was_checked_against_nodes_is_green() {
    let with = |cluster: &str| verdict(&diff("-o markdown", &web("1"), &web("2"), cluster)).to_string();
    assert_eq!(with(&cluster()), "### ✅ The rollout of `web` will complete.");
    assert_eq!(with(&quota("requests.cpu: 14")), "### No new problem was found, but not everything could be checked.");
    let broken = diff("-o markdown", &web("1"), &web("2GB"), &cluster());
    assert!(broken.status == 2 && !broken.out.contains('✅') && !broken.out.contains("resolved"), "{}", broken.out);
}

#[test]
fn fail_on_ignores_a_problem_that_both_sides_have_wherever_it_moves() {
    let refused = |name| pod(name, &containers("requests: {cpu: 2}, limits: {cpu: 1}"));
    let status = |old: String, new: String| diff("--fail-on warning", &old, &new, &cluster()).status;
    assert_eq!(status(refused("a") + &web("1"), web("2") + &refused("a")), 0);
    assert_eq!(status(refused("a"), refused("a") + &refused("b")), 1);
    assert_eq!(status(web("1"), String::new()), 2);
    assert!(diff("-o markdown", &(refused("a") + &web("1")), &web("1"), &cluster()).out.contains("resolved finding"));
}

#[test]
fn a_new_mistake_that_podcalc_reads_past_and_kubernetes_does_not_is_red() {
    let refused = |cpu| web(cpu).replace("apps/v1", "extensions/v1beta1");
    let outcome = diff("--fail-on error -o markdown", &web("1"), &refused("1"), &cluster());
    assert!(
        verdict(&outcome).starts_with("### ❌ Kubernetes will refuse Deployment `default/web`: "),
        "{}",
        outcome.out
    );
    assert_eq!(outcome.status, 1);
    assert_eq!(diff("--fail-on error", &refused("1"), &refused("2"), &cluster()).status, 0);
}

#[test]
fn the_cluster_flag_applies_a_manifest_to_its_live_object() {
    let files = [("web.yaml", &*web("2")), ("live.yaml", &(cluster() + &live(&web("1"), 3)))];
    let report = crate::json(&run("web.yaml --cluster live.yaml -o json", "", &files));
    assert_eq!(
        (&report["totals"]["requests"]["cpu"], &report["workloads"][0]["update"]["updated"]),
        (&"6".into(), &3.into())
    );
}

#[test]
fn github_gets_at_most_ten_annotations_of_a_level() {
    let pods: String =
        (0..25).map(|index| pod(&format!("p{index}"), &containers("requests: {cpu: 2}, limits: {cpu: 1}"))).collect();
    let outcome = diff("-o github", "", &pods, &cluster());
    let errors: Vec<_> = outcome.out.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(errors.len() == 10 && outcome.out.contains("Left out: 15 errors"), "{}", outcome.out);
}

#[test]
fn a_change_that_cannot_be_applied_or_checked_is_never_green() {
    let changed = |from: &str, to: &str| web("2").replace(from, to);
    for (new, expected) in [
        (changed("app: web", "app: shop"), "❌ The API server would refuse the Deployment `web`: its `spec.selector`"),
        (changed("containers:", "schedulingGates: [{name: a}], containers:"), "No new problem was found, but not"),
        (changed("containers:", "nodeName: elsewhere, containers:"), "No new problem was found, but not"),
        (
            web("2") + &quota("count/replicasets.apps: 1"),
            "❌ The rollout of `web` will stall: the quota has no room for a new R",
        ),
    ] {
        let outcome = diff("-o markdown", &web("1"), &new, &nodes(2, "cpu: 16, memory: 64Gi"));
        assert!(verdict(&outcome).starts_with(&format!("### {expected}")), "{}", outcome.out);
    }
}

#[test]
fn a_problem_that_reaches_more_pods_is_new() {
    let with_replicas = |replicas: u32| web("4").replace("replicas: 3", &format!("replicas: {replicas}"));
    let status = |old, new| diff("--fail-on error", &with_replicas(old), &with_replicas(new), &cluster()).status;
    assert_eq!([status(5, 50), status(50, 5)], [1, 0]);
}

#[test]
fn the_workload_that_is_added_is_the_one_that_finds_no_room() {
    let api = web("4").replace("web", "api");
    let outcome = diff("-o github", &web("4"), &(api + &web("4")), &cluster());
    let errors: Vec<_> = outcome.out.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(errors.len() == 1 && errors[0].contains("line=4,"), "{}", outcome.out);
}

#[test]
fn a_forgotten_namespace_and_a_dropped_live_object_are_said() {
    let in_shop = live(&web("1"), 3).replacen("name: web", "namespace: shop, name: web", 1) + &cluster();
    let forgotten = diff("--fail-on warning", &web("1"), &web("2"), &in_shop);
    assert!(forgotten.status == 1 && verdict(&forgotten).contains("has no namespace"), "{}", forgotten.out);
    assert!(diff("-n shop", &web("1"), &pod("other", &containers("")), &in_shop).out.contains("no longer have `web`"));
}

#[test]
fn a_scenario_that_names_what_is_not_there_gets_a_warning() {
    let outcome =
        run("- --scenario lost.json", &cluster(), &[("lost.json", r#"{"lostNodes": ["n9"], "lostZone": ["a"]}"#)]);
    assert!(outcome.out.contains("removes the node `n9`, which is not in your YAML"), "{}", outcome.out);
    assert!(outcome.errors.contains("the key lostZone is unknown"), "{}", outcome.errors);
}

#[test]
fn newly_pending_pods_and_a_changed_job_fail_as_errors() {
    let status = |old: &str, new: &str| diff("--fail-on error", old, new, &nodes(1, "cpu: 4, memory: 64Gi")).status;
    assert_eq!(status(&web("1"), &web("1").replace("replicas: 3", "replicas: 5")), 1);
    let job = web("1").replace("apps/v1", "batch/v1").replace("Deployment", "Job").replace("replicas", "parallelism");
    assert_eq!([status(&job, &job), status(&job, &job.replace("image: app", "image: new"))], [0, 1]);
}
