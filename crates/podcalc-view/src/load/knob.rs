//! The sliders of the simulations. Each sets one field of the scenario's `load`.

use podcalc_core::Load;
use podcalc_core::stages::quantity::{CPU, MEMORY, Quantity};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub label: String,
    pub setting: Setting,
    /// What the simulation took.
    pub value: u32,
}

/// Those of usage hold a container's key.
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

    pub(super) fn of_usage(name: &str, key: String, resource: &str, usage: Quantity) -> Self {
        let (noun, setting, value) = match resource {
            CPU => ("CPU", Setting::Cpu(key), usage.milli()),
            MEMORY => ("memory", Setting::Memory(key), usage.value() >> 20),
            _ => ("disk", Setting::Storage(key), usage.value() >> 20),
        };
        Self { label: format!("{name} {noun}"), setting, value: value.clamp(0, u32::MAX.into()) as u32 }
    }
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
            Self::Cpu(key) | Self::Memory(key) | Self::Storage(key) => {
                let usage = load.usage.entry(key.clone()).or_default();
                *match self {
                    Self::Cpu(_) => &mut usage.millicores,
                    Self::Memory(_) => &mut usage.memory_mib,
                    _ => &mut usage.storage_mib,
                } = Some(value);
            }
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
