//! Public types leave empty fields out of their JSON. The page reads postcard, which needs every one.

use serde::{Deserialize, Serialize};

use crate::options::{NewNode, Provider};
use crate::report::Location;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Location")]
pub struct WholeLocation {
    file: Option<String>,
    line: u32,
    column: u32,
    end_column: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "NewNode")]
struct WholeNewNode {
    instance: Option<String>,
    provider: Option<Provider>,
    cpus: Option<u32>,
    memory_gib: Option<u32>,
    max_pods: Option<u32>,
    gpus: Option<u32>,
    gpu_model: Option<String>,
    mig_layout: Vec<String>,
    mig_single: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeSpec(#[serde(with = "WholeNewNode")] pub NewNode);
