//! A node's taints, and a pod's tolerations of them.

use podcalc_yaml::Span;

use super::Name;
use super::field::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

#[derive(Clone, Debug)]
pub struct Taint {
    pub key: Name,
    pub value: Name,
    pub effect: Effect,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Toleration {
    /// Empty for every key.
    pub key: Name,
    /// `None` for the operator `Exists`.
    pub value: Option<Name>,
    /// `None` for every effect.
    pub effect: Option<Effect>,
    /// It has `tolerationSeconds`, after which a `NoExecute` taint evicts the pod all the same.
    pub is_temporary: bool,
}

impl Effect {
    fn read(field: Field<'_>) -> Option<Self> {
        field.choice(&[
            ("NoSchedule", Self::NoSchedule),
            ("PreferNoSchedule", Self::PreferNoSchedule),
            ("NoExecute", Self::NoExecute),
        ])
    }
}

impl Taint {
    pub(super) fn read(field: Field<'_>) -> Self {
        Self {
            key: field.get("key").name_or_empty(),
            value: field.get("value").name_or_empty(),
            effect: Effect::read(field.get("effect")).unwrap_or(Effect::NoSchedule),
            span: field.key_span,
        }
    }
}

impl Toleration {
    /// The toleration of a node condition's taint, whatever its value.
    pub fn of_condition(condition: &str, effect: Effect) -> Self {
        Self {
            key: format!("node.kubernetes.io/{condition}").into(),
            value: None,
            effect: Some(effect),
            is_temporary: false,
        }
    }

    pub(super) fn read_all(tolerations: Field<'_>) -> Vec<Self> {
        tolerations.items().map(Self::read).collect()
    }

    fn read(field: Field<'_>) -> Self {
        let is_exists = field.get("operator").choice(&[("Equal", false), ("Exists", true)]).unwrap_or(false);
        Self {
            key: field.get("key").name_or_empty(),
            value: if is_exists { None } else { Some(field.get("value").name_or_empty()) },
            effect: Effect::read(field.get("effect")),
            is_temporary: field.get("tolerationSeconds").is_set(),
        }
    }
}
