//! How each workload's next rollout would go, if it changed nothing that the quotas or the scheduler look at.

use std::collections::{BTreeMap, BTreeSet};

use super::cluster::{Budget, Cluster, Nodes};
use super::old_pods::{OldPods, Place, PodsByController};
use super::{Obstacle, Occasion, Pace, Remedies, Rollout, Step, Update, play};
use crate::admission::quota::{PodCharge, QuotaStatuses};
use crate::admission::{Pod, top_controller, with_controllers};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching::{find_matching_untolerated_taint, required_node_affinity_matches};
use crate::model::{Detail, Side, WorkloadKind};
use crate::node::Node;
use crate::quantity::{CPU, MEMORY};
use crate::scheduler::{CycleState, PlacedBy, Placement, PlacementCounts, PodsOnNode, Scheduler, resource_fits};
use crate::workload::RolloutBounds;

/// For the rollouts of one input that go through the scheduler pod by pod. Any others are checked against quota only.
const SCHEDULING_BUDGET: u64 = 2_000_000;

struct Context<'a> {
    scheduler: Scheduler<'a>,
    quotas: &'a QuotaStatuses,
    placement: &'a Placement,
    pods_by_controller: Option<PodsByController>,
    with_other_pods: BTreeSet<WorkloadId>,
    on_closed_nodes: BTreeSet<WorkloadId>,
}

/// One for each workload whose controller replaces its pods, unless an update rolls it out already.
///
/// `counts` has each workload's pods together with those under it. `gets_new_node` says whether a pool would add a node
/// for a pod that finds none.
pub fn next_rollouts(
    scheduler: Scheduler<'_>,
    quotas: &QuotaStatuses,
    placement: &Placement,
    counts: &[PlacementCounts],
    updates: &BTreeMap<WorkloadId, Update>,
    gets_new_node: &dyn Fn(&Pod) -> bool,
) -> BTreeMap<WorkloadId, Rollout> {
    let with_other_pods = manifests_with_other_pods(scheduler.pods);
    let on_closed_nodes = controllers_on_closed_nodes(scheduler, placement);
    let mut context =
        Context { scheduler, quotas, placement, pods_by_controller: None, with_other_pods, on_closed_nodes };
    let budget = Budget::new(SCHEDULING_BUDGET);
    let mut rollouts = BTreeMap::new();
    for (workload, pod) in WorkloadId::enumerate(scheduler.pods).filter(|(_, pod)| pod.glance.has_strategy) {
        let Some(bounds) = RolloutBounds::of(&pod.workload, pod.count.desired) else { continue };
        if updates.get(&workload).is_some_and(|update| update.rollout.is_some()) {
            continue;
        }
        let pending = if scheduler.nodes.is_empty() { 0 } else { counts[workload].pending };
        let rollout = match context.standing_obstacle(workload, pending) {
            Some(obstacle) => stalled(pod, bounds, obstacle, pending, !scheduler.nodes.is_empty()),
            None => match context.play(workload, bounds, &budget, true) {
                // The nodes that there are now settle nothing then, so only the quotas are asked.
                Rollout { obstacle: Some(Obstacle::Nodes(_) | Obstacle::Preemption), .. } if gets_new_node(pod) => {
                    context.play(workload, bounds, &budget, false)
                }
                rollout => rollout,
            },
        };
        rollouts.insert(workload, rollout);
    }
    rollouts
}

/// The manifests that came without their live object, but with live pods that request other amounts than they do.
fn manifests_with_other_pods(pods: &[Pod]) -> BTreeSet<WorkloadId> {
    let mut manifests = BTreeSet::new();
    for pod in pods.iter().filter(|pod| pod.glance.is_live && pod.own_pods() > 0) {
        let Some(owner) = pod.count.controller else { continue };
        let top = top_controller(pods, owner);
        let manifest = &pods[top];
        if !manifest.glance.is_live && manifest.count.replaced.is_none() && has_other_requests(pod, manifest) {
            manifests.insert(top);
        }
    }
    manifests
}

/// The controllers with a pod on a node that would take no new one, because it has since been cordoned, tainted or
/// labelled otherwise. Deleting that pod makes no room for its replacement.
fn controllers_on_closed_nodes(scheduler: Scheduler<'_>, placement: &Placement) -> BTreeSet<WorkloadId> {
    let Scheduler { nodes, pods, .. } = scheduler;
    let mut controllers = BTreeSet::new();
    for (node, info) in nodes.iter().zip(&placement.before) {
        for on_node in info.pods() {
            let Some(owner) = pods[on_node.pod].count.controller else { continue };
            let top = top_controller(pods, owner);
            // A DaemonSet's controller leaves such a node out.
            if pods[top].glance.kind != WorkloadKind::DaemonSet && is_closed_to(node, &pods[top]) {
                controllers.insert(top);
            }
        }
    }
    controllers
}

fn is_closed_to(node: &Node, pod: &Pod) -> bool {
    let is_repelled = node.is_tainted_or_cordoned
        && (node.object.unschedulable.is_some()
            || find_matching_untolerated_taint(&pod.spec.tolerations, &node.object).is_some());
    is_repelled || (pod.glance.chooses_nodes && !required_node_affinity_matches(&pod.spec.placement, &node.object))
}

/// A container that only the live pod has may have been injected, so it is no sign of a change.
fn has_other_requests(live: &Pod, manifest: &Pod) -> bool {
    if live.workload.meta.detail == Detail::Totals {
        return [CPU, MEMORY]
            .iter()
            .any(|resource| live.requests.amount(resource) != manifest.requests.amount(resource));
    }
    manifest.spec.containers.iter().any(|new| {
        let Some(old) = live.spec.containers.iter().find(|old| old.name == new.name) else { return true };
        let differs = |resource| {
            old.resources.quantity(Side::Requests, resource) != new.resources.quantity(Side::Requests, resource)
        };
        differs(CPU) || differs(MEMORY)
    })
}

/// A rollout that cannot complete, whatever its steps are.
fn stalled(pod: &Pod, bounds: RolloutBounds, obstacle: Obstacle, pending: u64, are_nodes_checked: bool) -> Rollout {
    let revision = &pod.workload.revision;
    let mut steps = Vec::new();
    if let Some(updated) = revision.unfinished_rollout.map(u64::from) {
        let old = u64::from(pod.workload.running).saturating_sub(updated);
        let new_pending = pending.min(updated);
        steps.push(Step { number: 0, old, new_running: updated - new_pending, new_pending, new_refused: 0 });
    }
    let is_in_progress = revision.unfinished_rollout.is_some() || revision.deadline_exceeded.is_some();
    let occasion = if is_in_progress { Occasion::InProgress } else { Occasion::Next };
    let remedies = Remedies::default();
    Rollout { occasion, bounds, pace: Pace::Stalls, obstacle: Some(obstacle), steps, are_nodes_checked, remedies }
}

impl Context<'_> {
    fn standing_obstacle(&self, workload: WorkloadId, pending: u64) -> Option<Obstacle> {
        let pod = &self.scheduler.pods[workload];
        if pod.glance.apply_fails {
            return Some(Obstacle::ApplyFails);
        }
        let revision = &pod.workload.revision;
        if revision.unfinished_rollout.is_some() {
            // The status says what has happened, and the scheduler's answer says why.
            if pending > 0 && pod.workload.kind != WorkloadKind::DaemonSet {
                let error = self.scheduler.schedule_pod(workload, &self.placement.after).fit_error;
                if error.is_some() {
                    return Some(Obstacle::Nodes(error));
                }
            }
            if revision.is_paused {
                return Some(Obstacle::Paused);
            }
        }
        if let Some(span) = revision.deadline_exceeded {
            return Some(Obstacle::DeadlineExceeded(span));
        }
        if let Some(error) = pod.ephemeral_claim_error.as_deref().filter(|_| pod.count.desired > 0) {
            let is_felt_already = pod.without_claims > 0;
            return Some(if is_felt_already {
                Obstacle::ReplicasMissing
            } else {
                Obstacle::ClaimRefused(error.clone())
            });
        }
        // Pods that run were admitted before the quota came, and their replacements would not be.
        if pod.errors.is_empty()
            && pod.out_of_quota.is_none()
            && pod.count.desired > 0
            && let Some(error) = self.quotas.check_constraints(pod)
        {
            return Some(Obstacle::Refused(error));
        }
        (pod.surge_headroom.is_none() || pending > 0).then_some(Obstacle::ReplicasMissing)
    }

    fn play(&mut self, workload: WorkloadId, bounds: RolloutBounds, budget: &Budget, checks_nodes: bool) -> Rollout {
        let pod = &self.scheduler.pods[workload];
        let mut quotas = self.quotas.copy_namespace(pod.workload.namespace());
        // Pods that wait for a class hold no quota yet, but they will before a rollout starts.
        quotas.admit_up_to(pod, pod.admitted - pod.charged_new_pods(), PodCharge::Replica);

        let node_count = self.scheduler.nodes.len() as u64;
        let is_checkable = checks_nodes && node_count > 0 && pod.spec.node_name.is_none() && !pod.skips_pasted_nodes();
        let is_stranded =
            self.on_closed_nodes.contains(&workload) && self.room(workload, pod.count.desired) < pod.count.desired;
        let needs_scheduler = is_stranded || (bounds.extra_pods > 0 && depends_on_where_pods_are(pod));
        let is_update = self.with_other_pods.contains(&workload);
        // The rollout may be played three times, to try the remedies.
        let is_affordable = budget.covers(3 * 2 * node_count * (pod.count.desired + 2));
        if is_update || (is_checkable && needs_scheduler && is_affordable) {
            let pods = self.scheduler.pods;
            let index =
                self.pods_by_controller.get_or_insert_with(|| PodsByController::new(self.scheduler, self.placement));
            let mut old = index.take(workload, pods);
            old.retain(|old| !pods[old.workload].workload.meta.terminating);
            let nodes = if is_checkable && is_affordable {
                Nodes::Scheduled(self.placement.after.clone())
            } else {
                Nodes::Unchecked
            };
            let occasion = if is_update { Occasion::Update } else { Occasion::Next };
            return play(&mut Cluster::new(self.scheduler, workload, old, nodes, quotas, budget), bounds, occasion);
        }

        let nodes = if is_checkable && !needs_scheduler {
            Nodes::Room { free: self.room(workload, bounds.extra_pods), snapshot: &self.placement.after }
        } else {
            Nodes::Unchecked
        };
        let old = vec![OldPods { workload, place: Place::Elsewhere, count: pod.count.desired, is_ready: true }];
        let mut cluster = Cluster::new(self.scheduler, workload, old, nodes, quotas, budget);
        cluster.repeats_its_steps = true;
        play(&mut cluster, bounds, Occasion::Next)
    }

    /// How many more of the workload's pods fit, counted up to `most`.
    fn room(&self, workload: WorkloadId, most: u64) -> u64 {
        if most == 0 {
            return 0;
        }
        let pod = &self.scheduler.pods[workload];
        let snapshot = &self.placement.after;
        let cycle = CycleState::for_filters(self.scheduler, pod, snapshot);
        let is_by_revision = pod.spec.placement.has_required_terms();
        let mut room = 0;
        for (node, info) in NodeId::enumerate(snapshot) {
            if room >= most {
                break;
            }
            // The constraints see only pods of their own revision, so the new pods can stand where the old ones do.
            let has_old_pod = is_by_revision && info.pods().iter().any(|pods| self.is_of(workload, pods.pod));
            if has_old_pod && !is_closed_to(&self.scheduler.nodes[node], pod) {
                let fits = resource_fits(pod, &self.scheduler.nodes[node], info).all(|fit| fit.fits());
                room += u64::from(fits && pod.spec.placement.host_ports.is_empty());
            } else if cycle.passes_filters(node, info) {
                room += if is_by_revision { 1 } else { self.room_on_node(workload, node, &cycle, most - room) };
            }
        }
        room.min(most)
    }

    /// For a node that takes at least one.
    fn room_on_node(&self, workload: WorkloadId, node: NodeId, cycle: &CycleState<'_>, most: u64) -> u64 {
        if most == 1 {
            return 1;
        }
        let mut info = self.placement.after[node].clone();
        let pod = &self.scheduler.pods[workload];
        let by_resources = resource_fits(pod, &self.scheduler.nodes[node], &info).map(|fit| fit.copies()).min();
        // A host port, for one, lets in only a single pod.
        info.add_pod(PodsOnNode { pod: workload, count: 1, placed_by: PlacedBy::Placed }, self.scheduler);
        if cycle.passes_filters(node, &info) { by_resources.unwrap_or(most).clamp(1, most) } else { 1 }
    }

    fn is_of(&self, controller: WorkloadId, workload: WorkloadId) -> bool {
        with_controllers(self.scheduler.pods, workload).any(|owner| owner == controller)
    }
}

/// A free place on one node is not as good to the pod as a free place on another.
fn depends_on_where_pods_are(pod: &Pod) -> bool {
    let placement = &pod.spec.placement;
    pod.workload.kind == WorkloadKind::DaemonSet
        || !pod.spec.resource_claims.is_empty()
        || (placement.has_required_terms() && !placement.are_required_terms_by_revision())
}
