//! What a pod says about where it may run, and what a node says about who may run there.

use super::field::Field;
use super::{ByName, Name, Spanned};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub node_selector: ByName<Spanned<Name>>,
    /// Required node affinity: a node must match one of the terms.
    pub node_affinity: Option<Spanned<Vec<NodeSelectorTerm>>>,
    pub tolerations: Vec<Toleration>,
    pub host_network: bool,
    /// Constraints that podcalc does not evaluate, by the name that a user knows them by.
    pub unchecked: Vec<Spanned<&'static str>>,
}

#[derive(Clone, Debug)]
pub struct NodeSelectorTerm {
    pub expressions: Vec<Requirement>,
    pub fields: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub key: Name,
    pub operator: Operator,
    pub values: Vec<Name>,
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

#[derive(Clone, Debug)]
pub struct Toleration {
    /// Empty for every key.
    pub key: Name,
    /// `None` for the operator `Exists`.
    pub value: Option<Name>,
    /// `None` for every effect.
    pub effect: Option<Effect>,
}

impl Placement {
    pub(super) fn read(spec: Field<'_>) -> Self {
        let affinity = spec.get("affinity");
        let required = affinity.at("nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution");
        let terms = || required.get("nodeSelectorTerms").items().map(NodeSelectorTerm::read).collect();
        Self {
            node_selector: read_node_selector(spec.get("nodeSelector")),
            node_affinity: required.is_set().then(|| required.spanned(terms())),
            tolerations: spec.get("tolerations").items().map(Toleration::read).collect(),
            host_network: spec.get("hostNetwork").boolean().unwrap_or(false),
            unchecked: unchecked(spec),
        }
    }
}

fn unchecked(spec: Field<'_>) -> Vec<Spanned<&'static str>> {
    let is_claim =
        |volume: &Field<'_>| volume.get("persistentVolumeClaim").is_set() || volume.get("ephemeral").is_set();
    let on_host_network = spec.get("hostNetwork").boolean() == Some(true);
    let mut ports = spec.get("containers").items().flat_map(|container| container.get("ports").items());
    let found = [
        ("pod affinity", spec.at("affinity.podAffinity").if_set()),
        ("pod anti-affinity", spec.at("affinity.podAntiAffinity").if_set()),
        ("topology spread", spec.get("topologySpreadConstraints").items().next()),
        ("host ports", ports.find(|port| on_host_network || port.get("hostPort").is_set())),
        ("volume claims", spec.get("volumes").items().find(is_claim)),
        ("resource claims (DRA)", spec.get("resourceClaims").items().next()),
        ("scheduling gates", spec.get("schedulingGates").items().next()),
        (
            "a scheduler of its own",
            spec.get("schedulerName")
                .if_set()
                .filter(|name| name.name().is_some_and(|name| &*name != "default-scheduler")),
        ),
    ];
    found.into_iter().filter_map(|(name, field)| Some(field?.spanned(name))).collect()
}

pub(super) fn read_node_selector(field: Field<'_>) -> ByName<Spanned<Name>> {
    field.entries().map(|entry| (entry.key.into(), entry.spanned(entry.name().unwrap_or_default()))).collect()
}

impl NodeSelectorTerm {
    fn read(term: Field<'_>) -> Self {
        let requirements = |key| term.get(key).items().map(Requirement::read).collect();
        Self { expressions: requirements("matchExpressions"), fields: requirements("matchFields") }
    }
}

impl Requirement {
    pub(super) fn read(field: Field<'_>) -> Self {
        use Operator::*;
        let operators =
            [("In", In), ("NotIn", NotIn), ("Exists", Exists), ("DoesNotExist", DoesNotExist), ("Gt", Gt), ("Lt", Lt)];
        Self {
            key: field.get("key").name().unwrap_or_default(),
            operator: field.get("operator").choice(&operators).unwrap_or(In),
            values: field.get("values").names(),
        }
    }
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
            key: field.get("key").name().unwrap_or_default(),
            value: field.get("value").name().unwrap_or_default(),
            effect: Effect::read(field.get("effect")).unwrap_or(Effect::NoSchedule),
            span: field.key_span,
        }
    }
}

impl Toleration {
    pub(super) fn read(field: Field<'_>) -> Self {
        let any_value = field.get("operator").choice(&[("Equal", false), ("Exists", true)]).unwrap_or(false);
        Self {
            key: field.get("key").name().unwrap_or_default(),
            value: (!any_value).then(|| field.get("value").name().unwrap_or_default()),
            effect: Effect::read(field.get("effect")),
        }
    }
}
