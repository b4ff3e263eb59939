//! The sliders of the simulations. Each sets one field of the scenario's `load`.

use podcalc_core::Load;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::quantity::{CPU, MEMORY, Quantity};
use podcalc_core::stages::simulate::pod_usage::{PodUsage, peak_usage, usage_key};
use podcalc_core::stages::simulate::running_containers;
use serde::{Deserialize, Serialize};

use super::section::MOST_ROWS;
use super::words::container_label;
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub label: String,
    pub setting: Setting,
    /// The value that the simulation used.
    pub value: u32,
}

/// The settings of usage hold the container's key in the scenario's `usage`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Threads,
    Work,
    BusyThreads,
    Step,
    MetricsDelay,
    NodeDelay,
    StartDelay,
    Cpu(String),
    Memory(String),
    Storage(String),
}

impl Knob {
    pub(super) fn new(label: &str, setting: Setting, load: &Load) -> Self {
        Self { label: label.into(), value: setting.get(load).unwrap_or(0), setting }
    }

    fn of_usage(name: &str, key: String, resource: &str, usage: Quantity) -> Self {
        let (noun, setting, value) = match resource {
            CPU => ("CPU", Setting::Cpu(key), usage.milli_value()),
            MEMORY => ("memory", Setting::Memory(key), usage.value() >> 20),
            _ => ("disk", Setting::Storage(key), usage.value() >> 20),
        };
        Self { label: format!("{name} {noun}"), setting, value: value.clamp(0, u32::MAX.into()) as u32 }
    }
}

/// One slider for each running container, set to the most that any replica uses.
pub(super) fn usage_knobs(context: Context<'_>, workload: WorkloadId, resource: &str) -> Vec<Knob> {
    let pod = &context.pods()[workload];
    let replicas = PodUsage::of_replicas(context.simulation(), workload);
    let mut knobs = Vec::new();
    for (_, container) in running_containers(pod).take(MOST_ROWS) {
        let label = container_label(context, workload, container);
        let usage = peak_usage(&replicas, container, resource);
        knobs.push(Knob::of_usage(&label, usage_key(pod, container), resource, usage));
    }
    knobs
}

impl Setting {
    pub fn get(&self, load: &Load) -> Option<u32> {
        match self {
            Self::Threads => Some(load.threads),
            Self::Work => Some(load.work_ms),
            Self::BusyThreads => load.busy_threads,
            Self::Step => Some(load.step_percent),
            Self::MetricsDelay => Some(load.metrics_seconds),
            Self::NodeDelay => Some(load.node_seconds),
            Self::StartDelay => Some(load.start_seconds),
            Self::Cpu(key) => load.usage.get(key)?.millicores,
            Self::Memory(key) => load.usage.get(key)?.memory_mib,
            Self::Storage(key) => load.usage.get(key)?.storage_mib,
        }
    }

    pub fn set(&self, load: &mut Load, value: u32) {
        match self {
            Self::Threads => load.threads = value,
            Self::Work => load.work_ms = value,
            Self::BusyThreads => load.busy_threads = Some(value),
            Self::Step => load.step_percent = value,
            Self::MetricsDelay => load.metrics_seconds = value,
            Self::NodeDelay => load.node_seconds = value,
            Self::StartDelay => load.start_seconds = value,
            Self::Cpu(key) => load.usage.entry(key.clone()).or_default().millicores = Some(value),
            Self::Memory(key) => load.usage.entry(key.clone()).or_default().memory_mib = Some(value),
            Self::Storage(key) => load.usage.entry(key.clone()).or_default().storage_mib = Some(value),
        }
    }

    /// The values at which its slider stops, and their unit.
    pub fn stops(&self) -> (&'static [u32], &'static str) {
        const MILLIS: &[u32] = &[
            1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 75, 100, 125, 150, 175, 200, 250, 300, 350, 400, 450, 500, 600,
            700, 800, 900, 1000, 1250, 1500, 2000, 3000, 4000, 8000,
        ];
        const MEBIBYTES: &[u32] = &[
            0, 16, 32, 48, 64, 96, 128, 160, 192, 256, 320, 384, 448, 512, 640, 768, 896, 1024, 1280, 1536, 1792, 2048,
            2560, 3072, 3584, 4096, 5120, 6144, 7168, 8192, 12288, 16384, 32768, 65536,
        ];
        match self {
            Self::Threads | Self::BusyThreads => (&[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64], ""),
            Self::Work => (MILLIS, "ms"),
            Self::Step => (&[110, 125, 150, 200, 250, 300, 400, 500, 750, 1000], "%"),
            Self::MetricsDelay | Self::NodeDelay | Self::StartDelay => {
                (&[0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 150, 180, 240, 300, 420, 600], "s")
            }
            Self::Cpu(_) => (MILLIS, "m"),
            Self::Memory(_) | Self::Storage(_) => (MEBIBYTES, "MiB"),
        }
    }
}
