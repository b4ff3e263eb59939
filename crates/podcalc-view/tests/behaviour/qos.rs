//! What the QoS view says that the way to Guaranteed costs.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{Id, WorkloadId};

use crate::{containers, pod};

const SAME_REQUEST: &str = "The pod's request stays the same.";
const THROTTLING: &str = "A new CPU limit can throttle a container, even when the node has idle CPU.";
const OOM_KILL: &str = "With a new memory limit, a container that needs more is OOM-killed.";

fn cost(spec: &str) -> String {
    let analysis = Analyzer::default().analyze(&[Source::new(&pod("web", spec))], &Default::default());
    assert!(!analysis.report().has_errors(), "{:?}", analysis.report().diagnostics);
    podcalc_view::explain(&analysis, WorkloadId::from_index(0), None).unwrap().qos.cost
}

#[test]
fn a_new_cpu_limit_is_never_called_free() {
    let expected = format!("{SAME_REQUEST} {THROTTLING}");
    assert_eq!(cost(&containers("requests: {cpu: 1}, limits: {memory: 1Gi}")), expected);

    let pod_level = "resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}, containers: [{name: app, image: app}]";
    assert_eq!(cost(pod_level), expected);
}

#[test]
fn each_new_limit_comes_with_its_risk() {
    assert_eq!(cost(&containers("requests: {memory: 1Gi}, limits: {cpu: 1}")), format!("{SAME_REQUEST} {OOM_KILL}"));
    assert_eq!(
        cost(&containers("requests: {memory: 1Gi}")),
        format!("This changes the pod's request: CPU from 0 to 100m. {THROTTLING} {OOM_KILL}")
    );
}

#[test]
fn a_limit_that_is_there_already_is_no_new_risk() {
    let below_its_limit = containers("requests: {cpu: 500m}, limits: {cpu: 1, memory: 1Gi}");
    assert_eq!(cost(&below_its_limit), "This changes the pod's request: CPU from 500m to 1.");
    assert_eq!(cost(&containers("limits: {cpu: 1, memory: 1Gi}")), "");
}
