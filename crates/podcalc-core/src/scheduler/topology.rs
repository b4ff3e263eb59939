//! The domains into which a label divides the nodes: its zones, its racks, or the single hosts.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use podcalc_yaml::{Markup, markup, quoted};

use crate::ids::NodeId;
use crate::model::{ByName, HOSTNAME_LABEL, Name};
use crate::node::Node;

/// The signature of a node without the label, and that of a node which has its domain to itself.
const NO_LABEL: i64 = -1;
const ALONE: i64 = -2;

/// One value of a topology key, by its place among that key's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DomainId(usize);

impl DomainId {
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Debug)]
pub struct Topology {
    /// For each node. `None` if it lacks the label.
    domains: Vec<Option<DomainId>>,
    /// For each node. See [`Self::signature`].
    signatures: Vec<i64>,
    domain_count: usize,
    /// Some node lacks the label.
    has_gaps: bool,
}

impl Topology {
    fn new(key: &str, nodes: &[Node]) -> Self {
        let mut ids = HashMap::new();
        let (mut domains, mut sizes) = (Vec::new(), Vec::new());
        for node in nodes {
            let Some(value) = node.object.meta.labels.get(key) else {
                domains.push(None);
                continue;
            };
            let domain = *ids.entry(&**value).or_insert(DomainId(sizes.len()));
            sizes.resize(ids.len(), 0);
            sizes[domain.index()] += 1;
            domains.push(Some(domain));
        }
        let signatures = domains.iter().map(|domain| match domain {
            None => NO_LABEL,
            Some(domain) if sizes[domain.index()] == 1 => ALONE,
            Some(domain) => domain.index() as i64,
        });
        Self { signatures: signatures.collect(), domain_count: sizes.len(), has_gaps: domains.contains(&None), domains }
    }

    pub fn domain_count(&self) -> usize {
        self.domain_count
    }

    pub fn has_every_node(&self) -> bool {
        !self.has_gaps
    }

    /// `None` if the node lacks the label.
    #[inline]
    pub fn domain(&self, node: NodeId) -> Option<DomainId> {
        self.domains[node]
    }

    /// The node is the only one in its domain, as it nearly always is for the hostname.
    #[inline]
    pub fn is_alone(&self, node: NodeId) -> bool {
        self.signature(node) == ALONE
    }

    /// The node's domain as a part of a node signature.
    ///
    /// All nodes that are alone in their domains get the same number, or else each of them would have a signature of
    /// its own. So a plugin must add what it counts for such a node too.
    #[inline]
    pub fn signature(&self, node: NodeId) -> i64 {
        self.signatures[node]
    }
}

/// The topologies of one list of nodes, and what else every pod asks of that list. Each is worked out when it is first needed.
#[derive(Debug, Default)]
pub struct Topologies {
    by_key: Mutex<ByName<Arc<Topology>>>,
    is_any_tainted_or_cordoned: OnceLock<bool>,
    has_any_image: OnceLock<bool>,
}

impl Topologies {
    pub fn of(&self, key: &Name, nodes: &[Node]) -> Arc<Topology> {
        let mut known = self.by_key.lock().unwrap_or_else(PoisonError::into_inner);
        known.get_or_insert(key, || Arc::new(Topology::new(key, nodes))).clone()
    }

    pub fn is_any_tainted_or_cordoned(&self, nodes: &[Node]) -> bool {
        *self.is_any_tainted_or_cordoned.get_or_init(|| nodes.iter().any(|node| node.is_tainted_or_cordoned))
    }

    pub fn has_any_image(&self, nodes: &[Node]) -> bool {
        *self.has_any_image.get_or_init(|| nodes.iter().any(|node| !node.object.images.is_empty()))
    }
}

/// Says where a pod is, in a sentence about a node: on it, or in its zone.
pub fn in_its_domain(topology_key: &str) -> Markup {
    if topology_key == HOSTNAME_LABEL {
        "on this node".into()
    } else {
        markup!["in this node's ", quoted(topology_key)]
    }
}
