//! # What it does
//! Finds several replicas with no topology spread constraint or anti-affinity to keep them apart.
//!
//! # Why it matters
//! The scheduler's default spreading is only a preference, with a `maxSkew` of 3 between nodes. All replicas can land
//! on one node and fail with it.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    replicas: 3
//!    selector: {matchLabels: {app: web}}
//!    template:
//!      metadata: {labels: {app: web}}
//!      spec:
//! +      topologySpreadConstraints:
//! +      - maxSkew: 1
//! +        topologyKey: kubernetes.io/hostname
//! +        whenUnsatisfiable: ScheduleAnyway
//! +        labelSelector:
//! +          matchLabels:
//! +            app: "web"
//!        containers: [{name: app, image: app}]
//! ```

use podcalc_yaml::{Step, Yaml, markup, quoted};

use crate::admission::{DefaultedPod, Pod};
use crate::facts::Facts;
use crate::model::{HOSTNAME_LABEL, Operator, WorkloadKind};
use crate::review::finding::{Findings, info};
use crate::review::{Check, Fix, Rule};

pub const RULE: Rule = Rule {
    name: "unspread-replicas",
    why: || {
        "By default, the scheduler only prefers to spread replicas. They can all run on one node, and all stop if \
        that node fails."
            .into()
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let workload = &pod.workload;
    let has_replicas =
        matches!(workload.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::ReplicaSet);
    if !has_replicas || pod.count.desired <= 1 {
        return;
    }
    let placement = &pod.spec.placement;
    if !placement.spread.is_empty() || placement.anti_affinity.terms().next().is_some() {
        return;
    }
    let message = markup![
        "No rule keeps the ",
        pod.count.desired,
        " replicas of ",
        quoted(&facts.inventory.unambiguous_name(workload)),
        " on separate nodes."
    ];
    let finding = info(workload.meta.span, message).with_hint("Add a topology spread constraint.");
    findings.add(finding.with_fix_on_demand(pod, prefer_separate_nodes));
}

fn prefer_separate_nodes(pod: &DefaultedPod) -> Option<Fix> {
    // An empty `topologySpreadConstraints` is there already, and a second key would be invalid.
    if pod.spec.has_spread_key {
        return None;
    }
    let mut labels = Vec::new();
    for requirement in &pod.workload.selector.as_ref()?.0 {
        if let (Operator::In, [value]) = (requirement.operator, &requirement.values[..]) {
            labels.push((requirement.key.to_string(), Yaml::text(value)));
        }
    }
    if labels.is_empty() {
        return None;
    }
    let constraint = Yaml::map([
        ("maxSkew", Yaml::Number(1)),
        ("topologyKey", Yaml::text(HOSTNAME_LABEL)),
        ("whenUnsatisfiable", Yaml::text("ScheduleAnyway")),
        ("labelSelector", Yaml::map([("matchLabels", Yaml::Map(labels))])),
    ]);
    let entry = ("topologySpreadConstraints".into(), Yaml::List(vec![constraint]));
    Some(Fix::new("Prefer separate nodes", vec![Step::Insert(pod.spec.site?, vec![entry])]))
}
