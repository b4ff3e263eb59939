//! Several replicas, and nothing that asks for them to be kept apart.

use podcalc_yaml::{Diagnostic, Step, Yaml, markup, quoted};

use super::{Check, Fix, Found, Rule};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Operator, WorkloadKind};

pub const RULE: Rule = Rule::new("unspread-replicas", Check::Manifest(check), || {
    markup!["The scheduler's default preference tolerates a skew of 3, so one node's failure can take them all."]
});

fn check(pod: &Pod, _: &Facts) -> Vec<Found> {
    let (workload, placement) = (&pod.workload, &pod.spec.placement);
    let is_replicated =
        matches!(workload.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet | WorkloadKind::ReplicaSet)
            && pod.count.desired > 1;
    if !is_replicated || !placement.spread.is_empty() || placement.anti_affinity.terms().next().is_some() {
        return Vec::new();
    }
    let requirements = workload
        .selector
        .iter()
        .flat_map(|selector| &selector.0)
        .filter(|each| each.operator == Operator::In && each.values.len() == 1);
    let labels: Vec<_> = requirements.map(|each| (each.key.to_string(), Yaml::text(&each.values[0]))).collect();
    let fix = pod.spec.site.filter(|_| !labels.is_empty() && !pod.spec.has_spread_key).map(|site| {
        let constraint = Yaml::map([
            ("maxSkew", Yaml::Number(1)),
            ("topologyKey", Yaml::text("kubernetes.io/hostname")),
            ("whenUnsatisfiable", Yaml::text("ScheduleAnyway")),
            ("labelSelector", Yaml::map([("matchLabels", Yaml::Map(labels))])),
        ]);
        Fix::new(
            "Prefer separate nodes",
            vec![Step::Insert(site, vec![("topologySpreadConstraints".into(), Yaml::List(vec![constraint]))])],
        )
    });
    let problem = Diagnostic::info(
        workload.meta.span,
        markup!["Nothing spreads the ", pod.count.desired, " replicas of ", quoted(&workload.name()), "."],
    );
    vec![Found(problem.hint("Add a topology spread constraint."), fix)]
}
