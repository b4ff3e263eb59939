//! The domains into which a label divides the nodes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::ids::NodeId;
use crate::model::ByName;
use crate::node::Node;

#[derive(Debug, Default)]
pub struct Topology {
    /// For each node that has the label, its domain's number.
    pub domains: Vec<Option<usize>>,
    /// How many nodes each domain has.
    pub sizes: Vec<usize>,
}

impl Topology {
    fn new(key: &str, nodes: &[Node]) -> Self {
        let (mut numbers, mut topology) = (HashMap::new(), Self::default());
        for node in nodes {
            let domain =
                node.written.meta.labels.get(key).map(|name| *numbers.entry(&**name).or_insert(topology.sizes.len()));
            topology.sizes.resize(numbers.len(), 0);
            domain.into_iter().for_each(|domain| topology.sizes[domain] += 1);
            topology.domains.push(domain);
        }
        topology
    }

    pub fn is_alone(&self, node: NodeId) -> bool {
        self.domains[node].is_some_and(|domain| self.sizes[domain] == 1)
    }

    /// Equal for nodes of one domain, for nodes without the label, and for nodes that are a domain each.
    pub fn likeness(&self, node: NodeId) -> i64 {
        if self.is_alone(node) { -2 } else { self.domains[node].map_or(-1, |domain| domain as i64) }
    }
}

/// Those of one list of nodes, each worked out when it is first needed.
#[derive(Debug, Default)]
pub struct Topologies(Mutex<ByName<Arc<Topology>>>);

impl Topologies {
    pub fn of(&self, key: &crate::model::Name, nodes: &[Node]) -> Arc<Topology> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get_or_insert(key, || Arc::new(Topology::new(key, nodes))).clone()
    }
}
