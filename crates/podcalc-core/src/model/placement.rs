//! What a pod says about where it may run.

use podcalc_yaml::Span;

use super::field::Field;
use super::invalid_placement::{self, InvalidField};
use super::{
    ByName, ClaimMount, ContainerList, Labels, Name, Operator, PodAffinity, PodAffinityTerm, Requirement, Role,
    Spanned, SpreadConstraint,
};

pub const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";
pub const INSTANCE_TYPE_LABEL: &str = "node.kubernetes.io/instance-type";
pub const OS_LABEL: &str = "kubernetes.io/os";
pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub node_selector: ByName<Spanned<Name>>,
    /// Required node affinity: a node must match one of the terms.
    pub node_affinity: Option<Spanned<Vec<NodeSelectorTerm>>>,
    /// Preferred node affinity: each term with its weight.
    pub preferred_nodes: Vec<(i64, NodeSelectorTerm)>,
    pub affinity: PodAffinity,
    pub anti_affinity: PodAffinity,
    pub spread: Vec<SpreadConstraint>,
    pub host_network: bool,
    pub host_ports: Vec<HostPort>,
    /// The image of each container.
    pub images: Vec<Name>,
    /// The image of each image volume.
    pub volume_images: Vec<Name>,
    pub claims: Vec<ClaimMount>,
    /// Constraints that podcalc does not evaluate, by the name that a user knows them by.
    pub unchecked: Vec<Spanned<&'static str>>,
    pub invalid: Vec<InvalidField>,
}

#[derive(Clone, Debug)]
pub struct NodeSelectorTerm {
    pub expressions: Vec<Requirement>,
    pub fields: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct HostPort {
    pub address: Option<Name>,
    pub protocol: Name,
    pub port: u32,
    /// The role of its container.
    pub role: Role,
    pub span: Span,
}

impl Placement {
    pub fn pod_affinity_terms(&self) -> impl Iterator<Item = &PodAffinityTerm> {
        self.affinity.terms().chain(self.anti_affinity.terms())
    }

    /// Whether the pod may be kept from a node by where other pods are.
    pub fn has_required_terms(&self) -> bool {
        self.required_revision_labels().next().is_some()
    }

    /// Whether those rules all look only at pods of the same revision.
    pub fn are_required_terms_by_revision(&self) -> bool {
        self.required_revision_labels().all(|label| label.is_some())
    }

    fn required_revision_labels(&self) -> impl Iterator<Item = Option<&'static str>> {
        let terms = self.affinity.required.iter().chain(&self.anti_affinity.required);
        let constraints = self.spread.iter().filter(|constraint| constraint.is_hard);
        terms.map(|term| term.revision_label).chain(constraints.map(|constraint| constraint.revision_label))
    }

    /// Does what `matchLabelKeys` does once the controller has labelled the pod with its revision.
    pub(super) fn select_revision(&mut self, revision: &Name) {
        let requirement = |label: &str, span| Requirement {
            key: label.into(),
            operator: Operator::In,
            values: vec![revision.clone()],
            span,
        };
        for term in self.affinity.required.iter_mut().chain(&mut self.anti_affinity.required) {
            term.label_keys.0.extend(term.revision_label.map(|label| requirement(label, term.span)));
        }
        for constraint in &mut self.spread {
            if let (Some(selector), Some(label)) = (&mut constraint.selector, constraint.revision_label) {
                selector.0.push(requirement(label, constraint.span));
            }
        }
    }

    pub(super) fn read(spec: Field<'_>, labels: &Labels) -> Self {
        let affinity = spec.get("affinity");
        let node_affinity = affinity.get("nodeAffinity");
        let volumes = spec.get("volumes");
        let mut placement = Self {
            node_selector: read_node_selector(spec.get("nodeSelector")),
            node_affinity: read_required_nodes(node_affinity),
            preferred_nodes: read_preferred_nodes(node_affinity),
            affinity: PodAffinity::read(affinity.get("podAffinity"), labels),
            anti_affinity: PodAffinity::read(affinity.get("podAntiAffinity"), labels),
            spread: SpreadConstraint::read_all(spec.get("topologySpreadConstraints"), labels),
            host_network: spec.get("hostNetwork").is_true(),
            host_ports: Vec::new(),
            images: Vec::new(),
            volume_images: volumes.items().filter_map(|volume| volume.at("image.reference").name()).collect(),
            claims: volumes.items().filter_map(ClaimMount::read).collect(),
            unchecked: find_unchecked_constraints(spec),
            invalid: invalid_placement::find(spec),
        };
        for list in ContainerList::IN_START_ORDER {
            for container in spec.get(list.key()).items() {
                placement.add_container(container, list.role_of(container));
            }
        }
        placement.images.shrink_to_fit();
        placement.spread.shrink_to_fit();
        placement
    }

    fn add_container(&mut self, container: Field<'_>, role: Role) {
        self.images.extend(container.get("image").name());
        for port in container.get("ports").items() {
            self.host_ports.extend(HostPort::read(port, role, self.host_network));
        }
    }
}

pub(super) fn read_node_selector(field: Field<'_>) -> ByName<Spanned<Name>> {
    field.entries().map(|entry| (entry.key.into(), entry.spanned(entry.name_or_empty()))).collect()
}

pub(super) fn read_required_nodes(node_affinity: Field<'_>) -> Option<Spanned<Vec<NodeSelectorTerm>>> {
    let required = node_affinity.get("requiredDuringSchedulingIgnoredDuringExecution").if_set()?;
    let terms = required.get("nodeSelectorTerms").items().map(NodeSelectorTerm::read).collect();
    Some(required.spanned(terms))
}

fn read_preferred_nodes(node_affinity: Field<'_>) -> Vec<(i64, NodeSelectorTerm)> {
    let mut terms = Vec::new();
    for item in node_affinity.get("preferredDuringSchedulingIgnoredDuringExecution").items() {
        let weight = item.get("weight").integer().unwrap_or(0);
        terms.push((weight.into(), NodeSelectorTerm::read(item.get("preference"))));
    }
    terms
}

/// Each stands at its first use in the pod.
fn find_unchecked_constraints(spec: Field<'_>) -> Vec<Spanned<&'static str>> {
    let mut unchecked = Vec::new();
    if let Some(volume) = spec.get("volumes").items().find(|volume| is_inline_disk(*volume)) {
        unchecked.push(volume.spanned("disks that are mounted without a claim"));
    }
    if let Some(gate) = spec.get("schedulingGates").items().next() {
        unchecked.push(gate.spanned("scheduling gates"));
    }
    unchecked
}

fn is_inline_disk(volume: Field<'_>) -> bool {
    ["awsElasticBlockStore", "gcePersistentDisk", "iscsi", "rbd"].iter().any(|source| volume.get(source).is_set())
}

impl HostPort {
    fn read(field: Field<'_>, role: Role, host_network: bool) -> Option<Self> {
        let port = default_host_network_ports(field, host_network)?;
        Some(Self {
            address: field.get("hostIP").name(),
            protocol: field.get("protocol").name().unwrap_or_else(|| "TCP".into()),
            port: port.value,
            role,
            span: port.span,
        })
    }
}

/// The `hostPort`, which on the host's network defaults to the `containerPort`.
///
/// Upstream: `pkg/apis/core/v1/defaults.go`.
#[doc(alias = "defaultHostNetworkPorts")]
fn default_host_network_ports(port: Field<'_>, host_network: bool) -> Option<Spanned<u32>> {
    match port_number(port.get("hostPort")) {
        None if host_network => port_number(port.get("containerPort")),
        host_port => host_port,
    }
}

/// Port 0 is no port.
fn port_number(field: Field<'_>) -> Option<Spanned<u32>> {
    let number = field.count()?;
    if number > 0 { Some(field.spanned(number)) } else { None }
}

impl NodeSelectorTerm {
    pub(super) fn read(term: Field<'_>) -> Self {
        Self {
            expressions: Requirement::read_all(term.get("matchExpressions")),
            fields: Requirement::read_all(term.get("matchFields")),
        }
    }
}
