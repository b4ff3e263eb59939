//! A pod's spec.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Markup, Span, code, markup, quoted};

use super::container::refuse_stray_amounts;
use super::field::{Field, did_you_mean};
use super::insertion_point::insertion_point;
use super::memory_volume::is_in_memory;
use super::resources::read_list;
use super::{
    Amount, Claim, Container, ContainerList, InsertionPoint, Labels, MemoryVolume, Name, Placement, Requirements,
    ResourceList, Role, Spanned,
};
use crate::quantity::EPHEMERAL_STORAGE;

/// Some figures for one container look at all the others, so their time grows with the square of this.
const MOST_CONTAINERS: usize = 10_000;

/// The keys whose misspelling would change an answer.
const CHECKED_KEYS: [&str; 10] = [
    "containers",
    "initContainers",
    "resources",
    "overhead",
    "runtimeClassName",
    "priorityClassName",
    "nodeName",
    "nodeSelector",
    "tolerations",
    "affinity",
];

#[derive(Clone, Debug, Default)]
pub struct PodSpec {
    /// In start order: init containers and sidecars, then app containers.
    pub containers: Vec<Container>,
    /// Pod-level resources.
    pub resources: Option<Box<Requirements>>,
    pub overhead: ResourceList,
    pub runtime_class_name: Option<Spanned<Name>>,
    pub priority_class_name: Option<Spanned<Name>>,
    pub priority: Option<Spanned<i32>>,
    pub preemption_policy: Option<Spanned<Name>>,
    pub node_name: Option<Spanned<Name>>,
    /// Where `os.name` says `windows`.
    pub windows: Option<Span>,
    pub scheduler_name: Option<Spanned<Name>>,
    /// The first restart rule with the action `RestartAllContainers`.
    pub restarts_all_containers: Option<Span>,
    pub has_restart_policy: bool,
    /// It has `activeDeadlineSeconds`.
    pub has_deadline: bool,
    /// The name and the `sizeLimit` of each emptyDir on disk that has one.
    pub size_limits: Vec<(Name, Amount)>,
    pub memory_volumes: Box<[MemoryVolume]>,
    /// Each pod gets a claim of its own from each of these.
    pub ephemeral_claims: Vec<Claim>,
    pub resource_claims: Box<[super::PodClaim]>,
    /// The key `topologySpreadConstraints` is there, even if it is empty.
    pub has_spread_key: bool,
    /// Apart from `placement`, because admission adds to those of nearly every pod, and shares the rest.
    pub tolerations: Vec<super::Toleration>,
    pub placement: Arc<Placement>,
    /// Where a fix can add a key to it.
    pub site: Option<InsertionPoint>,
    pub span: Span,
}

impl PodSpec {
    pub fn apps(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.role == Role::App)
    }

    /// Each container's `resources`, and then the pod's own.
    pub fn resource_blocks(&self) -> impl Iterator<Item = &Requirements> {
        self.containers.iter().map(|container| &container.resources).chain(self.resources.as_deref())
    }

    /// Reads the `spec` of a Pod or of a template, and refuses keys beside it that belong inside it.
    pub(super) fn read_from(pod: Field<'_>, labels: &Labels) -> Self {
        refuse_stray_amounts(pod, put_under_a_container);
        for key in ["containers", "initContainers", "resources"] {
            if let Some(stray) = pod.peek(key).if_set() {
                let message = markup![quoted(key), " is outside the pod's ", code("spec"), "."];
                stray.report(Diagnostic::error(stray.key_span, message).hint("Did you mean to indent it?"));
            }
        }
        Self::read(pod.get("spec"), labels)
    }

    /// `labels` are the pod's own, which `matchLabelKeys` refers to.
    pub(super) fn read(spec: Field<'_>, labels: &Labels) -> Self {
        check_keys(spec);
        let priority = spec.get("priority");
        let os = spec.at("os.name");
        Self {
            containers: read_containers(spec),
            resources: spec.get("resources").if_set().map(|block| Requirements::read(block).into()),
            overhead: read_list(spec.get("overhead")),
            runtime_class_name: spec.get("runtimeClassName").spanned_name(),
            priority_class_name: spec.get("priorityClassName").spanned_name(),
            priority: priority.integer().map(|value| priority.spanned(value)),
            preemption_policy: spec.get("preemptionPolicy").spanned_name(),
            node_name: spec.get("nodeName").spanned_name(),
            windows: os.span_if(os.text() == Some("windows")),
            scheduler_name: spec.get("schedulerName").spanned_name(),
            restarts_all_containers: find_restart_all_containers(spec),
            has_spread_key: spec.get("topologySpreadConstraints").exists(),
            size_limits: spec.get("volumes").items().filter_map(read_size_limit).collect(),
            memory_volumes: MemoryVolume::read_all(spec),
            ephemeral_claims: spec.get("volumes").items().filter_map(Claim::of_ephemeral_volume).collect(),
            resource_claims: super::PodClaim::read_all(spec),
            has_restart_policy: spec.get("restartPolicy").is_set(),
            has_deadline: spec.get("activeDeadlineSeconds").is_set(),
            placement: Arc::new(Placement::read(spec, labels)),
            tolerations: super::Toleration::read_all(spec.get("tolerations")),
            site: insertion_point(spec),
            span: spec.key_span,
        }
    }
}

fn check_keys(spec: Field<'_>) {
    spec.check_spelling(&CHECKED_KEYS);
    refuse_stray_amounts(spec, put_under_a_container);
    // These are too far from the right key to count as misspellings.
    for (shortened, meant) in [("runtimeClass", "runtimeClassName"), ("priorityClass", "priorityClassName")] {
        if let Some(field) = spec.peek(shortened).if_set() {
            field.report_unknown(did_you_mean(meant));
        }
    }
}

fn put_under_a_container() -> Markup {
    markup!["Did you mean to put it under a container's ", code("resources:"), "?"]
}

fn read_containers(spec: Field<'_>) -> Vec<Container> {
    // A cluster has many pods, and most have one container.
    let mut containers = Vec::with_capacity(1);
    for list in ContainerList::IN_START_ORDER {
        read_container_list(spec.get(list.key()), list, &mut containers);
    }
    containers.shrink_to_fit();
    containers
}

pub(super) fn read_container_list(field: Field<'_>, list: ContainerList, containers: &mut Vec<Container>) {
    for (index, item) in container_items(field).enumerate() {
        containers.push(Container::read(item, list, index));
    }
}

/// The items of a list of containers, as far as podcalc reads them.
pub(super) fn container_items(list: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    if let Some(item) = list.items().nth(MOST_CONTAINERS) {
        let message = markup!["This pod has more than 10,000 ", code(list.key), "."];
        let hint = "podcalc cannot read more than that. Split them between pods.";
        item.report(Diagnostic::error(item.span(), message).hint(hint));
    }
    list.items().take(MOST_CONTAINERS)
}

fn find_restart_all_containers(spec: Field<'_>) -> Option<Span> {
    for list in ContainerList::IN_START_ORDER {
        for container in spec.get(list.key()).items() {
            for rule in container.get("restartPolicyRules").items() {
                let action = rule.get("action");
                if action.text() == Some("RestartAllContainers") {
                    return Some(action.span());
                }
            }
        }
    }
    None
}

/// A `sizeLimit` of zero is no limit.
fn read_size_limit(volume: Field<'_>) -> Option<(Name, Amount)> {
    if is_in_memory(volume) {
        return None;
    }
    let limit = Amount::read(volume.peek_at("emptyDir.sizeLimit").if_set()?, EPHEMERAL_STORAGE)?;
    let name = volume.get("name").name()?;
    if limit.quantity.is_positive() { Some((name, limit)) } else { None }
}
