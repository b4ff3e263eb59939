//! The settings that no pasted document holds.

use serde::{Deserialize, Serialize};

use crate::release::Release;

/// Start from [`Options::default`] and set what differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// When `None`: the pasted nodes' kubelet version if podcalc knows it, else [`Release::default`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubernetes: Option<Release>,
    pub cgroup: CgroupVersion,
    pub cpu_weight: CpuWeight,
    pub scenario: Scenario,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CgroupVersion {
    V1,
    #[default]
    V2,
}

/// How the OCI runtime turns a container's shares into `cpu.weight`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CpuWeight {
    /// runc before 1.3.2 and crun before 1.23.
    Linear,
    #[default]
    Quadratic,
}

/// What-if settings that have no home in a manifest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scenario {}
