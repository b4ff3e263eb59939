//! OLD NAME: `Comparison::between(&a.report(), &b.report())` is now `Comparison::of(&a, &b)`. Remove this whole file.

use std::collections::HashMap;

use podcalc_core::report::{Entries, Node, Quota, Report, Workload};
use podcalc_core::stages::order::Order;

use super::{Comparison, FieldChange, ObjectChange};

/// What is compared of one object. Headline facts are also listed when it is added or removed.
#[derive(Default)]
struct Facts {
    all: Vec<(String, String)>,
    headline: usize,
}

impl Facts {
    fn put(&mut self, field: impl Into<String>, value: impl ToString) {
        self.all.push((field.into(), value.to_string()));
    }

    fn put_each(&mut self, entries: &Entries, field: impl Fn(&str) -> String) {
        entries.iter().for_each(|(name, value)| self.put(field(name), value));
    }

    fn get(&self, field: &str) -> Option<&String> {
        self.all.iter().find(|(known, _)| known == field).map(|(_, value)| value)
    }

    fn of_workload(workload: &Workload, has_nodes: bool) -> Self {
        let mut facts = Self::default();
        facts.put("replicas", workload.replicas);
        facts.put_each(&workload.requests, |resource| format!("{resource} request"));
        facts.put_each(&workload.limits, |resource| format!("{resource} limit"));
        facts.put("QoS", workload.qos_class);
        facts.headline = facts.all.len();
        facts.put(
            "admission",
            match workload.admission.errors.first() {
                Some(error) => format!("refused: {error}"),
                None if workload.admission.admitted_replicas < workload.replicas => {
                    format!("{} of the replicas", workload.admission.admitted_replicas)
                }
                None => "admitted".into(),
            },
        );
        if let Some(rollout) = &workload.rollout {
            facts.put("rollout", if rollout.completes { "completes" } else { "stalls" });
        }
        if let Some(fit) = workload.fit.as_ref().filter(|_| has_nodes) {
            facts.put(
                "fits",
                fit.message.clone().unwrap_or_else(|| podcalc_yaml::listed(fit.feasible.iter().cloned()).to_string()),
            );
            facts.put("best node", podcalc_yaml::listed(fit.best.iter().cloned()).to_string());
            facts.put("pending pods", workload.placement.pending);
        }
        facts.put_each(&workload.cgroup.files, |file| format!("pod cgroup: {file}"));
        for container in &workload.containers {
            facts.put_each(&container.cgroup.files, |file| format!("{}: {file}", container.name));
            container
                .oom_score_adj
                .iter()
                .for_each(|score| facts.put(format!("{}: oom_score_adj", container.name), score));
        }
        facts
    }

    fn of_quota(quota: &Quota) -> Self {
        let mut facts = Self::default();
        facts.put_each(&quota.hard, |key| format!("{key} hard"));
        facts.put_each(&quota.used, |key| format!("{key} used"));
        facts.headline = facts.all.len();
        facts.put_each(&quota.rollout_peak, |key| format!("{key} at rollout peak"));
        facts
    }

    fn of_node(node: &Node) -> Self {
        let mut facts = Self::default();
        facts.put_each(&node.allocatable, |resource| format!("{resource} allocatable"));
        facts.headline = facts.all.len();
        facts.put_each(&node.requests, |resource| format!("{resource} requested"));
        facts
    }
}

/// A kind, a name, and how many objects before it have both the same.
type Key = (String, String, usize);

fn objects(report: &Report) -> Vec<(Key, Facts)> {
    let workloads = report.workloads.iter().map(|each| {
        (&*each.kind, format!("{}/{}", each.namespace, each.name), Facts::of_workload(each, !report.nodes.is_empty()))
    });
    let quotas = report
        .quotas
        .iter()
        .map(|each| ("ResourceQuota", format!("{}/{}", each.namespace, each.name), Facts::of_quota(each)));
    let nodes = report.nodes.iter().map(|each| ("Node", each.name.clone(), Facts::of_node(each)));
    let mut seen = HashMap::new();
    let keyed = workloads.chain(quotas).chain(nodes).map(|(kind, name, facts)| {
        let number = *seen.entry((kind, name.clone())).and_modify(|number| *number += 1).or_insert(0);
        ((kind.into(), name, number), facts)
    });
    keyed.collect()
}

/// `1Gi` and `1073741824` are the same amount.
fn is_same(a: &str, b: &str) -> bool {
    let amount = |text| podcalc_core::stages::quantity::parse_quantity(text).ok().map(|parsed| parsed.quantity);
    a == b || (a.starts_with(|c: char| c.is_ascii_digit()) && amount(a).is_some() && amount(a) == amount(b))
}

impl Comparison {
    pub fn between(before: &Report, after: &Report) -> Self {
        let mut old: Vec<_> = objects(before).into_iter().map(|(key, facts)| (key, Some(facts))).collect();
        old.order_by(|a, b| a.0.cmp(&b.0));
        let mut comparison =
            Self { kubernetes: [before.kubernetes, after.kubernetes], objects: Vec::new(), unchanged: 0 };
        for (key, facts) in objects(after) {
            let was = old.binary_search_by(|(each, _)| each.cmp(&key)).ok().and_then(|at| old[at].1.take());
            comparison.add_old(&key, was.as_ref(), Some(&facts));
        }
        for (key, facts) in old.iter().filter(|(_, facts)| facts.is_some()) {
            comparison.add_old(key, facts.as_ref(), None);
        }
        comparison
    }

    fn add_old(&mut self, (kind, name, _): &Key, before: Option<&Facts>, after: Option<&Facts>) {
        let (change, listed): (_, Vec<_>) = match (before, after) {
            (Some(before), Some(after)) => (
                "changed",
                after.all.iter().chain(before.all.iter().filter(|(field, _)| after.get(field).is_none())).collect(),
            ),
            (Some(only), None) => ("removed", only.all[..only.headline].iter().collect()),
            (None, only) => ("added", only.iter().flat_map(|only| &only.all[..only.headline]).collect()),
        };
        let fields = listed.into_iter().filter_map(|(field, _)| {
            let [before, after] = [before, after]
                .map(|facts| facts.and_then(|facts| facts.get(field)).filter(|value| !value.is_empty()).cloned());
            let differs = before.as_ref().zip(after.as_ref()).map_or(before != after, |(a, b)| !is_same(a, b));
            differs.then(|| FieldChange { field: field.clone(), before, after })
        });
        let fields: Vec<_> = fields.collect();
        if fields.is_empty() {
            self.unchanged += 1;
        } else {
            self.objects.push(ObjectChange { kind: kind.clone(), name: name.clone(), change: change.into(), fields });
        }
    }
}
