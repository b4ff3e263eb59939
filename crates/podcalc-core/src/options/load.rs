//! The scenario's `load`: what the simulations assume.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The load to simulate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Load {
    /// The threads that share the work of one request.
    pub threads: u32,
    /// The CPU time that one request takes, over all its threads.
    pub work_ms: u32,
    /// The busy threads of each container on a saturated node. By default, one for each of the node's CPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub busy_threads: Option<u32>,
    /// What containers use, by `namespace/workload/container`. It holds for every replica, and overrides pasted usage.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub usage: BTreeMap<String, ContainerUsage>,
    /// The load after a step, as a percentage of the load before it.
    pub step_percent: u32,
    /// The time from a change in load until the HPA can see it.
    pub metrics_seconds: u32,
    /// The time from the Cluster Autoscaler's order until the node is ready.
    pub node_seconds: u32,
    /// The time from a pod's scheduling until it is ready.
    pub start_seconds: u32,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            threads: 1,
            work_ms: 25,
            busy_threads: None,
            usage: BTreeMap::new(),
            step_percent: 300,
            metrics_seconds: 30,
            node_seconds: 120,
            start_seconds: 30,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContainerUsage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub millicores: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<u32>,
    /// Ephemeral storage: the container's writable layer and logs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_mib: Option<u32>,
}
