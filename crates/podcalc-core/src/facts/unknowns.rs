//! Which verdicts a missing or unread part of the input could change. Whatever could be green asks here first.
//!
//! To add a cause, give it a variant of [`Cause`], and add its [`Gap`] in [`Unknowns::of`]. Its [`Bearing`] decides
//! the verdicts, and podcalc-view's `unknown.rs` has its words.

use std::collections::HashSet;

use podcalc_yaml::{DocumentId, Severity, Span};

use super::Facts;
use super::volumes::VolumeGaps;
use crate::admission::Pod;
use crate::model::{Bearing, Cause, Counted, Detail, Gap, Inventory, Name, Subject, WorkloadKind};
use crate::order::Order;
use crate::scheduler::Scheduler;

/// A deployer's label holds only its name.
const ANY_NAMESPACE: &str = "";

/// A question that podcalc answers, with whom it is about.
#[derive(Clone, Copy)]
pub enum Verdict<'a> {
    /// A workload's requests, limits and QoS class.
    Figures(&'a Pod),
    Cgroups(&'a Pod),
    /// Whether a workload's pods get nodes.
    Fit(&'a Pod),
    /// Whether the pods of a workload, all of which were pasted on their nodes, are all that it needs.
    Placed(&'a Pod),
    Rollout(&'a Pod),
    /// Whether the quotas of this namespace are large enough.
    Quota(&'a str),
    Totals,
    /// Whether all pods together fit on the nodes.
    Room,
    /// How many nodes the pods need.
    Capacity,
    /// What happens under load.
    Load,
    /// Any of the above.
    Any,
}

#[derive(Debug, Default)]
pub struct Unknowns {
    /// The first gap of each reach, so that a question costs little however many gaps there are.
    distinct: Vec<Gap>,
    /// The gaps in a workload's own text, sorted by its document and its name.
    own: Vec<Gap>,
    volumes: VolumeGaps,
    has_nodes: bool,
    /// Then the number of pods depends on where they may run.
    has_daemon_set: bool,
    /// Sorted.
    namespaces_with_quota: Vec<Name>,
}

impl Unknowns {
    pub(crate) fn of(inventory: &Inventory, pods: &[Pod], of_placement: Vec<Gap>) -> Self {
        let mut gaps = inventory.gaps.clone();
        // Of a workload's gaps with one bearing only the first is kept, and a refusal comes before a kubelet's pressure.
        gaps.extend(pods.iter().filter(|pod| pod.glance.apply_fails).map(apply_fails));
        gaps.extend(of_placement);
        gaps.extend(unexplained_gaps(inventory));
        gaps.extend(objects_with_unseen_pods(inventory).into_iter().map(unseen_pods));
        gaps.extend(pods.iter().flat_map(super::gaps_of_operated));
        let mut unknowns = Self { has_nodes: !inventory.nodes.is_empty(), ..Self::default() };
        for pod in pods.iter().filter(|pod| pod.glance.kind == WorkloadKind::DaemonSet) {
            unknowns.has_daemon_set = true;
            if !unknowns.has_nodes && pod.count.desired == 0 && !pod.workload.meta.live {
                gaps.push(daemon_set_without_nodes(pod));
            }
        }
        gaps.extend(super::unseen_containers::gaps(inventory, pods));
        gaps.extend(nodes_without_pods(inventory, pods));
        let mut reaches = HashSet::new();
        for gap in &gaps {
            let is_error = matches!(gap.cause, Cause::Error);
            if reaches.insert((gap.bearing as u8, is_error, &gap.subject.namespace, gap.subject.workload.is_some())) {
                unknowns.distinct.push(gap.clone());
            }
        }
        gaps.retain(|gap| gap.subject.workload.is_some());
        gaps.order_by(|a, b| (owner(a), a.bearing as u8).cmp(&(owner(b), b.bearing as u8)));
        gaps.dedup_by(|a, b| owner(a) == owner(b) && a.bearing == b.bearing);
        unknowns.own = gaps;
        unknowns.namespaces_with_quota = inventory.quotas.iter().map(|quota| quota.meta.namespace().into()).collect();
        unknowns.namespaces_with_quota.order();
        unknowns
    }

    pub(crate) fn with_volumes(self, scheduler: Scheduler<'_>) -> Self {
        Self { volumes: VolumeGaps::of(scheduler), ..self }
    }

    /// What the input lacks to say which nodes can have the pod's volumes.
    pub fn about_volumes(&self, pod: &Pod) -> Option<&Gap> {
        self.volumes.of_pod(pod)
    }

    /// A gap that could turn this verdict from yes to no, or change its figures. The workload's own come first.
    pub fn doubt(&self, verdict: Verdict<'_>) -> Option<&Gap> {
        self.find(verdict, &|_, _| true).or_else(|| self.volumes.doubt(verdict))
    }

    /// As for [`Verdict::Capacity`]. A pool's nodes are in real zones, so the scheduler has checked where volumes are.
    pub fn doubt_about_pools(&self) -> Option<&Gap> {
        self.doubt(Verdict::Capacity).filter(|gap| !matches!(gap.cause, Cause::TiedVolume { .. }))
    }

    /// A gap that could keep a pod from moving when its node or its zone is lost.
    pub fn doubt_about_losses(&self) -> Option<&Gap> {
        self.volumes.of_losses.as_ref()
    }

    /// A gap that could turn this verdict from no to yes. More pods only take more room, so they leave a no as it is.
    pub fn hope(&self, verdict: Verdict<'_>) -> Option<&Gap> {
        self.find(verdict, &|gap, is_own| match (gap.bearing, verdict) {
            _ if let Cause::Devices(cause) = &gap.cause => {
                cause.may_help() && (is_own || matches!(verdict, Verdict::Room))
            }
            (Bearing::Adds | Bearing::Restricts | Bearing::UncountedPods | Bearing::Start | Bearing::Room, _) => false,
            (Bearing::More, _) if is_own => true,
            // Only a pod that needs a neighbour can gain by more pods.
            (Bearing::Pods | Bearing::More, Verdict::Fit(pod)) => !pod.spec.placement.affinity.required.is_empty(),
            (Bearing::Pods | Bearing::More, _) => false,
            (Bearing::Anything | Bearing::Place | Bearing::Node | Bearing::Rollout, Verdict::Quota(_)) => false,
            (Bearing::Anything, _) | (_, Verdict::Quota(_) | Verdict::Room) => true,
            _ => is_own || gap.subject.workload.is_none(),
        })
    }

    /// A gap in the workload's own text that could change its figures.
    pub fn own_doubt(&self, pod: &Pod) -> Option<&Gap> {
        self.find(Verdict::Figures(pod), &|_, is_own| is_own)
    }

    /// The gap that keeps podcalc from checking the workload's own resource claims.
    pub fn about_devices(&self, pod: &Pod) -> Option<&Gap> {
        self.find(Verdict::Fit(pod), &|gap, is_own| is_own && matches!(gap.cause, Cause::Devices(_)))
    }

    /// The gap that could keep a kubelet from starting the workload's pods, even those that name their node.
    pub fn about_start(&self, pod: &Pod) -> Option<&Gap> {
        self.find(Verdict::Fit(pod), &|gap, _| gap.bearing == Bearing::Start)
    }

    fn find(&self, verdict: Verdict<'_>, is_wanted: &dyn Fn(&Gap, bool) -> bool) -> Option<&Gap> {
        if let Verdict::Figures(pod)
        | Verdict::Cgroups(pod)
        | Verdict::Fit(pod)
        | Verdict::Placed(pod)
        | Verdict::Rollout(pod) = verdict
        {
            let meta = &pod.workload.meta;
            for name in [&*meta.name, ""] {
                let key = Some((meta.span.document, name));
                let from_first = &self.own[self.own.partition_point(|gap| owner(gap) < key)..];
                for gap in from_first.iter().take_while(|gap| owner(gap) == key) {
                    if self.reaches(gap, verdict, true) && is_wanted(gap, true) {
                        return Some(gap);
                    }
                }
            }
        }
        self.distinct.iter().find(|gap| self.reaches(gap, verdict, false) && is_wanted(gap, false))
    }

    /// `is_own` says that the gap is in the text of the workload that the verdict is about.
    fn reaches(&self, gap: &Gap, verdict: Verdict<'_>, is_own: bool) -> bool {
        use Bearing::*;
        let bearing = gap.bearing;
        let moves_pods = !matches!(bearing, Rollout | Cgroups | Load | UncountedPods);
        let is_about_place = matches!(bearing, Place | Restricts | Node);
        let changes_demand = bearing == UncountedPods || (moves_pods && (self.has_daemon_set || !is_about_place));
        match verdict {
            _ if matches!(gap.cause, Cause::Devices(_)) => reaches_by_devices(bearing, verdict, is_own),
            Verdict::Fit(_) | Verdict::Placed(_) | Verdict::Rollout(_) if bearing == Start => is_own,
            _ if bearing == Start => matches!(verdict, Verdict::Room | Verdict::Any),
            _ if bearing == Room => {
                matches!(verdict, Verdict::Fit(_) | Verdict::Rollout(_) | Verdict::Room | Verdict::Any)
            }
            Verdict::Figures(_) if is_own => matches!(bearing, Anything | More | Identity | Size | Adds),
            // A LimitRange or a RuntimeClass changes the pods that are still to be admitted.
            Verdict::Figures(pod) => {
                let is_policy = matches!(bearing, Size | Identity) && gap.subject.workload.is_none();
                let may_be_policy = is_policy || matches!(bearing, Anything | More);
                may_be_policy && !pod.workload.meta.live && is_in(gap, pod.workload.namespace())
            }
            Verdict::Cgroups(pod) => {
                let is_setting = matches!(bearing, Cgroups | Node) && (is_own || gap.subject.workload.is_none());
                is_setting || self.reaches(gap, Verdict::Figures(pod), is_own)
            }
            Verdict::Fit(_) | Verdict::Room | Verdict::Capacity => moves_pods,
            Verdict::Placed(pod) => {
                let is_policy = gap.subject.workload.is_none() && matches!(bearing, Count | Identity);
                (is_own && moves_pods) || bearing == Anything || (is_policy && is_in(gap, pod.workload.namespace()))
            }
            Verdict::Rollout(pod) => {
                let namespace = pod.workload.namespace();
                let has_quota = self.namespaces_with_quota.binary_search_by_key(&namespace, |name| name).is_ok();
                let takes_quota = has_quota && changes_demand && is_in(gap, namespace);
                (is_own && bearing == Rollout) || takes_quota || (moves_pods && (self.has_nodes || is_own))
            }
            Verdict::Quota(namespace) => (changes_demand || bearing == Rollout) && is_in(gap, namespace),
            // An object that was left out is missing from the report, whatever its kind.
            Verdict::Totals => changes_demand || matches!(gap.cause, Cause::Error),
            Verdict::Load => matches!(bearing, Anything | More | Size | Adds | Node | Cgroups | Load),
            Verdict::Any => true,
        }
    }
}

impl Facts {
    /// A missing part of the input could give the pod a node. A live pod that has none is Pending all the same.
    pub fn may_fit_after_all(&self, pod: &Pod) -> bool {
        !pod.workload.meta.live && self.unknowns.hope(Verdict::Fit(pod)).is_some()
    }
}

fn reaches_by_devices(bearing: Bearing, verdict: Verdict<'_>, is_own: bool) -> bool {
    match (bearing, verdict) {
        (Bearing::PlannedDevices, verdict) => matches!(verdict, Verdict::Capacity),
        (Bearing::Devices, Verdict::Fit(pod) | Verdict::Rollout(pod)) => is_own || !pod.spec.resource_claims.is_empty(),
        (Bearing::Devices, Verdict::Room | Verdict::Capacity | Verdict::Any) => true,
        (_, Verdict::Fit(_) | Verdict::Rollout(_)) => is_own,
        _ => false,
    }
}

fn owner(gap: &Gap) -> Option<(DocumentId, &str)> {
    gap.subject.workload.as_ref().map(|(span, name)| (span.document, &**name))
}

fn is_in(gap: &Gap, namespace: &str) -> bool {
    gap.bearing == Bearing::Identity || gap.subject.namespace.as_deref().is_none_or(|own| own == namespace)
}

/// The errors and gaps among the diagnostics about which the readers have said no more.
fn unexplained_gaps(inventory: &Inventory) -> Vec<Gap> {
    let explained: HashSet<Span> = inventory.gaps.iter().map(|gap| gap.span).collect();
    let mut gaps = Vec::new();
    for diagnostic in &inventory.diagnostics {
        let span = diagnostic.span;
        // A diagnostic without a place is about an option.
        if span == Span::default() || explained.contains(&span) {
            continue;
        }
        if diagnostic.severity == Severity::Error {
            gaps.push(Gap { span, cause: Cause::Error, bearing: Bearing::Anything, subject: Subject::default() });
        } else if diagnostic.is_gap {
            let subject = Subject { namespace: None, workload: Some((span, Name::default())) };
            gaps.push(Gap { span, cause: Cause::Missing, bearing: Bearing::More, subject });
        }
    }
    gaps
}

/// The custom resources that make pods without a template, unless what they own was pasted too.
pub(crate) fn objects_with_unseen_pods(inventory: &Inventory) -> Vec<&Counted> {
    let mut objects: Vec<&Counted> =
        inventory.counted.iter().map(|(_, object)| &**object).filter(|object| object.hides_pods).collect();
    if objects.is_empty() {
        return objects;
    }
    let mut owners = HashSet::new();
    for workload in &inventory.workloads {
        owners.extend(workload.meta.owner.as_ref().map(|(kind, name)| (workload.namespace(), &**kind, &**name)));
    }
    for (_, object) in &inventory.counted {
        let meta = &object.meta;
        // A Secret that a deployer applied says nothing of its workloads, and neither does a deployer that applied itself.
        if object.is_deployer || !object.is_skipped {
            let deployers = meta.deployers().filter(|it| *it != (&*object.kind, &*meta.name));
            owners.extend(deployers.map(|(kind, name)| (ANY_NAMESPACE, kind, name)));
        }
        if object.is_deployer {
            owners.extend(meta.owner.as_ref().map(|(kind, name)| (meta.namespace(), &**kind, &**name)));
        }
    }
    objects.retain(|object| {
        let has_made = |namespace| owners.contains(&(namespace, &*object.kind, &*object.meta.name));
        !(has_made(object.meta.namespace()) || (object.is_deployer && has_made(ANY_NAMESPACE)))
    });
    objects
}

fn unseen_pods(object: &Counted) -> Gap {
    let namespace = (!object.is_deployer).then(|| object.meta.namespace().into());
    let (kind, name) = (object.kind.clone(), object.meta.name.clone());
    Gap {
        span: object.meta.span,
        cause: if object.is_deployer {
            Cause::UnseenManifests { kind, name }
        } else {
            Cause::UnseenPods { kind, name }
        },
        bearing: Bearing::Pods,
        subject: Subject { namespace, workload: None },
    }
}

fn apply_fails(pod: &Pod) -> Gap {
    let meta = &pod.workload.meta;
    Gap {
        span: pod.apply_refusals.first().map_or(meta.span, |refusal| refusal.span),
        cause: Cause::ApplyFails { kind: pod.workload.kind_name.clone() },
        bearing: Bearing::Start,
        subject: Subject { namespace: Some(meta.namespace().into()), workload: Some((meta.span, meta.name.clone())) },
    }
}

/// A running cluster has pods of its own, if only those of kube-system. `kubectl describe node` lists them itself.
fn nodes_without_pods(inventory: &Inventory, pods: &[Pod]) -> Option<Gap> {
    let node = inventory.nodes.iter().find(|node| node.meta.live && node.meta.detail == Detail::Manifest)?;
    let is_running =
        |pod: &Pod| pod.glance.is_live && pod.glance.kind == WorkloadKind::Pod && pod.spec.node_name.is_some();
    if pods.iter().any(is_running) || pods.iter().all(|pod| pod.own_pods() == 0) {
        return None;
    }
    Some(Gap {
        span: node.meta.span,
        cause: Cause::NodesWithoutPods,
        bearing: Bearing::Room,
        subject: Subject::default(),
    })
}

fn daemon_set_without_nodes(pod: &Pod) -> Gap {
    Gap {
        span: pod.workload.meta.span,
        cause: Cause::DaemonSetWithoutNodes,
        bearing: Bearing::UncountedPods,
        subject: Subject { namespace: Some(pod.workload.namespace().into()), workload: None },
    }
}
