//! # What it does
//! Finds a `ReadWriteOnce` claim that several replicas, or the surge pod of a rollout, could mount from different nodes.
//!
//! # Why it matters
//! Such a volume attaches to one node at a time, and the scheduler does not check that. A pod on a second node stays in
//! `ContainerCreating` with a `Multi-Attach error`. If it is a surge pod, the old pod waits for it, and the rollout
//! never ends.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: wiki}
//!  spec:
//! +  strategy:
//! +    type: Recreate
//!    selector: {matchLabels: {app: wiki}}
//!    template:
//!      metadata: {labels: {app: wiki}}
//!      spec:
//!        containers: [{name: app, image: app}]
//!        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
//!  ---
//!  apiVersion: v1
//!  kind: PersistentVolumeClaim
//!  metadata: {name: data}
//!  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
//! ```

use podcalc_yaml::{Step, Yaml, code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::matching::selector_matches;
use crate::model::{AccessModes, HOSTNAME_LABEL, Name, Storage, Strategy, WorkloadKind, listed_hosts};
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Fix, Rule};
use crate::scheduler::volumes::{PodClaim, Source};
use crate::workload::RolloutBounds;

pub const RULE: Rule = Rule {
    name: "multi-attach",
    why: || {
        markup![
            "A ",
            code("ReadWriteOnce"),
            " volume attaches to one node at a time. A pod on a second node never starts, and reports a ",
            code("Multi-Attach error"),
            "."
        ]
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    if pod.spec.placement.claims.is_empty() || stays_on_one_node(pod) {
        return;
    }
    let claims = facts.scheduler().next_claims(pod, None);
    let Some(claim) = claims.iter().find(|claim| attaches_to_one_node(claim, facts.inventory.storage())) else {
        return;
    };
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    let mounted = markup!["the ", code("ReadWriteOnce"), " claim ", quoted(&claim.name)];
    let autoscaled = pod.count.autoscaler.map_or(0, |index| facts.inventory.autoscalers[index].max_replicas.value);
    let is_on_every_node = pod.workload.kind == WorkloadKind::DaemonSet && !facts.has_any_node();
    if pod.count.desired > 1 || autoscaled > 1 || is_on_every_node {
        let message = markup!["The pods of ", name, " share ", mounted, ", so only those on one node can start."];
        let hint = markup![
            "Give each pod its own claim with a StatefulSet's ",
            code("volumeClaimTemplates"),
            ", or use a ",
            code("ReadWriteMany"),
            " volume."
        ];
        return findings.add(warning(claim.span, message).with_hint(hint));
    }
    // A DaemonSet's surge pod is on the node of the old one.
    let bounds = RolloutBounds::of(&pod.workload, pod.count.desired);
    let waits_for_surge = bounds.is_some_and(|bounds| bounds.extra_pods > 0 && bounds.max_unavailable == 0);
    if waits_for_surge && pod.workload.kind == WorkloadKind::Deployment {
        let message = markup![
            "A rollout of ",
            name,
            " hangs if its new pod gets another node, because the old pod still holds ",
            mounted,
            "."
        ];
        let hint =
            markup!["Set ", code("strategy.type"), " to ", code("Recreate"), ", so that the old pod stops first."];
        findings.add(warning(claim.span, message).with_hint(hint).with_fix(recreate(pod)));
    }
}

fn stays_on_one_node(pod: &Pod) -> bool {
    let placement = &pod.spec.placement;
    let has_one_host = placement.node_affinity.as_ref().is_some_and(|terms| match &terms.value[..] {
        [term] => listed_hosts(&term.expressions).is_some_and(|hosts| hosts.len() == 1),
        _ => false,
    });
    let follows_its_own = placement.affinity.required.iter().any(|term| {
        let selects_itself = term.selector.as_ref().is_some_and(|selector| selector_matches(selector, pod.labels()));
        &*term.topology_key == HOSTNAME_LABEL && selects_itself
    });
    pod.spec.node_name.is_some() || placement.node_selector.contains(HOSTNAME_LABEL) || has_one_host || follows_its_own
}

/// A local volume draws all its pods to its node, and one that is not attached, such as NFS, enforces no access mode.
fn attaches_to_one_node(claim: &PodClaim<'_>, storage: &Storage) -> bool {
    let modes = claim.pasted.map(|pasted| pasted.claim.terms.access_modes.value);
    if claim.is_own || modes != Some(AccessModes::READ_WRITE_ONCE) {
        return false;
    }
    let attaches = |driver: &Name| storage.drivers.get(driver).is_none_or(|driver| driver.attaches);
    match claim.source {
        Source::Volume(position) | Source::FirstMatch(position) => {
            let volume = &storage.volumes.all[position];
            let is_local = volume.hosts().is_some_and(|hosts| hosts.len() == 1);
            !is_local && !volume.access_modes.allow_many_nodes() && volume.driver.as_ref().is_some_and(attaches)
        }
        Source::Provisioned { class, .. } | Source::Delayed(class) => {
            !storage.makes_local_volumes(class) && class.provisioner.as_ref().is_some_and(attaches)
        }
        Source::Unknown(_) | Source::Blocked(_) => true,
    }
}

/// Only for a Deployment that has no `strategy` yet.
fn recreate(pod: &Pod) -> Option<Fix> {
    let Some(Strategy::RollingUpdate { site: Some((point, ["strategy", ..])), .. }) = pod.workload.strategy else {
        return None;
    };
    let entry = ("strategy".into(), Yaml::map([("type", Yaml::text("Recreate"))]));
    Some(Fix::new("Stop the old pod first", vec![Step::Insert(point, vec![entry])]))
}
