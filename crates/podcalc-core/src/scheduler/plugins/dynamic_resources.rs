//! DynamicResources: a node must have free devices for the pod's resource claims, and reach those that they have.
//!
//! Upstream: `pkg/scheduler/framework/plugins/dynamicresources/dynamicresources.go`.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use podcalc_yaml::{code, markup, quoted};

use crate::devices::{Allocation, Demand, Failure, Ledger};
use crate::ids::{NodeId, WorkloadId};
use crate::model::{DeviceGap, ResourceClaim, Spanned};
use crate::node::Node;
use crate::release::Features;
use crate::scheduler::device_reasons::{Aborts, CannotAllocate};
use crate::scheduler::framework::*;
use crate::scheduler::{ClusterState, Snapshot};

pub const PLUGIN: Registration =
    Registration::named("DynamicResources").pre_filter(pre_filter).post_filter(post_filter).score_weight(2);

#[doc(alias = "ResourceClaimReservedForMaxSize")]
const MOST_PODS_OF_A_CLAIM: usize = 256;
#[doc(alias = "FirstAvailableDeviceRequestMaxSize")]
const MOST_ALTERNATIVES: i64 = 8;

struct DynamicResources<'a> {
    handle: Handle<'a>,
    demand: Demand<'a>,
    ledger: Arc<Ledger>,
    spare_steps: Cell<usize>,
    /// Why some node was passed without devices being found on it.
    doubt: OnceCell<Spanned<DeviceGap>>,
}

/// A pod whose claims cannot be checked is skipped, and `facts/devices.rs` makes its fit unknown.
fn pre_filter<'a>(handle: Handle<'a>, snapshot: &Snapshot) -> PluginState<'a> {
    Some(Box::new(DynamicResources::new(handle, snapshot)?))
}

impl<'a> DynamicResources<'a> {
    fn new(handle: Handle<'a>, snapshot: &Snapshot) -> Option<Self> {
        let demand = handle.scheduler.demand(handle.pod).ok().filter(|demand| !demand.needs.is_empty())?;
        let ledger = handle.scheduler.ledger(&snapshot.cluster_state).clone();
        let has_given_up = ledger.doubts.keys().any(|id| std::ptr::eq(&handle.scheduler.pods[*id], handle.pod));
        let spare_steps = Cell::new(if has_given_up { 0 } else { demand.devices.search_budget.spare });
        Some(Self { handle, demand, ledger, spare_steps, doubt: OnceCell::new() })
    }

    fn allocate(&self, node: &Node, ledger: &Ledger) -> Result<Allocation<'a>, Failure<'a>> {
        let mut steps_left = self.demand.devices.search_budget.for_each_node + self.spare_steps.get();
        let result = self.demand.allocate(&node.object, ledger, &mut steps_left);
        self.spare_steps.set(steps_left.min(self.spare_steps.get()));
        result
    }

    fn shared_claims(&self) -> impl Iterator<Item = &'a ResourceClaim> {
        self.demand.needs.iter().filter(|need| need.is_shared).map(|need| &**need.claim)
    }

    /// The first claim that keeps the pod from every node.
    fn closed_claim(&self) -> Option<Unavailable<'a>> {
        let pod = &self.handle.pod.workload.meta.name;
        self.shared_claims().find_map(|claim| {
            let is_full =
                self.ledger.pods_using(claim) >= Some(MOST_PODS_OF_A_CLAIM) && !claim.reserved_for.contains(pod);
            let why = if claim.meta.terminating { Why::Deleted } else { is_full.then_some(Why::InUse)? };
            Some(Unavailable { claim, why })
        })
    }

    fn is_available(&self, claim: &ResourceClaim, node: &Node) -> bool {
        self.ledger.is_available(claim, &node.object, self.demand.devices)
    }

    fn scores_alternatives(&self) -> bool {
        let has_alternatives = self.demand.requests().any(|request| request.name.contains('/'));
        has_alternatives && self.handle.scheduler.features.device_alternatives_score
    }

    fn workload(&self) -> Option<WorkloadId> {
        self.handle.scheduler.id_of(self.handle.pod)
    }
}

impl Plugin for DynamicResources<'_> {
    fn pre_filter_result(&self) -> PreFilterResult<'_> {
        match self.closed_claim() {
            Some(reason) => PreFilterResult::Rejected(reason.message(self.handle.scheduler.features)),
            None => PreFilterResult::AllNodes,
        }
    }

    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        if self.handle.scheduler.is_planned(node.node) {
            return;
        }
        if let Some(reason) = self.closed_claim() {
            return status.reject(reason);
        }
        match self.allocate(node.node, &self.ledger) {
            Ok(_) => {}
            Err(Failure::Unknown(gap)) => _ = self.doubt.set(gap),
            Err(Failure::Error(error)) => status.reject(Aborts { error, devices: self.demand.devices }),
            Err(Failure::NoSolution) => {
                status.reject(CannotAllocate { demand: &self.demand, ledger: &self.ledger, node: node.node })
            }
        }
        for claim in self.shared_claims().filter(|claim| !self.is_available(claim, node.node)) {
            status.reject(Unavailable { claim, why: Why::Elsewhere });
        }
    }

    fn may_abort(&self) -> bool {
        self.demand.may_fail()
    }

    fn is_unsure(&self) -> bool {
        self.doubt.get().is_some()
    }

    fn room(&self, node: NodeRef<'_>) -> Option<Room> {
        let workload = self.workload()?;
        let mut ledger = Ledger::clone(&self.ledger);
        for pods in 0..MOST_PODS_OF_A_CLAIM as u64 {
            match self.allocate(node.node, &ledger) {
                Ok(allocation) if !allocation.is_empty() => {
                    ledger.reserve(&self.demand, &allocation, workload, node.id)
                }
                Ok(_) | Err(Failure::Unknown(_)) => break,
                Err(_) => return Some(Room { pods, then: "too few of its devices are free".into() }),
            }
        }
        None
    }

    fn pre_score(&mut self, _: &[Candidate]) -> bool {
        self.scores_alternatives()
    }

    /// An earlier alternative under `firstAvailable` scores higher.
    #[doc(alias = "computeScore")]
    fn score(&self, node: NodeRef<'_>) -> i64 {
        let mut picks = self.allocate(node.node, &self.ledger).unwrap_or_default();
        picks.retain(|pick| pick.request.name.contains('/'));
        picks.dedup_by_key(|pick| (pick.need, pick.request.name.split('/').next()));
        picks.iter().map(|pick| (MOST_ALTERNATIVES - pick.alternative as i64).max(0)).sum()
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        default_normalize_score(scores);
    }

    fn reserve(&mut self, node: NodeId, state: &mut ClusterState) {
        let scheduler = self.handle.scheduler;
        let Some(workload) = self.workload().filter(|_| !scheduler.is_planned(&scheduler.nodes[node])) else { return };
        let result = self.allocate(&scheduler.nodes[node], &self.ledger);
        // Letting go of the ledger first saves a copy of it.
        self.ledger = Arc::default();
        scheduler.change_ledger(state, &mut |ledger| {
            match &result {
                Ok(allocation) => ledger.reserve(&self.demand, allocation, workload, node),
                Err(Failure::Unknown(gap)) => _ = self.doubt.set(gap.clone()),
                Err(_) => {}
            }
            ledger.doubts.extend(self.doubt.get().map(|gap| (workload, gap.clone())));
        });
        self.ledger = scheduler.ledger(state).clone();
    }

    fn unreserve(&mut self, node: NodeId, state: &mut ClusterState) {
        if let Some(workload) = self.workload() {
            self.handle.scheduler.release_devices(workload, node, 1, state);
        }
    }

    fn fast_path(&self) -> FastPath {
        // A shared claim or a shared device lets a pod on one node change the answer for another.
        if self.shared_claims().next().is_some() || !self.demand.devices.are_local() || self.may_abort() {
            return FastPath::NotSafe;
        }
        FastPath::ScoresBySignature
    }

    fn node_signature(&self, node: NodeRef<'_>, signature: &mut NodeSignature) {
        if self.scores_alternatives() {
            signature.push(self.score(node));
        }
    }
}

fn post_filter(cycle: &mut CycleState<'_>, snapshot: &Snapshot, diagnosis: &Diagnosis) -> PostFilterResult {
    let Handle { scheduler, pod, .. } = cycle.handle;
    if !scheduler.features.scheduler_deallocates_claims {
        return PostFilterResult::Unschedulable(String::new());
    }
    let rejection = cycle.pre_filter_results().find(|(_, result)| matches!(result, PreFilterResult::Rejected(_)));
    // After an earlier PreFilter has rejected the pod, this plugin's own never runs, and it fails to read its state.
    if rejection.is_some_and(|(plugin, _)| plugin != PLUGIN.name) {
        return PostFilterResult::Error("not found".into());
    }
    let message = if pod.spec.resource_claims.is_empty() || diagnosis.pre_filter_message.is_some() {
        "no new claims to deallocate"
    } else if diagnosis.messages.iter().any(|message| message == NOT_AVAILABLE)
        && scheduler.unused_allocation(pod, snapshot).is_some()
    {
        "deallocation of ResourceClaim completed"
    } else {
        "still not schedulable"
    };
    PostFilterResult::Unschedulable(message.into())
}

const NOT_AVAILABLE: &str = "resourceclaim not available on the node";

struct Unavailable<'a> {
    claim: &'a ResourceClaim,
    why: Why,
}

#[derive(PartialEq)]
enum Why {
    Elsewhere,
    InUse,
    Deleted,
}

impl Reason for Unavailable<'_> {
    fn message(&self, _: &Features) -> String {
        match self.why {
            Why::Elsewhere => NOT_AVAILABLE.into(),
            Why::InUse => "resourceclaim in use".into(),
            Why::Deleted => format!("resourceclaim \"{}\" is being deleted", self.claim.meta.name),
        }
    }

    fn explain(&self, _: ExplainContext<'_>) -> ReasonExplanation {
        let claim = markup!["The ResourceClaim ", quoted(&self.claim.meta.name)];
        let text = match self.why {
            Why::Elsewhere => markup![
                claim,
                " already has devices, and this node cannot reach them. To give each pod its own devices, use a ",
                code("ResourceClaimTemplate"),
                "."
            ],
            Why::InUse => markup![claim, " has ", MOST_PODS_OF_A_CLAIM, " pods, which is the most that can share one."],
            Why::Deleted => markup![claim, " is being deleted."],
        };
        let allocation = self.claim.allocation.as_ref().map(|allocation| allocation.span);
        let spans = [self.claim.meta.span].into_iter().chain(allocation).collect();
        ReasonExplanation { text, spans, remedy: Remedy::Impossible }
    }

    /// A claim loses its devices when its last pod goes.
    fn is_permanent(&self) -> bool {
        self.why == Why::Deleted
    }

    fn is_unresolvable(&self, _: &Features) -> bool {
        true
    }
}
