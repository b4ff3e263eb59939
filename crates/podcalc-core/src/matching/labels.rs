//! Label selectors.

use crate::model::{LabelSelector, Labels, Name, Operator, Requirement};

pub fn selects(selector: &LabelSelector, labels: &Labels) -> bool {
    selector.0.iter().all(|requirement| holds(requirement, labels.get(&requirement.key)))
}

/// `value` is that of the label that the requirement names.
pub fn holds(requirement: &Requirement, value: Option<&Name>) -> bool {
    let is_listed = || value.is_some_and(|value| requirement.values.contains(value));
    let compared = || match &requirement.values[..] {
        [bound] => Some(value?.parse::<i64>().ok()?.cmp(&bound.parse().ok()?)),
        _ => None,
    };
    match requirement.operator {
        Operator::In => is_listed(),
        Operator::NotIn => !is_listed(),
        Operator::Exists => value.is_some(),
        Operator::DoesNotExist => value.is_none(),
        Operator::Gt => compared().is_some_and(|order| order.is_gt()),
        Operator::Lt => compared().is_some_and(|order| order.is_lt()),
    }
}
