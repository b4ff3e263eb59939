//! How the table is filtered and sorted. A link holds this, and `docs/formats.md` gives the format.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TableSettings {
    pub filter: String,
    pub sort: Column,
    pub reversed: bool,
    pub all_replicas: bool,
}

impl TableSettings {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Column {
    Name,
    Pods,
    CpuRequest,
    CpuLimit,
    MemoryRequest,
    MemoryLimit,
    Gpus,
    Qos,
    /// It also stands for a column that only a later release has.
    #[default]
    #[serde(other)]
    Status,
}
