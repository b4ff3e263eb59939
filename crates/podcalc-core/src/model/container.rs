//! One container of a pod.

use std::sync::Arc;

use podcalc_yaml::{Markup, Span, closest, code, markup};

use super::field::Field;
use super::insertion_point::insertion_point;
use super::resources::is_resource_name;
use super::{InsertionPoint, Name, Process, Requirements, Spanned};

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
    pub process: Option<Arc<Process>>,
    /// The webhook or the operator that adds it, if it is not in the text.
    pub injected_by: Option<Name>,
    /// Where a fix can add a key to it.
    pub site: Option<InsertionPoint>,
    pub span: Span,
}

/// The two lists of containers in a pod's spec.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ContainerList {
    Init,
    App,
}

impl ContainerList {
    pub const IN_START_ORDER: [Self; 2] = [Self::Init, Self::App];

    pub fn key(self) -> &'static str {
        match self {
            Self::Init => "initContainers",
            Self::App => "containers",
        }
    }

    pub fn role_of(self, container: Field<'_>) -> Role {
        match self {
            Self::Init if is_restartable_init_container(container) => Role::Sidecar,
            Self::Init => Role::Init,
            Self::App => Role::App,
        }
    }

    /// The name that podcalc shows for a container that has none.
    fn fallback_name(self, index: usize) -> Name {
        let prefix = if self == Self::Init { "init" } else { "container" };
        format!("{prefix}-{}", index + 1).into()
    }
}

/// Upstream: `pkg/api/v1/pod/util.go`.
#[doc(alias = "IsRestartableInitContainer")]
fn is_restartable_init_container(container: Field<'_>) -> bool {
    container.get("restartPolicy").text() == Some("Always")
}

impl Container {
    pub(crate) fn new(name: Name, role: Role, resources: Requirements) -> Self {
        let span = resources.span;
        Self {
            name,
            role,
            index: 0,
            resources,
            restart_policy: None,
            process: None,
            injected_by: None,
            site: None,
            span,
        }
    }

    /// Its path from the pod spec, as the API server writes it.
    pub fn path(&self) -> String {
        let list = if self.role == Role::App { ContainerList::App } else { ContainerList::Init };
        format!("{}[{}]", list.key(), self.index)
    }

    pub(super) fn read(field: Field<'_>, list: ContainerList, index: usize) -> Self {
        field.check_spelling(&["resources", "restartPolicy"]);
        refuse_stray_amounts(field, || markup!["Did you mean to indent it under ", code("resources:"), "?"]);
        let name = field.get("name");
        Self {
            name: name.name().unwrap_or_else(|| list.fallback_name(index)),
            role: list.role_of(field),
            index,
            resources: Requirements::read(field.get("resources")),
            restart_policy: field.get("restartPolicy").spanned_name(),
            process: Process::read(field),
            injected_by: None,
            site: insertion_point(field),
            span: name.span(),
        }
    }
}

/// Puts the init containers first, and numbers each list, since the API server's messages name a container by its place.
pub(crate) fn in_start_order(containers: Vec<Container>) -> Vec<Container> {
    let (mut inits, mut apps) = (Vec::new(), Vec::new());
    for container in containers {
        let list = if container.role == Role::App { &mut apps } else { &mut inits };
        list.push(Container { index: list.len(), ..container });
    }
    inits.append(&mut apps);
    inits
}

/// Refuses requests, limits and amounts that stand outside a `resources` block.
pub(super) fn refuse_stray_amounts(mapping: Field<'_>, hint: fn() -> Markup) {
    let is_stray = |key: &str| closest(key, &["requests", "limits"]).is_some() || is_resource_name(key);
    for entry in mapping.suspect_entries(&is_stray) {
        entry.report_unknown(hint());
    }
}
