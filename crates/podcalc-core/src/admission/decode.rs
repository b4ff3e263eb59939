//! Fields that the chosen release does not know, or drops.

use podcalc_yaml::{Diagnostic, Span, code, markup};

use crate::model::Inventory;
use crate::release::Features;

/// Removes the workloads that this release cannot decode, and warns of fields that it drops.
pub fn decode(inventory: &mut Inventory, features: &Features) {
    if features.pod_level_resources {
        return;
    }
    for workload in &inventory.workloads {
        if let Some(pod_level) = &workload.spec.resources {
            inventory.diagnostics.push(unsupported_pod_level_resources(pod_level.span, features));
        }
    }
    if !features.pod_level_field_exists {
        inventory.retain_workloads(|_, workload| workload.spec.resources.is_none());
    }
}

fn unsupported_pod_level_resources(span: Span, features: &Features) -> Diagnostic {
    let release = features.release;
    let field = code("resources");
    let diagnostic = if features.pod_level_field_exists {
        Diagnostic::warning(
            span,
            markup!["Kubernetes ", release, " ignores pod-level ", field, ", and gives no warning."],
        )
    } else {
        Diagnostic::error(span, markup!["Kubernetes ", release, " has no pod-level ", field, "."])
    };
    diagnostic.hint(markup!["Choose Kubernetes 1.34 or later, or move ", field, " into a container."])
}
