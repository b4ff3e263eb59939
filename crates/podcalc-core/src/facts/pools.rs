//! The nodes of each pool by their type, and the pods that any plan leaves out.

use std::sync::Arc;

use super::Facts;
use super::cost::{Cents, Price};
use crate::ids::{Id, WorkloadId};
use crate::model::{Inventory, Name, Node};
use crate::order::Order;
use crate::pools::{Catalog, Goal, PoolPlan, Sizing, Untaken};

/// The nodes of one type in one pool.
#[derive(Clone, Debug)]
pub struct PoolRow {
    pub pool: Name,
    /// `None` if the nodes have no such label, or the pool has no node and allows several types.
    pub instance: Option<Name>,
    pub nodes: usize,
    /// How many of them are not in the input.
    pub planned: usize,
    /// For a month. `None` if a node has no price.
    pub cost: Option<Cents>,
}

impl PoolRow {
    /// In the order of the catalog, and then by name. Each of its pools has a row, even without a node.
    pub fn all(catalog: Option<&Catalog>, nodes: &[Arc<Node>], inventory: &Inventory) -> Vec<Self> {
        let mut nodes: Vec<&Node> =
            nodes.iter().map(|node| &**node).filter(|node| node.pool_name().is_some()).collect();
        nodes.order_by(|a, b| key(a).cmp(&key(b)));
        let mut rows: Vec<Self> =
            nodes.chunk_by(|a, b| key(a) == key(b)).map(|alike| Self::of_nodes(alike, inventory)).collect();
        let Some(catalog) = catalog else { return rows };
        for (place, pool) in catalog.pools.iter().enumerate() {
            if rows.iter().all(|row| row.pool != pool.name) {
                let instance = catalog.sole_instance(place).map(Name::from);
                let cost = catalog.is_priced(place, inventory).then_some(Cents(0));
                rows.push(Self { pool: pool.name.clone(), instance, nodes: 0, planned: 0, cost });
            }
        }
        rows.order_by_cached_key(|row| {
            catalog.pools.iter().position(|pool| pool.name == row.pool).unwrap_or(usize::MAX)
        });
        rows
    }

    fn of_nodes(nodes: &[&Node], inventory: &Inventory) -> Self {
        let (pool, instance) = key(nodes[0]);
        let monthly: Option<f64> = nodes.iter().map(|node| Price::of_node(node, inventory).map(Price::monthly)).sum();
        Self {
            pool: pool.cloned().unwrap_or_default(),
            instance: instance.map(Name::from),
            nodes: nodes.len(),
            planned: nodes.iter().filter(|node| node.is_planned()).count(),
            cost: monthly.map(Cents::nearest),
        }
    }

    /// `None` if some node has no price.
    pub fn total_cost(rows: &[Self]) -> Option<Cents> {
        rows.iter().filter(|row| row.nodes > 0).map(|row| Some(row.cost?.0)).sum::<Option<i64>>().map(Cents)
    }
}

fn key(node: &Node) -> (Option<&Name>, Option<&str>) {
    (node.pool_name(), node.instance_type())
}

/// Why pods need no node of a plan, though their workload wants them.
#[derive(Clone, Copy, PartialEq)]
pub enum KeptOut {
    ByQuota,
    /// It refuses the claims of their ephemeral volumes.
    ByLimitRange,
    /// The API server refuses them for another reason.
    Refused,
    /// They are bound to nodes that are not in the input.
    OnOtherNodes,
}

impl KeptOut {
    pub const BY_API_SERVER: [Self; 3] = [Self::ByQuota, Self::ByLimitRange, Self::Refused];
}

impl Facts {
    /// The workloads with pods that are kept out in this way, each with how many.
    pub fn kept_out(&self, reason: KeptOut) -> Vec<(WorkloadId, u64)> {
        let mut kept_out = Vec::new();
        for (workload, pod) in WorkloadId::enumerate(self.listed_pods()) {
            let is_refused = !pod.is_valid;
            let unadmitted = pod.count.new_pods().saturating_sub(pod.admitted);
            let pods = match reason {
                KeptOut::Refused if is_refused => unadmitted,
                KeptOut::ByQuota if !is_refused && (pod.out_of_quota.is_some() || !pod.errors.is_empty()) => {
                    unadmitted + if pod.ephemeral_claim_error.is_none() { pod.without_claims } else { 0 }
                }
                KeptOut::ByLimitRange if pod.ephemeral_claim_error.is_some() => pod.without_claims,
                KeptOut::OnOtherNodes if self.is_bound(pod) && self.assigned_node(pod).is_none() => pod.own_pods(),
                _ => 0,
            };
            if pods > 0 {
                kept_out.push((workload, pods));
            }
        }
        kept_out
    }

    pub fn planned_nodes(&self) -> usize {
        self.inventory.nodes.iter().filter(|node| node.is_planned()).count()
    }

    /// The workload's pods that no pool of the input takes, and why.
    pub fn why_no_pool_takes(&self, workload: WorkloadId) -> Option<podcalc_yaml::Markup> {
        let PoolPlan { catalog, sizing } = self.pools.as_ref()?;
        let place = sizing.untaken.binary_search_by_key(&workload, |untaken: &Untaken| untaken.workload).ok()?;
        Some(sizing.untaken[place].why(catalog, &self.pods()[workload]))
    }

    /// The plan with every autoscaler at its maximum. `None` if no workload has one, or the plan was cut short.
    pub fn autoscaled_sizing(&self, plan: &PoolPlan) -> Option<Sizing> {
        if plan.sizing.is_cut_short || self.pods().iter().all(|pod| pod.count.autoscaler.is_none()) {
            return None;
        }
        Some(plan.size_for(Goal { is_autoscaled: true, ..plan.sizing.goal }, &self.inventory, &self.kubelet))
    }
}
