//! Label selectors. Upstream: `k8s.io/apimachinery/pkg/labels/selector.go`.

use std::cmp::Ordering;

use crate::model::{LabelSelector, Labels, Name, Operator, Requirement};

#[doc(alias = "Selector.Matches")]
pub fn selector_matches(selector: &LabelSelector, labels: &Labels) -> bool {
    selector.0.iter().all(|requirement| requirement_matches(requirement, labels.get(&requirement.key)))
}

/// `value` is the value of the label that the requirement names, if the object has that label.
#[doc(alias = "Requirement.Matches")]
pub fn requirement_matches(requirement: &Requirement, value: Option<&Name>) -> bool {
    let Some(value) = value else {
        return matches!(requirement.operator, Operator::NotIn | Operator::DoesNotExist);
    };
    match requirement.operator {
        Operator::In => requirement.values.contains(value),
        Operator::NotIn => !requirement.values.contains(value),
        Operator::Exists => true,
        Operator::DoesNotExist => false,
        Operator::Gt => compare_integers(value, &requirement.values) == Some(Ordering::Greater),
        Operator::Lt => compare_integers(value, &requirement.values) == Some(Ordering::Less),
    }
}

/// `None` unless there is exactly one bound, and both it and the value are integers.
fn compare_integers(value: &str, bounds: &[Name]) -> Option<Ordering> {
    let [bound] = bounds else { return None };
    let value: i64 = value.parse().ok()?;
    let bound: i64 = bound.parse().ok()?;
    Some(value.cmp(&bound))
}
