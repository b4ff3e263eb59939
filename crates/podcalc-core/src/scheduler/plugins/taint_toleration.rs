//! TaintToleration: a pod must tolerate a node's `NoSchedule` and `NoExecute` taints, and prefers nodes that have few
//! `PreferNoSchedule` taints that it does not tolerate.
//!
//! score = 100 - 100 × the node's count of those ÷ the highest count of any feasible node
//!
//! Upstream: `pkg/scheduler/framework/plugins/tainttoleration/taint_toleration.go`.

use podcalc_yaml::{markup, quoted};

use crate::matching::{tolerations_tolerate_taint, untolerated_taints};
use crate::model::{Effect, Taint, Toleration};
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("TaintToleration").pre_filter(pre_filter).score_weight(3);

struct TaintToleration<'a> {
    tolerations: &'a [Toleration],
    is_any_node_tainted: bool,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    Some(Box::new(TaintToleration {
        tolerations: &handle.pod.spec.placement.tolerations,
        is_any_node_tainted: handle.scheduler.nodes.iter().any(|node| node.is_tainted),
    }))
}

impl Plugin for TaintToleration<'_> {
    fn skips_filter(&self) -> bool {
        !self.is_any_node_tainted
    }

    fn filter<'r>(&'r self, NodeRef { node, .. }: NodeRef<'r>, status: &mut Status<'r>) {
        if !node.is_tainted {
            return;
        }
        for taint in untolerated_taints(self.tolerations, &node.object) {
            status.reject(UntoleratedTaint(taint));
        }
    }

    fn score(&self, NodeRef { node, .. }: NodeRef<'_>) -> i64 {
        if !node.is_tainted {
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
        signature.push(self.score(node));
    }

    fn sign_pod(&self) -> Option<PodSignature> {
        let mut signature = PodSignature::default();
        for Toleration { key, value, effect } in self.tolerations {
            signature.add(key);
            signature.add(value);
            signature.add(effect.map(|effect| effect as u8));
        }
        Some(signature)
    }
}

#[doc(alias = "countIntolerableTaintsPreferNoSchedule")]
fn count_intolerable_taints_prefer_no_schedule(taints: &[Taint], tolerations: &[Toleration]) -> i64 {
    let soft_taints = taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
    soft_taints.filter(|taint| !tolerations_tolerate_taint(tolerations, taint)).count() as i64
}

struct UntoleratedTaint<'a>(&'a Taint);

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
            text: markup!["The pod does not tolerate its taint ", taint, "."],
            spans: vec![*span, context.pod.spec.span],
            remedy: markup!["tolerate ", taint],
        }
    }

    fn is_permanent(&self) -> bool {
        true
    }
}
