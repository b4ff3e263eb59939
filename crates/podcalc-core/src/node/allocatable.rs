//! allocatable = capacity - kube-reserved - system-reserved - hard eviction threshold - hugepages

use podcalc_yaml::Span;

use super::Kubelet;
use crate::model::{self, ByName, Name, Threshold};
use crate::quantity::{self, CPU, MEMORY, PODS, Quantity};

/// How one resource of a node divides between the system and the pods.
#[derive(Clone, Debug)]
pub struct NodeResource {
    pub capacity: Quantity,
    /// `None` if the Node does not state it.
    pub capacity_span: Option<Span>,
    pub deductions: Vec<Deduction>,
    pub allocatable: Quantity,
    /// `None` if it was derived.
    pub allocatable_span: Option<Span>,
    /// kube-reserved and system-reserved together, which is all that the kubepods cgroup leaves out.
    pub reserved: Quantity,
}

#[derive(Clone, Copy, Debug)]
pub struct Deduction {
    pub kind: DeductionKind,
    pub amount: Quantity,
    /// `None` for a default.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeductionKind {
    KubeReserved,
    SystemReserved,
    /// With its percentage, if it is one.
    EvictionThreshold(Option<f32>),
    Hugepages,
    /// The gap below a stated allocatable that no pasted configuration accounts for.
    Unexplained,
}

impl NodeResource {
    /// What the kubelet calls allocatable when it sizes cgroups: the eviction threshold is still in it.
    pub fn unreserved(&self) -> Quantity {
        (self.capacity - self.reserved).max(Quantity::ZERO)
    }
}

impl DeductionKind {
    pub fn is_reservation(self) -> bool {
        matches!(self, Self::KubeReserved | Self::SystemReserved | Self::Unexplained)
    }
}

/// The kubelet holds a percentage as a float32, so 10% is a little more than a tenth.
pub fn percent_of(bytes: i128, percent: f32) -> i128 {
    (bytes as f64 * f64::from(percent / 100.0)) as i128
}

pub fn shares(node: &model::Node, kubelet: &Kubelet) -> ByName<NodeResource> {
    let names = node.capacity.names().chain(node.allocatable.names());
    let mut shares: ByName<NodeResource> = names.map(|name| (name.clone(), share(node, kubelet, name))).collect();
    if !shares.contains(PODS) {
        let cpus = shares.get(CPU).map_or(Quantity::ZERO, |cpu| cpu.capacity);
        let (pods, span) = kubelet.max_pods(cpus);
        shares.insert(
            PODS,
            NodeResource {
                capacity: pods,
                capacity_span: span,
                deductions: Vec::new(),
                allocatable: pods,
                allocatable_span: None,
                reserved: Quantity::ZERO,
            },
        );
    }
    shares
}

fn share(node: &model::Node, kubelet: &Kubelet, resource: &Name) -> NodeResource {
    let (written, stated) = (node.capacity.get(resource), node.allocatable.get(resource));
    let mut capacity = written.or(stated).map_or(Quantity::ZERO, |amount| amount.quantity);
    let mut capacity_span = written.map(|amount| amount.span);
    let configures_pods = kubelet.config.max_pods.is_some() || kubelet.config.pods_per_core.is_some();
    if &**resource == PODS && stated.is_none() && configures_pods {
        let cpus = node.capacity.get(CPU).map_or(Quantity::ZERO, |cpus| cpus.quantity);
        let (pods, span) = kubelet.max_pods(cpus);
        if pods < capacity {
            (capacity, capacity_span) = (pods, span);
        }
    }

    let mut deductions = deductions(node, kubelet, resource, capacity);
    let derived = (capacity - deductions.iter().map(|deduction| deduction.amount).sum()).max(Quantity::ZERO);
    let sum_of = |wanted: fn(DeductionKind) -> bool| {
        deductions.iter().filter(|each| wanted(each.kind)).map(|each| each.amount).sum::<Quantity>()
    };
    let mut reserved = sum_of(DeductionKind::is_reservation);
    let threshold = sum_of(|kind| matches!(kind, DeductionKind::EvictionThreshold(_)));
    // The Node's own word outranks a configuration that does not add up to it.
    if let Some(stated) = stated.filter(|stated| stated.quantity != derived) {
        deductions.retain(|deduction| {
            deduction.kind == DeductionKind::Hugepages && deduction.amount <= capacity - stated.quantity
        });
        let gap = capacity - stated.quantity - deductions.iter().map(|deduction| deduction.amount).sum();
        reserved = (gap - threshold).max(Quantity::ZERO);
        if gap.is_positive() {
            deductions.insert(0, Deduction { kind: DeductionKind::Unexplained, amount: gap, span: Some(stated.span) });
        }
    }
    let allocatable = stated.map_or(derived, |stated| stated.quantity);
    NodeResource {
        capacity,
        capacity_span,
        deductions,
        allocatable,
        allocatable_span: stated.map(|stated| stated.span),
        reserved,
    }
}

fn deductions(node: &model::Node, kubelet: &Kubelet, resource: &str, capacity: Quantity) -> Vec<Deduction> {
    let mut deductions = kubelet_reservations(kubelet, resource, capacity);
    for (name, pages) in node.capacity.iter() {
        if resource == MEMORY && quantity::is_hugepages(name) && pages.quantity.is_positive() {
            deductions.push(Deduction {
                kind: DeductionKind::Hugepages,
                amount: pages.quantity,
                span: Some(pages.span),
            });
        }
    }
    deductions
}

/// kube-reserved, system-reserved and the hard eviction threshold.
pub fn kubelet_reservations(kubelet: &Kubelet, resource: &str, capacity: Quantity) -> Vec<Deduction> {
    let reserved = |kind, setting: Option<(Quantity, Span)>| {
        setting.map(|(amount, span)| Deduction { kind, amount, span: Some(span) })
    };
    let eviction = kubelet.eviction_threshold(resource).map(|(threshold, span)| match threshold {
        Threshold::Amount(amount) => Deduction { kind: DeductionKind::EvictionThreshold(None), amount, span },
        Threshold::Percent(percent) => {
            let bytes = percent_of(capacity.value(), percent);
            Deduction {
                kind: DeductionKind::EvictionThreshold(Some(percent)),
                amount: Quantity::from_bytes(bytes),
                span,
            }
        }
    });
    let kube = reserved(DeductionKind::KubeReserved, kubelet.kube_reserved(resource));
    let system = reserved(DeductionKind::SystemReserved, kubelet.system_reserved(resource));
    [kube, system, eviction].into_iter().flatten().filter(|deduction| deduction.amount.is_positive()).collect()
}
