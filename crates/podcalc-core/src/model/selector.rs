//! Selectors over labels.

use podcalc_yaml::Span;

use super::field::Field;
use super::{Labels, Name};

/// All of its requirements must hold, so an empty one matches everything.
#[derive(Clone, Debug, Default)]
pub struct LabelSelector(pub Vec<Requirement>);

#[derive(Clone, Debug)]
pub struct Requirement {
    pub key: Name,
    pub operator: Operator,
    pub values: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl LabelSelector {
    pub(super) fn read(field: Field<'_>) -> Option<Self> {
        let mut selector = Self::read_labels(field.if_set()?.get("matchLabels"));
        selector.0.extend(field.get("matchExpressions").items().map(Requirement::read));
        Some(selector)
    }

    /// A plain map of labels, as a Service has.
    pub(super) fn read_labels(field: Field<'_>) -> Self {
        let equals = |entry: Field<'_>| Requirement {
            key: entry.key.into(),
            operator: Operator::In,
            values: vec![entry.name().unwrap_or_default()],
            span: entry.key_span,
        };
        Self(field.entries().map(equals).collect())
    }

    /// Adds the pod's own values of the keys that `keys` lists, as `matchLabelKeys` does.
    pub(super) fn narrow(&mut self, keys: Field<'_>, operator: Operator, labels: &Labels) {
        let requirement = |key: Name| {
            Some(Requirement { values: vec![labels.get(&key)?.clone()], key, operator, span: keys.key_span })
        };
        self.0.extend(keys.names().into_iter().filter_map(requirement));
    }
}

impl Requirement {
    pub(super) fn read(field: Field<'_>) -> Self {
        Self::read_keyed(field, "key")
    }

    pub(super) fn read_keyed(field: Field<'_>, key: &'static str) -> Self {
        use Operator::*;
        let operators =
            [("In", In), ("NotIn", NotIn), ("Exists", Exists), ("DoesNotExist", DoesNotExist), ("Gt", Gt), ("Lt", Lt)];
        Self {
            key: field.get(key).name().unwrap_or_default(),
            operator: field.get("operator").choice(&operators).unwrap_or(In),
            values: field.get("values").names(),
            span: field.key_span,
        }
    }
}
