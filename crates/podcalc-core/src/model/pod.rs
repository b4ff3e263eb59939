//! A pod's spec and status.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Markup, Span, closest, code, markup, quoted};

use super::field::Field;
use super::insertion_point::insertion_point;
use super::resources::{is_resource_name, read_list};
use super::{InsertionPoint, Labels, Name, Placement, Requirements, ResourceList, Spanned};

/// Some figures for one container look at all the others.
const MOST_CONTAINERS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Init,
    /// An init container with `restartPolicy: Always`.
    Sidecar,
    App,
}

#[derive(Clone, Debug)]
pub struct Container {
    pub name: Name,
    pub role: Role,
    /// Its place in `initContainers` or `containers`.
    pub index: usize,
    pub resources: Requirements,
    pub restart_policy: Option<Spanned<Name>>,
    /// It is not in the text.
    pub is_injected: bool,
    pub site: Option<InsertionPoint>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct PodSpec {
    /// In start order: init containers and sidecars, then app containers.
    pub containers: Vec<Container>,
    /// Pod-level resources.
    pub resources: Option<Requirements>,
    pub overhead: ResourceList,
    pub runtime_class_name: Option<Spanned<Name>>,
    pub priority_class_name: Option<Spanned<Name>>,
    pub priority: Option<Spanned<i32>>,
    pub preemption_policy: Option<Spanned<Name>>,
    pub node_name: Option<Spanned<Name>>,
    pub windows: Option<Span>,
    pub scheduler_name: Option<Spanned<Name>>,
    /// A restart rule with the action `RestartAllContainers`.
    pub restarts_all_containers: Option<Span>,
    pub has_deadline: bool,
    /// Each emptyDir that has a `sizeLimit`.
    pub size_limits: Vec<(Name, super::Amount)>,
    /// `topologySpreadConstraints` is written, even if it is empty.
    pub has_spread_key: bool,
    pub placement: Arc<Placement>,
    pub site: Option<InsertionPoint>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct PodStatus {
    /// The phase is Succeeded or Failed.
    pub finished: bool,
    /// In RFC 3339 and UTC, so it sorts as text.
    pub start_time: Option<Name>,
    /// The reason of a `PodResizePending` condition.
    pub resize_pending: Option<Spanned<Name>>,
    pub pod: Resize,
    pub containers: Vec<(Name, Resize)>,
}

/// What a status says that a container or a pod really has.
#[derive(Clone, Debug, Default)]
pub struct Resize {
    pub actuated: Option<Requirements>,
    pub allocated: ResourceList,
}

impl Role {
    pub(super) fn of_init_container(container: Field<'_>) -> Self {
        if container.get("restartPolicy").text() == Some("Always") { Self::Sidecar } else { Self::Init }
    }
}

impl Container {
    pub(super) fn new(name: Name, role: Role, resources: Requirements) -> Self {
        Self {
            name,
            role,
            index: 0,
            span: resources.span,
            resources,
            restart_policy: None,
            is_injected: false,
            site: None,
        }
    }

    /// Its path from the pod spec, as the API server writes it.
    pub fn path(&self) -> String {
        format!("{}[{}]", if self.role == Role::App { "containers" } else { "initContainers" }, self.index)
    }

    pub(super) fn read(field: Field<'_>, index: usize, is_init: bool) -> Self {
        field.check_spelling(&["resources", "restartPolicy"]);
        check_depth(field, || markup!["Did you mean to indent it under ", code("resources:"), "?"]);
        let restart_policy = field.get("restartPolicy").spanned_name();
        let role = if is_init { Role::of_init_container(field) } else { Role::App };
        let stand_in = if is_init { "init" } else { "container" };
        let name = field.get("name");
        Self {
            name: name.name().unwrap_or_else(|| format!("{stand_in}-{}", index + 1).into()),
            role,
            index,
            resources: Requirements::read(field.get("resources")),
            restart_policy,
            is_injected: false,
            site: insertion_point(field),
            span: name.span(),
        }
    }
}

/// Refuses requests, limits and amounts that stand outside a `resources` block.
fn check_depth(field: Field<'_>, hint: fn() -> Markup) {
    for entry in field.entries() {
        if closest(entry.key, &["requests", "limits"]).is_some() || is_resource_name(entry.key) {
            entry.report_unknown(hint());
        }
    }
}

impl PodSpec {
    pub fn apps(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.role == Role::App)
    }

    pub(super) fn read(spec: Field<'_>, labels: &Labels) -> Self {
        spec.check_spelling(&[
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
        ]);
        check_depth(spec, || markup!["Did you mean to put it under a container's ", code("resources:"), "?"]);
        for (short, meant) in [("runtimeClass", "runtimeClassName"), ("priorityClass", "priorityClassName")] {
            if let Some(field) = spec.peek(short).if_set() {
                field.report_unknown(markup!["Did you mean ", quoted(meant), "?"]);
            }
        }
        let list = |key, is_init| {
            if let Some(excess) = spec.get(key).items().nth(MOST_CONTAINERS) {
                let diagnostic =
                    Diagnostic::error(excess.span(), markup!["This pod has more than 10,000 ", code(key), "."]);
                excess.report(diagnostic.hint("podcalc reads no more. Split them between pods."));
            }
            let items = spec.get(key).items().take(MOST_CONTAINERS);
            items.enumerate().map(move |(index, item)| Container::read(item, index, is_init))
        };
        let rules = ["initContainers", "containers"]
            .into_iter()
            .flat_map(|key| spec.get(key).items())
            .flat_map(|container| container.get("restartPolicyRules").items());
        let mut actions = rules.map(|rule| rule.get("action"));
        let (priority, os) = (spec.get("priority"), spec.at("os.name"));
        Self {
            containers: list("initContainers", true).chain(list("containers", false)).collect(),
            resources: spec.get("resources").if_set().map(Requirements::read),
            overhead: read_list(spec.get("overhead")),
            runtime_class_name: spec.get("runtimeClassName").spanned_name(),
            priority_class_name: spec.get("priorityClassName").spanned_name(),
            priority: priority.integer().map(|value| priority.spanned(value)),
            preemption_policy: spec.get("preemptionPolicy").spanned_name(),
            node_name: spec.get("nodeName").spanned_name(),
            windows: (os.text() == Some("windows")).then(|| os.span()),
            scheduler_name: spec.get("schedulerName").spanned_name(),
            restarts_all_containers: actions
                .find(|action| action.text() == Some("RestartAllContainers"))
                .map(Field::span),
            has_spread_key: spec.get("topologySpreadConstraints").exists(),
            size_limits: super::usage::read_size_limits(spec),
            has_deadline: spec.get("activeDeadlineSeconds").is_set(),
            placement: Arc::new(Placement::read(spec, labels)),
            site: insertion_point(spec),
            span: spec.key_span,
        }
    }

    /// Reads the spec of a Pod or of a template, whose other keys may be ones that slipped out of it.
    pub(super) fn read_from(owner: Field<'_>, labels: &Labels) -> Self {
        check_depth(owner, || markup!["Did you mean to put it under a container's ", code("resources:"), "?"]);
        for stray in
            ["containers", "initContainers", "resources"].into_iter().filter_map(|key| owner.peek(key).if_set())
        {
            stray.report(
                Diagnostic::error(
                    stray.key_span,
                    markup![quoted(stray.key), " is outside the pod's ", code("spec"), "."],
                )
                .hint("Did you mean to indent it?"),
            );
        }
        Self::read(owner.get("spec"), labels)
    }
}

impl PodStatus {
    pub fn is_resize_infeasible(&self) -> bool {
        self.resize_pending.as_ref().is_some_and(|reason| &*reason.value == "Infeasible")
    }

    pub fn of_container(&self, name: &str) -> Option<&Resize> {
        self.containers.iter().find(|(known, _)| &**known == name).map(|(_, resize)| resize)
    }

    pub(super) fn read(status: Field<'_>) -> Self {
        let statuses = status.get("initContainerStatuses").items().chain(status.get("containerStatuses").items());
        let pending =
            status.get("conditions").items().find(|condition| condition.get("type").text() == Some("PodResizePending"));
        Self {
            finished: matches!(status.get("phase").text(), Some("Succeeded" | "Failed")),
            start_time: status.get("startTime").name(),
            resize_pending: pending.and_then(|condition| condition.get("reason").spanned_name()),
            pod: Resize::read(status),
            containers: statuses.filter_map(|each| Some((each.get("name").name()?, Resize::read(each)))).collect(),
        }
    }
}

impl Resize {
    fn read(status: Field<'_>) -> Self {
        Self {
            actuated: status.get("resources").if_set().map(Requirements::read),
            allocated: read_list(status.get("allocatedResources")),
        }
    }
}
