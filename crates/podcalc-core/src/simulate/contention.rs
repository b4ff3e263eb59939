//! Who gets how much CPU when every container on a node is busy.

use super::throttling::Bandwidth;
use super::{Simulation, number, running, scaled};
use crate::cgroup::{self, File};
use crate::ids::{NodeId, WorkloadId};
use crate::order::Order;
use crate::pod::QosClass;
use crate::quantity::{CPU, Quantity};

/// Shares are split in millionths of a CPU, so that rounding at each level does not show.
const PER_MILLICORE: i128 = 1000;

#[derive(Clone, Copy, Debug)]
pub enum Member {
    Tier(&'static str),
    Pod(WorkloadId),
    /// A workload, and a place in its spec.
    Container(WorkloadId, usize),
}

/// A cgroup under kubepods.
#[derive(Debug)]
pub struct Group {
    pub member: Member,
    pub weight: i128,
    pub copies: u64,
    pub children: Vec<Group>,
    /// The most that one copy can use, by its quota and its threads.
    cap: i128,
    share: i128,
}

impl Group {
    fn new(member: Member, files: &[File], copies: u64, children: Vec<Self>, threads: i128) -> Self {
        let of_children = children.iter().map(|child| child.cap.saturating_mul(child.copies.into()));
        let demand = match member {
            Member::Container(..) => threads.saturating_mul(1000 * PER_MILLICORE),
            _ => of_children.fold(0, i128::saturating_add),
        };
        let quota = Bandwidth::of(files).map(|bandwidth| bandwidth.millicores().saturating_mul(PER_MILLICORE));
        let weight = number(files, "cpu.weight", 0).or(number(files, "cpu.shares", 0)).unwrap_or(1).max(1);
        Self { member, weight, copies, children, cap: demand.min(quota.unwrap_or(demand)), share: 0 }
    }

    /// What one copy gets.
    pub fn cpu(&self) -> Quantity {
        Quantity::from_milli(self.share.saturating_add(PER_MILLICORE / 2) / PER_MILLICORE)
    }

    pub fn is_capped(&self) -> bool {
        self.share == self.cap
    }
}

/// Splits by weight. Those that reach their cap first are served first, so their surplus goes to the rest.
fn split(groups: &mut [Group], mut left: i128) {
    let mut order: Vec<&mut Group> = groups.iter_mut().collect();
    order.order_by_key(|group| scaled(group.cap, 1 << 20, group.weight));
    let mut weights: i128 = order.iter().map(|group| group.weight * i128::from(group.copies)).sum();
    for group in order {
        group.share = scaled(left, group.weight, weights).min(group.cap);
        left -= group.share * i128::from(group.copies);
        weights -= group.weight * i128::from(group.copies);
        split(&mut group.children, group.share);
    }
}

impl Simulation<'_> {
    pub fn busy_threads(self, node: NodeId) -> i128 {
        self.load().busy_threads.map_or(self.scheduler.nodes[node].capacity(CPU).value(), i128::from).max(1)
    }

    /// The children of kubepods. System daemons are taken to be idle, so pods have the node's whole capacity.
    pub fn contention(self, node: NodeId) -> Vec<Group> {
        let (host, threads) = (self.host(Some(node)), self.busy_threads(node));
        let holdings = &self.placement.after[node].holdings;
        let of_class = |class| -> Vec<Group> {
            let group = |holding: &crate::scheduler::PodsOnNode| {
                let pod = self.pod(holding.pod);
                let containers = running(pod).map(|(index, container)| {
                    let files = cgroup::container(&host, pod, container);
                    Group::new(Member::Container(holding.pod, index), &files, 1, Vec::new(), threads)
                });
                let files = cgroup::pod(&host, pod).files;
                Group::new(Member::Pod(holding.pod), &files, holding.count, containers.collect(), threads)
            };
            holdings.iter().filter(|holding| self.pod(holding.pod).qos == class).map(group).collect()
        };
        let pods: Vec<_> = holdings.iter().map(|holding| (self.pod(holding.pod), holding.count)).collect();
        let tiers = cgroup::tiers(&host, &pods);
        let mut groups = of_class(QosClass::Guaranteed);
        for (name, tier, class) in [
            ("burstable", tiers.burstable, QosClass::Burstable),
            ("besteffort", tiers.besteffort, QosClass::BestEffort),
        ] {
            let pods = of_class(class);
            groups.extend((!pods.is_empty()).then(|| Group::new(Member::Tier(name), &tier.files, 1, pods, threads)));
        }
        split(&mut groups, self.scheduler.nodes[node].capacity(CPU).milli().max(0).saturating_mul(PER_MILLICORE));
        groups
    }
}
