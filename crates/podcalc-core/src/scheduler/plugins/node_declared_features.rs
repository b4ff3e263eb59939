//! NodeDeclaredFeatures: a node must declare each kubelet feature that the pod needs.
//!
//! The one feature that podcalc knows is the one behind a container's `RestartAllContainers` rule.
//! Upstream: `pkg/scheduler/framework/plugins/nodedeclaredfeatures/nodedeclaredfeatures.go`.

use podcalc_yaml::{Span, code, markup};

use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("NodeDeclaredFeatures").pre_filter(pre_filter);

struct NodeDeclaredFeatures {
    restart_rule: Span,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    if !handle.scheduler.features.node_declared_features {
        return None;
    }
    let restart_rule = handle.pod.spec.restarts_all_containers?;
    Some(Box::new(NodeDeclaredFeatures { restart_rule }))
}

impl Plugin for NodeDeclaredFeatures {
    fn filter<'r>(&'r self, NodeRef { node, .. }: NodeRef<'r>, status: &mut Status<'r>) {
        if !node.object.restarts_all_containers {
            status.reject(MissingFeature { restart_rule: self.restart_rule });
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }
}

struct MissingFeature {
    restart_rule: Span,
}

impl Reason for MissingFeature {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't match Pod's required features".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let rule = code("RestartAllContainers");
        ReasonExplanation {
            text: markup!["The node does not declare the feature that ", rule, " needs."],
            spans: vec![self.restart_rule, context.node.object.meta.span],
            remedy: Remedy::NodeWith(markup!["a kubelet that supports ", rule]),
        }
    }

    fn is_permanent(&self) -> bool {
        true
    }
}
