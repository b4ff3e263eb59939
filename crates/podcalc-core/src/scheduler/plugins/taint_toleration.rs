//! TaintToleration: a pod must tolerate a node's `NoSchedule` and `NoExecute` taints, and prefers nodes that have few
//! `PreferNoSchedule` taints that it does not tolerate.
//!
//! score = 100 - 100 × the node's count of those ÷ the highest count of any feasible node
//!
//! Upstream: `pkg/scheduler/framework/plugins/tainttoleration/taint_toleration.go`.

use podcalc_yaml::{Markup, markup, quoted};

use crate::matching::{tolerations_tolerate_taint, untolerated_taints};
use crate::model::{Effect, Taint, Toleration};
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("TaintToleration").pre_filter(pre_filter).score_weight(3);

/// The taints that mark a state which passes, each with what ends it. A pod that tolerated one would go to a node that
/// cannot run it, or that someone is emptying.
const TEMPORARY_TAINTS: [(&str, &str); 13] = [
    ("node.kubernetes.io/unschedulable", "uncordon it"),
    ("node.kubernetes.io/not-ready", WAIT_UNTIL_READY),
    ("node.kubernetes.io/unreachable", BRING_BACK),
    ("node.kubernetes.io/out-of-service", BRING_BACK),
    ("node.kubernetes.io/network-unavailable", WAIT_FOR_NETWORK),
    ("node.kubernetes.io/memory-pressure", "wait until its memory pressure ends"),
    ("node.kubernetes.io/disk-pressure", "free some of its disk space"),
    ("node.kubernetes.io/pid-pressure", "wait until it runs fewer processes"),
    ("node.cloudprovider.kubernetes.io/uninitialized", WAIT_UNTIL_READY),
    ("node.cloudprovider.kubernetes.io/shutdown", BRING_BACK),
    ("node.cilium.io/agent-not-ready", WAIT_FOR_NETWORK),
    ("ToBeDeletedByClusterAutoscaler", WAIT_FOR_REPLACEMENT),
    ("karpenter.sh/disrupted", WAIT_FOR_REPLACEMENT),
];
const WAIT_UNTIL_READY: &str = "wait until it is ready";
const BRING_BACK: &str = "bring it back online";
const WAIT_FOR_NETWORK: &str = "wait until its network is set up";
const WAIT_FOR_REPLACEMENT: &str = "wait until the autoscaler has replaced it";

/// These keep a node for the cluster's own pods.
const SYSTEM_TAINTS: [&str; 3] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master", "CriticalAddonsOnly"];

struct TaintToleration<'a> {
    tolerations: &'a [Toleration],
    is_any_node_tainted: bool,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    Some(Box::new(TaintToleration {
        tolerations: &handle.pod.spec.tolerations,
        is_any_node_tainted: handle.scheduler.topologies.is_any_tainted_or_cordoned(handle.scheduler.nodes),
    }))
}

impl Plugin for TaintToleration<'_> {
    fn skips_filter(&self) -> bool {
        !self.is_any_node_tainted
    }

    fn filter<'r>(&'r self, NodeRef { node, .. }: NodeRef<'r>, status: &mut Status<'r>) {
        if !node.is_tainted_or_cordoned {
            return;
        }
        for taint in untolerated_taints(self.tolerations, &node.object) {
            status.reject(UntoleratedTaint(taint));
        }
    }

    fn score(&self, NodeRef { node, .. }: NodeRef<'_>) -> i64 {
        if !node.is_tainted_or_cordoned {
            return 0;
        }
        count_intolerable_taints_prefer_no_schedule(&node.object.taints, self.tolerations)
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        default_normalize_score(scores);
        for scored in scores {
            scored.score = MAX_NODE_SCORE - scored.score;
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::ScoresBySignature
    }

    fn node_signature(&self, node: NodeRef<'_>, signature: &mut NodeSignature) {
        if self.is_any_node_tainted {
            signature.push(self.score(node));
        }
    }

    fn sign_pod(&self, signature: &mut PodSignature) -> bool {
        for Toleration { key, value, effect, is_temporary: _ } in self.tolerations {
            signature.add(key);
            signature.add(value);
            signature.add(effect.map(|effect| effect as u8));
        }
        true
    }
}

#[doc(alias = "countIntolerableTaintsPreferNoSchedule")]
fn count_intolerable_taints_prefer_no_schedule(taints: &[Taint], tolerations: &[Toleration]) -> i64 {
    let soft_taints = taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
    soft_taints.filter(|taint| !tolerations_tolerate_taint(tolerations, taint)).count() as i64
}

struct UntoleratedTaint<'a>(&'a Taint);

impl UntoleratedTaint<'_> {
    /// `None` for a taint that is there to stay.
    fn what_ends_it(&self) -> Option<&'static str> {
        TEMPORARY_TAINTS.iter().find(|(key, _)| *key == &*self.0.key).map(|(_, step)| *step)
    }

    fn remedy(&self, ExplainContext { pod, node, .. }: ExplainContext<'_>, taint: &Markup) -> Remedy {
        if let Some(step) = self.what_ends_it() {
            return Remedy::Restore(step.into());
        }
        let key = &*self.0.key;
        let need = markup!["no taint ", taint];
        // A taint that is named after a device keeps the node for the pods that use it.
        let is_for_a_device = node.resources.contains(key) && !pod.requests.contains(key);
        if is_for_a_device || SYSTEM_TAINTS.contains(&key) {
            return Remedy::NodeWith(need);
        }
        Remedy::Relax { relaxation: Relaxation::Tolerate(self.0.clone()), or_node_with: need }
    }
}

impl Reason for UntoleratedTaint<'_> {
    fn message(&self, features: &Features) -> String {
        if features.taint_reason_names_it {
            return format!("node(s) had untolerated taint {{{}: {}}}", self.0.key, self.0.value);
        }
        "node(s) had untolerated taint(s)".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let Taint { key, value, effect, span } = self.0;
        let equals = if value.is_empty() { "" } else { "=" };
        let taint = quoted(&format!("{key}{equals}{value}:{effect:?}"));
        ReasonExplanation {
            text: markup!["The pod does not tolerate the node's taint ", taint, "."],
            spans: vec![*span, context.pod.spec.span],
            remedy: self.remedy(context, &taint),
        }
    }

    fn is_permanent(&self) -> bool {
        !self.is_temporary()
    }

    fn is_temporary(&self) -> bool {
        self.what_ends_it().is_some()
    }
}
