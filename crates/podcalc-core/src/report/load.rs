//! The report's simulations: autoscalers, and what happens under load.

use serde::Serialize;

use super::{Entries, QosClass};
pub use crate::simulate::load_step::{Moment, StepEvent};

/// Declares a part of the report with the attributes that all of them have.
macro_rules! part {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        $item
    )*};
}

part! {
    pub struct Autoscaling {
        pub horizontal: Option<Horizontal>,
        pub vertical: Option<Vertical>,
    }

    pub struct Horizontal {
        pub name: String,
        pub min_replicas: u32,
        pub max_replicas: u32,
        pub current_replicas: u64,
        /// What its utilisation targets divide by.
        pub request_per_pod: Entries,
        /// Those on resources.
        pub metrics: Vec<HorizontalMetric>,
        /// Null without usage.
        pub desired_replicas: Option<u64>,
        /// After one step of its behaviour.
        pub next_replicas: Option<u64>,
        /// The replicas that the quota holds, up to `maxReplicas`. Null if no quota bounds them.
        pub quota_holds: Option<u64>,
        /// Likewise for the nodes. Null without nodes.
        pub nodes_hold: Option<u64>,
        /// Null unless the report has `load`, and there is a node and a metric that works.
        pub load_step: Option<LoadStep>,
    }

    pub struct HorizontalMetric {
        pub resource: String,
        pub container: Option<String>,
        /// Why it cannot be worked out.
        pub errors: Vec<String>,
        /// The usage of each pod from which it asks for more replicas. Null if no usage is high enough.
        pub scales_up_from: Option<String>,
        pub scales_down_below: Option<String>,
        /// As a percentage of the request. Null without usage, or above 9e15.
        pub utilization: Option<i64>,
    }

    pub struct LoadStep {
        pub timeline: Vec<Moment>,
        pub new_nodes: u64,
        /// The pods that had to wait for a node.
        pub headroom_pods: u64,
        /// Their requests together.
        pub headroom: Entries,
    }

    pub struct Vertical {
        pub name: String,
        pub update_mode: String,
        /// Null without a recommendation.
        pub result: Option<Resized>,
        /// The nodes that would take such a pod. Null without nodes or a recommendation.
        pub feasible: Option<Vec<String>>,
    }

    /// A pod with other amounts.
    pub struct Resized {
        pub containers: Vec<ResizedContainer>,
        pub qos_class: QosClass,
        /// Why the API server would refuse it, quota aside.
        pub errors: Vec<String>,
    }

    pub struct ResizedContainer {
        pub name: String,
        pub requests: Entries,
        pub limits: Entries,
    }

    pub struct Simulations {
        /// For each running container that has a CPU quota.
        pub throttling: Vec<Throttling>,
        /// Usage that passes a pod's own limit on memory or ephemeral storage.
        pub over_limit: Vec<OverLimit>,
        pub nodes: Vec<NodeUnderLoad>,
        pub right_sizing: Vec<RightSizing>,
    }

    pub struct Throttling {
        /// `namespace/name`.
        pub workload: String,
        pub container: String,
        pub quota_ms: f64,
        pub period_ms: f64,
        pub throttled_periods: u64,
        pub latency_ms: f64,
        pub unlimited_latency_ms: f64,
        pub stall_ms: f64,
        /// What `throttled_usec` gains, which sums over CPUs.
        pub counted_ms: f64,
    }

    pub struct OverLimit {
        /// `namespace/name`.
        pub pod: String,
        /// Null for a limit on the whole pod.
        pub container: Option<String>,
        pub resource: String,
        pub usage: String,
        pub limit: String,
    }

    pub struct NodeUnderLoad {
        pub name: String,
        /// With every container busy.
        pub contention: Vec<CpuShare>,
        /// First to die first.
        pub oom_order: Vec<OomVictim>,
        /// Under disk pressure. Empty without usage of ephemeral storage.
        pub storage_eviction_order: Vec<String>,
        /// How far from memory request to limit all pods can go together. Null if all the way.
        pub burst_percent: Option<u8>,
        /// The pod that is evicted then.
        pub burst_victim: Option<String>,
    }

    pub struct CpuShare {
        pub workload: String,
        pub container: String,
        /// For each replica.
        pub cpu: String,
    }

    pub struct OomVictim {
        pub pod: String,
        pub container: String,
        /// In pages. Beyond ±9e15 it stops there.
        pub badness: i64,
    }

    pub struct RightSizing {
        pub workload: String,
        pub result: Resized,
        /// Requests given back over all replicas. Negative where more is needed.
        pub freed: Entries,
    }
}
