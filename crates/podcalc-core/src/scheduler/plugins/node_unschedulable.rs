//! NodeUnschedulable: a cordoned node takes only pods that tolerate the cordon's taint.
//!
//! Upstream: `pkg/scheduler/framework/plugins/nodeunschedulable/node_unschedulable.go`.

use podcalc_yaml::Span;

use crate::matching::tolerations_tolerate_taint;
use crate::model::{Effect, Taint};
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("NodeUnschedulable").pre_filter(pre_filter);

struct NodeUnschedulable;

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    if !handle.scheduler.topologies.is_any_tainted_or_cordoned(handle.scheduler.nodes) {
        return None;
    }
    let cordon = Taint {
        key: "node.kubernetes.io/unschedulable".into(),
        value: "".into(),
        effect: Effect::NoSchedule,
        span: Span::default(),
    };
    if tolerations_tolerate_taint(&handle.pod.spec.tolerations, &cordon) {
        return None;
    }
    Some(Box::new(NodeUnschedulable))
}

impl Plugin for NodeUnschedulable {
    fn filter<'r>(&'r self, NodeRef { node, .. }: NodeRef<'r>, status: &mut Status<'r>) {
        if node.is_tainted_or_cordoned
            && let Some(span) = node.object.unschedulable
        {
            status.reject(Cordoned(span));
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }

    fn sign_pod(&self, _: &mut PodSignature) -> bool {
        true
    }
}

struct Cordoned(Span);

impl Reason for Cordoned {
    fn message(&self, _: &Features) -> String {
        "node(s) were unschedulable".into()
    }

    fn explain(&self, _: ExplainContext<'_>) -> ReasonExplanation {
        let remedy = Remedy::Restore("uncordon it".into());
        ReasonExplanation {
            text: "The node is cordoned, so it accepts no new pods.".into(),
            spans: vec![self.0],
            remedy,
        }
    }

    fn is_permanent(&self) -> bool {
        false
    }

    fn is_temporary(&self) -> bool {
        true
    }
}
