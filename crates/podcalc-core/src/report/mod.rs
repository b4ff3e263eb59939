//! The result that programs read. Fields are added over time, and never renamed or removed.

mod build;
mod entries;
mod problems;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::model::Role;
pub use crate::pod::QosClass;
pub use crate::source::{Severity, Topic};
pub use entries::Entries;

use crate::release::Release;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    pub schema_version: u32,
    /// The release that the answers are for.
    pub kubernetes: Release,
    /// Problems in reading the input.
    pub diagnostics: Vec<Diagnostic>,
    /// A review of what was read.
    pub findings: Vec<Finding>,
    /// One for each Pod or pod template, in input order.
    pub workloads: Vec<Workload>,
    pub nodes: Vec<Node>,
    /// How many objects of each kind were skipped as having no bearing on resources.
    pub skipped: BTreeMap<String, usize>,
}

impl Report {
    /// Whether some of the input could not be read.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// A place in the input. Lines and columns count from 1, and columns count UTF-16 units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Location {
    /// Absent for standard input and for text given directly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(flatten)]
    pub location: Location,
    /// kubectl would refuse the text, but its meaning is plain.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub recovered: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Workload {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
    /// For a DaemonSet, the nodes that it would run on.
    pub replicas: u64,
    pub admission: Admission,
    /// After defaulting, in start order.
    pub containers: Vec<Container>,
    pub overhead: Entries,
    /// Effective, as the scheduler and quota count them.
    pub requests: Entries,
    /// Accounted, likewise.
    pub limits: Entries,
    /// The CPU and memory limits that the pod's own cgroup gets.
    pub enforced_limits: Entries,
    pub qos_class: QosClass,
    pub cgroup: Cgroup,
    /// For one new pod, against bound pods and DaemonSets. Null for a bound pod.
    pub fit: Option<Fit>,
    /// What was assumed or is not modelled.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Admission {
    /// Whether its first pod is.
    pub admitted: bool,
    pub admitted_replicas: u64,
    /// The API server's own words, one for each cause.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Container {
    pub name: String,
    pub role: Role,
    /// Spelled as the API server stores them.
    pub requests: Entries,
    pub limits: Entries,
    /// On the assigned node, else the first. Null if it needs a node and there is none.
    pub oom_score_adj: Option<i32>,
    pub cgroup: Cgroup,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cgroup {
    pub path: String,
    /// As `cat` prints them. A file that depends on a node is left out when there is none.
    pub files: Entries,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fit {
    /// Sorted by name.
    pub feasible: Vec<String>,
    /// The FailedScheduling text, when no node is feasible.
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Caveat {
    /// The answer that it could change.
    pub topic: Topic,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Node {
    pub name: String,
    pub capacity: Entries,
    pub allocatable: Entries,
    /// Of bound, unfinished pods.
    pub requests: Entries,
    pub limits: Entries,
    pub cgroups: NodeCgroups,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct NodeCgroups {
    pub kubepods: Cgroup,
    pub burstable: Cgroup,
    pub besteffort: Cgroup,
}
