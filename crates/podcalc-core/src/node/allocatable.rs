//! allocatable = capacity - kube-reserved - system-reserved - hard eviction threshold - hugepages

use podcalc_yaml::Span;

use super::{Kubelet, Setting};
use crate::model::{self, Amount, ByName, Threshold};
use crate::quantity::{self, CPU, MEMORY, PODS, Quantity};

/// How one resource of a node divides between the system and the pods.
#[derive(Clone, Debug)]
pub struct NodeResource {
    pub capacity: Quantity,
    /// `None` if the Node does not state its capacity.
    pub capacity_span: Option<Span>,
    /// What lies between capacity and allocatable.
    pub deductions: Vec<Deduction>,
    pub allocatable: Quantity,
    /// `None` if allocatable was worked out from the kubelet's settings.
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
    /// The gap between capacity and a stated allocatable, when the kubelet's settings do not account for it.
    Unexplained,
}

impl DeductionKind {
    pub fn is_reservation(self) -> bool {
        matches!(self, Self::KubeReserved | Self::SystemReserved | Self::Unexplained)
    }

    fn is_eviction_threshold(self) -> bool {
        matches!(self, Self::EvictionThreshold(_))
    }
}

impl NodeResource {
    /// What the kubelet sizes cgroups by. Unlike the Node's allocatable, it still includes the eviction threshold.
    ///
    /// `getNodeAllocatableAbsolute` in `pkg/kubelet/cm/node_container_manager_linux.go`.
    #[doc(alias = "getNodeAllocatableAbsolute")]
    pub fn get_node_allocatable_absolute(&self) -> Quantity {
        (self.capacity - self.reserved).max(Quantity::ZERO)
    }

    fn derived(capacity: Quantity, capacity_span: Option<Span>, deductions: Vec<Deduction>) -> Self {
        Self {
            capacity,
            capacity_span,
            allocatable: (capacity - sum(&deductions)).max(Quantity::ZERO),
            allocatable_span: None,
            reserved: sum_of_kind(&deductions, DeductionKind::is_reservation),
            deductions,
        }
    }

    /// The allocatable that a Node states outranks settings that do not add up to it.
    fn set_stated_allocatable(&mut self, stated: &Amount) {
        if stated.quantity != self.allocatable {
            let threshold = sum_of_kind(&self.deductions, DeductionKind::is_eviction_threshold);
            let gap = self.capacity - stated.quantity;
            // Huge pages come from the Node itself, so they still hold.
            self.deductions.retain(|deduction| deduction.kind == DeductionKind::Hugepages && deduction.amount <= gap);
            let unexplained = gap - sum(&self.deductions);
            self.reserved = (unexplained - threshold).max(Quantity::ZERO);
            if unexplained.is_positive() {
                let span = Some(stated.span);
                self.deductions.insert(0, Deduction { kind: DeductionKind::Unexplained, amount: unexplained, span });
            }
        }
        self.allocatable = stated.quantity;
        self.allocatable_span = Some(stated.span);
    }
}

fn sum(deductions: &[Deduction]) -> Quantity {
    sum_of_kind(deductions, |_| true)
}

fn sum_of_kind(deductions: &[Deduction], is_wanted: fn(DeductionKind) -> bool) -> Quantity {
    deductions.iter().filter(|deduction| is_wanted(deduction.kind)).map(|deduction| deduction.amount).sum()
}

/// Every resource that a Node lists, and `pods` even if the Node does not list it.
pub fn node_resources(node: &model::Node, kubelet: &Kubelet) -> ByName<NodeResource> {
    let only_allocatable = node.allocatable.names().filter(|name| !node.capacity.contains(name));
    let names = node.capacity.names().chain(only_allocatable);
    let mut resources: ByName<_> = names.map(|name| (name.clone(), node_resource(node, kubelet, name))).collect();
    if !resources.contains(PODS) {
        let cpus = resources.get(CPU).map_or(Quantity::ZERO, |cpu| cpu.capacity);
        let max_pods = kubelet.max_pods(cpus);
        resources.insert(PODS, NodeResource::derived(Quantity::from_units(max_pods.value), max_pods.span, Vec::new()));
    }
    resources
}

fn node_resource(node: &model::Node, kubelet: &Kubelet, name: &str) -> NodeResource {
    let (capacity, capacity_span) = capacity(node, kubelet, name);
    let mut deductions = get_node_allocatable_reservation(kubelet, name, capacity);
    if name == MEMORY {
        add_hugepages(node, &mut deductions);
    }
    let mut resource = NodeResource::derived(capacity, capacity_span, deductions);
    if let Some(stated) = node.allocatable.get(name) {
        resource.set_stated_allocatable(stated);
    }
    resource
}

/// A resource's capacity, with the line that gives it. Allocatable stands in if the Node states no capacity.
fn capacity(node: &model::Node, kubelet: &Kubelet, name: &str) -> (Quantity, Option<Span>) {
    let allocatable = node.allocatable.get(name);
    let Some(stated) = node.capacity.get(name) else {
        return (allocatable.map_or(Quantity::ZERO, |amount| amount.quantity), None);
    };
    let configures_pods = kubelet.config.max_pods.is_some() || kubelet.config.pods_per_core.is_some();
    if name == PODS && allocatable.is_none() && configures_pods {
        let cpus = node.capacity.get(CPU).map_or(Quantity::ZERO, |cpus| cpus.quantity);
        let max_pods = kubelet.max_pods(cpus);
        let pods = Quantity::from_units(max_pods.value);
        if pods < stated.quantity {
            return (pods, max_pods.span);
        }
    }
    (stated.quantity, Some(stated.span))
}

/// Huge pages are set aside from ordinary memory.
fn add_hugepages(node: &model::Node, deductions: &mut Vec<Deduction>) {
    for (name, pages) in node.capacity.iter() {
        if quantity::is_huge_page_resource_name(name) && pages.quantity.is_positive() {
            let span = Some(pages.span);
            deductions.push(Deduction { kind: DeductionKind::Hugepages, amount: pages.quantity, span });
        }
    }
}

/// kube-reserved, system-reserved and the hard eviction threshold of one resource, where they are above zero.
///
/// `GetNodeAllocatableReservation` in `pkg/kubelet/cm/node_container_manager_linux.go`.
#[doc(alias = "GetNodeAllocatableReservation")]
fn get_node_allocatable_reservation(kubelet: &Kubelet, resource: &str, capacity: Quantity) -> Vec<Deduction> {
    let mut deductions = Vec::new();
    if let Some(Setting { value, span }) = kubelet.kube_reserved(resource) {
        deductions.push(Deduction { kind: DeductionKind::KubeReserved, amount: value, span });
    }
    if let Some(Setting { value, span }) = kubelet.system_reserved(resource) {
        deductions.push(Deduction { kind: DeductionKind::SystemReserved, amount: value, span });
    }
    if let Some(threshold) = kubelet.hard_eviction_threshold(resource) {
        deductions.push(hard_eviction_reservation(threshold, capacity.value()));
    }
    deductions.retain(|deduction| deduction.amount.is_positive());
    deductions
}

/// `hardEvictionReservation` in `pkg/kubelet/cm/helpers.go`.
#[doc(alias = "hardEvictionReservation")]
fn hard_eviction_reservation(threshold: Setting<Threshold>, capacity_bytes: i128) -> Deduction {
    let (amount, percent) = match threshold.value {
        Threshold::Amount(amount) => (amount, None),
        Threshold::Percent(percent) => {
            (Quantity::from_bytes(get_threshold_quantity(percent, capacity_bytes)), Some(percent))
        }
    };
    Deduction { kind: DeductionKind::EvictionThreshold(percent), amount, span: threshold.span }
}

/// A percentage of capacity, in bytes. The kubelet holds the fraction as a float32, so 10% is a little over a tenth.
///
/// `GetThresholdQuantity` in `pkg/kubelet/eviction/api/types.go`.
#[doc(alias = "GetThresholdQuantity")]
pub fn get_threshold_quantity(percent: f32, capacity_bytes: i128) -> i128 {
    (capacity_bytes as f64 * f64::from(percent / 100.0)) as i128
}

/// The kubelet is set to reserve more of a resource than its node has.
pub struct ExcessReservation {
    pub reserved: Quantity,
    pub capacity: Quantity,
    /// The line of the largest reservation, or of the capacity if that reservation is a default.
    pub span: Span,
}

/// The check that stops a kubelet from starting. `None` if it passes, or if the Node states no capacity.
///
/// `validateNodeAllocatable` in `pkg/kubelet/cm/node_container_manager_linux.go`.
#[doc(alias = "validateNodeAllocatable")]
pub fn validate_node_allocatable(node: &model::Node, kubelet: &Kubelet, resource: &str) -> Option<ExcessReservation> {
    let capacity = node.capacity.get(resource)?;
    let reservations = get_node_allocatable_reservation(kubelet, resource, capacity.quantity);
    let reserved = sum(&reservations);
    if !capacity.quantity.is_positive() || reserved <= capacity.quantity {
        return None;
    }
    let largest = reservations.iter().max_by_key(|reservation| reservation.amount)?;
    Some(ExcessReservation { reserved, capacity: capacity.quantity, span: largest.span.unwrap_or(capacity.span) })
}
