//! An object's `apiVersion`: its group, and whether Kubernetes serves the kind there.

use podcalc_yaml::{Diagnostic, Markup, code, markup, quoted};

use super::field::Field;

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// For a kind that has only the version `served`.
pub fn check(field: Field<'_>, kind: &str, served: &str) {
    let message = match field.text() {
        Some(typed) if typed == served => return,
        Some(typed) => no_such_version(kind, typed),
        None => markup!["This ", kind, " has no ", code("apiVersion"), "."],
    };
    report(field, message, served);
}

/// For any other kind, of which podcalc knows at most the versions that are gone.
pub fn check_is_not_removed(field: Field<'_>, kind: &str) {
    let Some(typed) = field.text() else { return };
    let served = match (typed, kind) {
        ("autoscaling/v2beta1" | "autoscaling/v2beta2", "HorizontalPodAutoscaler") => "autoscaling/v2",
        ("policy/v1beta1", "PodDisruptionBudget") => "policy/v1",
        ("storage.k8s.io/v1beta1", "StorageClass" | "CSIDriver" | "CSINode" | "CSIStorageCapacity") => {
            "storage.k8s.io/v1"
        }
        _ => return,
    };
    report(field, no_such_version(kind, typed), served);
}

fn no_such_version(kind: &str, typed: &str) -> Markup {
    markup!["Kubernetes has no ", kind, " in ", quoted(typed), "."]
}

fn report(field: Field<'_>, message: Markup, served: &str) {
    let hint = markup!["Write ", code(format!("apiVersion: {served}")), "."];
    field.report(Diagnostic::recovered(field.span(), message).hint(hint));
}
