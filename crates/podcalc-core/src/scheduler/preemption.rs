//! DefaultPreemption: on each node, take off every pod of lower priority, then put back as many as can stay.

use std::cmp::Reverse;

use super::{CycleState, NodeInfo, PodsOnNode, node_affinity};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching;
use crate::model::Detail;
use crate::order::Order;

/// No node holds more pods, so a larger holding is not taken apart further.
const MOST_VICTIMS_EACH: u64 = 1000;

#[derive(Clone, Debug)]
pub struct Preemption {
    pub node: NodeId,
    /// The workload of each pod that goes.
    pub victims: Vec<WorkloadId>,
    /// How many of them a disruption budget would protect.
    pub violations: usize,
}

pub enum Outcome {
    Found(Preemption),
    Disabled,
    NotEligible,
    /// The scheduler's words for each node.
    Failed(Vec<String>),
}

impl Outcome {
    pub fn found(self) -> Option<Preemption> {
        if let Self::Found(preemption) = self { Some(preemption) } else { None }
    }
}

pub fn preempt(cycle: &mut CycleState<'_>, infos: &[NodeInfo]) -> Outcome {
    let (scheduler, pod) = (cycle.scheduler, cycle.pod);
    if !cycle.profile.preempts() {
        return Outcome::Disabled;
    }
    if pod.spec.preemption_policy.as_ref().is_some_and(|policy| &*policy.value == "Never") {
        return Outcome::NotEligible;
    }
    let named = node_affinity::named_nodes(&pod.spec.placement);
    let (mut candidates, mut failures) = (Vec::new(), Vec::new());
    for (node, info) in NodeId::enumerate(infos.iter()) {
        let is_unnamed =
            named.as_ref().is_some_and(|named| named.binary_search(&&**scheduler.nodes[node].name()).is_err());
        if is_unnamed || cycle.status(node, info).iter().any(|reason| reason.is_unresolvable(scheduler.features)) {
            failures.push("Preemption is not helpful for scheduling".into());
            continue;
        }
        match select_victims(cycle, node, info) {
            Ok(candidate) => candidates.push(candidate),
            Err(words) => failures.extend(words),
        }
    }
    let cost = |candidate: &Preemption| {
        let victims = || candidate.victims.iter().map(|index| &scheduler.pods[*index]);
        let foremost = victims().map(importance).min();
        // The offset makes every priority positive, so that more victims never cost less.
        let priorities: i64 = victims().map(|victim| i64::from(victim.priority) + (1 << 31)).sum();
        (
            candidate.violations,
            foremost.map(|(priority, _)| priority.0),
            priorities,
            candidate.victims.len(),
            Reverse(foremost.map(|(_, started)| started)),
        )
    };
    candidates.into_iter().min_by_key(cost).map_or(Outcome::Failed(failures), Outcome::Found)
}

/// The most important sorts first: by priority, then by age. A pod with no start time is the newest.
fn importance(pod: &Pod) -> (Reverse<i32>, &str) {
    (Reverse(pod.priority), pod.workload.status.start_time.as_deref().unwrap_or("~"))
}

fn select_victims(cycle: &mut CycleState<'_>, node: NodeId, info: &NodeInfo) -> Result<Preemption, Vec<String>> {
    let scheduler = cycle.scheduler;
    // A row of `kubectl describe node` does not tell a pod's priority, so it is left alone.
    let is_lower = |pod: &Pod| pod.priority < cycle.pod.priority && pod.workload.meta.detail != Detail::Totals;
    let lower = info.holdings.iter().filter(|holding| is_lower(&scheduler.pods[holding.pod]));
    let mut lower: Vec<PodsOnNode> = lower
        .flat_map(|holding| (0..holding.count.min(MOST_VICTIMS_EACH)).map(|_| PodsOnNode { count: 1, ..*holding }))
        .collect();
    if lower.is_empty() {
        return Err(vec!["No preemption victims found for incoming pod".into()]);
    }
    lower.order_by_key(|holding| importance(&scheduler.pods[holding.pod]));

    let mut info = info.clone();
    let shift = |cycle: &mut CycleState<'_>, info: &mut NodeInfo, holding: PodsOnNode, is_on: bool| {
        cycle.account(node, holding.pod, if is_on { 1 } else { -1 });
        if is_on { info.add(holding, scheduler) } else { info.remove(holding, scheduler) }
    };
    lower.iter().for_each(|holding| shift(cycle, &mut info, *holding, false));
    let status = cycle.status(node, &info);
    if !status.is_empty() {
        lower.iter().for_each(|holding| cycle.account(node, holding.pod, 1));
        return Err(status.iter().map(|reason| reason.message(scheduler.features)).collect());
    }

    let mut ranked: Vec<_> = protected(cycle, &lower).into_iter().zip(lower).collect();
    ranked.order_by_key(|(is_protected, _)| !is_protected);
    let mut preemption = Preemption { node, victims: Vec::new(), violations: 0 };
    for (is_protected, holding) in ranked {
        shift(cycle, &mut info, holding, true);
        if !cycle.fits(node, &info) {
            shift(cycle, &mut info, holding, false);
            preemption.victims.push(holding.pod);
            preemption.violations += usize::from(is_protected);
        }
    }
    preemption.victims.iter().for_each(|victim| cycle.account(node, *victim, 1));
    Ok(preemption)
}

/// For each pod in turn, whether evicting it too would overdraw a disruption budget.
fn protected(cycle: &CycleState<'_>, pods: &[PodsOnNode]) -> Vec<bool> {
    let budgets = &cycle.scheduler.inventory.budgets;
    let mut allowed: Vec<i32> = budgets.iter().map(|budget| budget.disruptions_allowed.unwrap_or(0)).collect();
    let overdraws = |holding: &PodsOnNode| {
        let pod = &cycle.scheduler.pods[holding.pod];
        let mut is_overdrawn = false;
        for (budget, allowed) in
            budgets.iter().zip(&mut allowed).filter(|(budget, _)| budget.meta.namespace() == pod.workload.namespace())
        {
            if !pod.labels().is_empty()
                && budget
                    .selector
                    .as_ref()
                    .is_some_and(|selector| !selector.0.is_empty() && matching::selects(selector, pod.labels()))
            {
                *allowed = allowed.saturating_sub(1);
                is_overdrawn |= *allowed < 0;
            }
        }
        is_overdrawn
    };
    pods.iter().map(overdraws).collect()
}
