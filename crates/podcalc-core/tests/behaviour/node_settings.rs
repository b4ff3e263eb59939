//! What a node's version, labels and kubelet policies change, or leave unknown.

use podcalc_core::{Report, analyze};
use serde_json::json;

use crate::{containers, kubelet, node, options, pod, report, report_with};

fn versioned(name: &str, version: &str) -> String {
    node(name, "a", "cpu: 4").replace("status: {", &format!("status: {{nodeInfo: {{kubeletVersion: {version}}}, "))
}

fn gpu_node(name: &str, labels: &str, capacity: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {{{labels}}}}}\nstatus: {{capacity: {{{capacity}}}}}\n"
    )
}

fn caveats(report: &Report) -> String {
    serde_json::to_string(&report.workloads[0].caveats).unwrap()
}

#[test]
fn an_unknown_kubelet_version_takes_the_nearest_release_with_a_note() {
    for (version, release, notes) in [("v1.28.3-eks-1", "1.30", 1), ("v1.41.0", "1.37", 1), ("v1.32.1", "1.32", 0)] {
        let report = report(&versioned("n1", version));
        assert_eq!((report.kubernetes.to_string().as_str(), report.diagnostics.len()), (release, notes));
    }
    let (old, new) = (versioned("a", "v1.31.0"), versioned("b", "v1.33.0"));
    assert_eq!(report(&(old.clone() + &new)).kubernetes.to_string(), "1.33");
    assert_eq!(report(&(new + &old)).kubernetes.to_string(), "1.33");
}

#[test]
fn kubelet_policies_that_can_refuse_a_pod_are_named_as_unchecked() {
    let config = kubelet(
        "cpuManagerPolicy: static\nreservedSystemCPUs: \"0\"\ntopologyManagerPolicy: single-numa-node\n\
        cpuManagerPolicyOptions: {full-pcpus-only: \"true\"}",
    );
    let with =
        |resources| report(&(pod("p", &containers(resources)) + &node("n1", "a", "cpu: 8, memory: 8Gi") + &config));
    let pinned = with("limits: {cpu: 3, memory: 1Gi}");
    assert!(caveats(&pinned).contains("does not check NUMA alignment and `full-pcpus-only`"), "{}", caveats(&pinned));
    assert_eq!(pinned.diagnostics.len(), 2);
    assert!(!caveats(&with("requests: {cpu: 1}")).contains("does not check"));
}

#[test]
fn a_nodes_label_picks_its_time_slicing_entry() {
    let entry = |key, replicas| {
        format!(
            "  {key}: 'sharing: {{timeSlicing: {{resources: [{{name: nvidia.com/gpu, replicas: {replicas}}}]}}}}'\n"
        )
    };
    let config =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\ndata:\n{}{}", entry("t4", 2), entry("any", 4));
    let labels = ["nvidia.com/device-plugin.config: t4", "nvidia.com/device-plugin.config: whole", ""];
    let gpus = labels.map(|labels| {
        let report = report(&(config.clone() + &gpu_node("n1", labels, "nvidia.com/gpu: 1")));
        report.nodes[0].allocatable.get("nvidia.com/gpu").unwrap().to_string()
    });
    assert_eq!(gpus, ["2", "1", "4"]);
}

#[test]
fn a_card_has_one_profile_with_media_extensions_and_names_it_with_a_dot() {
    let on_layout = |layout| json!({"scenario": {"newNode": {"cpus": 64, "memoryGib": 256, "gpus": 1, "gpuModel": "A100-40GB", "migLayout": layout}}});
    let media = |name| pod(name, &containers("limits: {nvidia.com/mig-1g.5gb.me: 1}"));
    let plan = report_with(&(media("a") + &media("b")), on_layout(["1g.5gb+me", "1g.5gb"])).capacity;
    assert_eq!(serde_json::to_value(plan).unwrap()["plan"]["nodes"], 2);
    let twice = analyze(&media("a"), &options(on_layout(["1g.5gb+me", "1g.5gb.me"])));
    assert!(twice.diagnostics[0].message.starts_with("Only one instance on each GPU"));

    let labels = "nvidia.com/gpu.product: A100-40GB, nvidia.com/gpu.count: \"1\"";
    let is_flagged =
        |capacity| report(&gpu_node("n1", labels, capacity)).findings.iter().any(|it| it.rule == "mig-layout");
    let capacities = ["nvidia.com/mig-1g.5gb.me: 1", "nvidia.com/mig-1g.5gb.me: 2", "nvidia.com/mig-1g.5gb+me: 1"];
    assert_eq!(capacities.map(is_flagged), [false, true, true]);
}
