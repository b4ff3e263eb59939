//! Public types leave empty fields out of their JSON. The page reads postcard, which needs every one.

use podcalc_core::facts::Facts;
use podcalc_core::{NewNode, Provider, report};
use podcalc_yaml::Span;
use serde::{Deserialize, Serialize};

use crate::files::line_in;

/// A place in the input. Lines and columns count from 1, and columns count UTF-16 units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: Option<String>,
    pub file_index: usize,
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

impl Location {
    pub(crate) fn of(facts: &Facts, span: Span) -> Self {
        let report::Location { file, line, column, end_column, .. } = facts.location(span);
        Self { file, file_index: facts.map.position(span).map_or(0, |at| at.file), line, column, end_column }
    }

    /// The line as a view gives it.
    pub fn as_line(&self) -> u32 {
        line_in(self.file_index, self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "WholeNewNode", into = "WholeNewNode")]
pub struct NodeSpec(pub NewNode);

#[derive(Serialize, Deserialize)]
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

impl From<NodeSpec> for WholeNewNode {
    fn from(NodeSpec(node): NodeSpec) -> Self {
        let NewNode { instance, provider, cpus, memory_gib, max_pods, gpus, gpu_model, mig_layout, mig_single, .. } =
            node;
        Self { instance, provider, cpus, memory_gib, max_pods, gpus, gpu_model, mig_layout, mig_single }
    }
}

impl From<WholeNewNode> for NodeSpec {
    fn from(whole: WholeNewNode) -> Self {
        let mut node = NewNode::default();
        node.instance = whole.instance;
        node.provider = whole.provider;
        node.cpus = whole.cpus;
        node.memory_gib = whole.memory_gib;
        node.max_pods = whole.max_pods;
        node.gpus = whole.gpus;
        node.gpu_model = whole.gpu_model;
        node.mig_layout = whole.mig_layout;
        node.mig_single = whole.mig_single;
        Self(node)
    }
}
