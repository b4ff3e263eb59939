//! What a pod says about where it may run, and what a node says about who may run there.

use podcalc_yaml::Span;

use super::field::Field;
use super::{ByName, Labels, Name, PodAffinity, Requirement, Role, Spanned, SpreadConstraint};

pub const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";
pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub node_selector: ByName<Spanned<Name>>,
    /// Required node affinity: a node must match one of the terms.
    pub node_affinity: Option<Spanned<Vec<NodeSelectorTerm>>>,
    /// Each with its weight.
    pub preferred_nodes: Vec<(i64, NodeSelectorTerm)>,
    pub affinity: PodAffinity,
    pub anti_affinity: PodAffinity,
    pub spread: Vec<SpreadConstraint>,
    pub tolerations: Vec<Toleration>,
    pub host_network: bool,
    pub host_ports: Vec<HostPort>,
    /// The image of each container, and of each image volume.
    pub images: Vec<Name>,
    pub volume_images: Vec<Name>,
    /// Constraints that podcalc does not evaluate, by the name that a user knows them by.
    pub unchecked: Vec<Spanned<&'static str>>,
}

#[derive(Clone, Debug)]
pub struct NodeSelectorTerm {
    pub expressions: Vec<Requirement>,
    pub fields: Vec<Requirement>,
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

#[derive(Clone, Debug, PartialEq)]
pub struct Toleration {
    /// Empty for every key.
    pub key: Name,
    /// `None` for the operator `Exists`.
    pub value: Option<Name>,
    /// `None` for every effect.
    pub effect: Option<Effect>,
}

impl Placement {
    pub fn pod_affinity_terms(&self) -> impl Iterator<Item = &super::PodAffinityTerm> {
        self.affinity.terms().chain(self.anti_affinity.terms())
    }

    pub(super) fn read(spec: Field<'_>, labels: &Labels) -> Self {
        let host_network = spec.get("hostNetwork").boolean().unwrap_or(false);
        let containers = || {
            let starters =
                spec.get("initContainers").items().map(|container| (container, Role::of_init_container(container)));
            starters.chain(spec.get("containers").items().map(|container| (container, Role::App)))
        };
        let affinity = spec.get("affinity");
        let required = affinity.at("nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution");
        let terms = || required.get("nodeSelectorTerms").items().map(NodeSelectorTerm::read).collect();
        let preferred = affinity.at("nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution").items();
        Self {
            node_selector: read_node_selector(spec.get("nodeSelector")),
            node_affinity: required.is_set().then(|| required.spanned(terms())),
            preferred_nodes: preferred
                .map(|item| {
                    (item.get("weight").integer().unwrap_or(0).into(), NodeSelectorTerm::read(item.get("preference")))
                })
                .collect(),
            affinity: PodAffinity::read(affinity.get("podAffinity"), labels),
            anti_affinity: PodAffinity::read(affinity.get("podAntiAffinity"), labels),
            spread: spec
                .get("topologySpreadConstraints")
                .items()
                .map(|item| SpreadConstraint::read(item, labels))
                .collect(),
            tolerations: spec.get("tolerations").items().map(Toleration::read).collect(),
            host_network,
            host_ports: containers()
                .flat_map(|(container, role)| {
                    container.get("ports").items().filter_map(move |port| HostPort::read(port, role, host_network))
                })
                .collect(),
            images: containers().filter_map(|(container, _)| container.get("image").name()).collect(),
            volume_images: spec
                .get("volumes")
                .items()
                .filter_map(|volume| volume.at("image.reference").name())
                .collect(),
            unchecked: unchecked(spec),
        }
    }
}

fn unchecked(spec: Field<'_>) -> Vec<Spanned<&'static str>> {
    let is_claim =
        |volume: &Field<'_>| volume.get("persistentVolumeClaim").is_set() || volume.get("ephemeral").is_set();
    let found = [
        ("volume claims", spec.get("volumes").items().find(is_claim)),
        ("resource claims (DRA)", spec.get("resourceClaims").items().next()),
        ("scheduling gates", spec.get("schedulingGates").items().next()),
    ];
    found.into_iter().filter_map(|(name, field)| Some(field?.spanned(name))).collect()
}

pub(super) fn read_node_selector(field: Field<'_>) -> ByName<Spanned<Name>> {
    field.entries().map(|entry| (entry.key.into(), entry.spanned(entry.name().unwrap_or_default()))).collect()
}

#[derive(Clone, Debug)]
pub struct HostPort {
    pub address: Option<Name>,
    pub protocol: Name,
    pub port: u32,
    /// That of its container.
    pub role: Role,
    pub span: Span,
}

impl HostPort {
    /// On the host's network, a container's port is the host's.
    fn read(field: Field<'_>, role: Role, host_network: bool) -> Option<Self> {
        let keys: &[&str] = if host_network { &["hostPort", "containerPort"] } else { &["hostPort"] };
        let (port, span) = keys
            .iter()
            .map(|key| field.get(key))
            .find_map(|port| Some((port.count().filter(|port| *port > 0)?, port.span())))?;
        Some(Self {
            address: field.get("hostIP").name(),
            protocol: field.get("protocol").name().unwrap_or_else(|| "TCP".into()),
            port,
            role,
            span,
        })
    }
}

impl NodeSelectorTerm {
    fn read(term: Field<'_>) -> Self {
        let requirements = |key| term.get(key).items().map(Requirement::read).collect();
        Self { expressions: requirements("matchExpressions"), fields: requirements("matchFields") }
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
    /// One that tolerates a node condition's taint, whatever its value.
    pub fn of_condition(condition: &str, effect: Effect) -> Self {
        Self { key: format!("node.kubernetes.io/{condition}").into(), value: None, effect: Some(effect) }
    }

    pub(super) fn read(field: Field<'_>) -> Self {
        let any_value = field.get("operator").choice(&[("Equal", false), ("Exists", true)]).unwrap_or(false);
        Self {
            key: field.get("key").name().unwrap_or_default(),
            value: (!any_value).then(|| field.get("value").name().unwrap_or_default()),
            effect: Effect::read(field.get("effect")),
        }
    }
}
