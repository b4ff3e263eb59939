//! The node that a pool launches: a [`NodeTemplate`] with the pool's settings, and the labels that its provider adds.

use std::sync::Arc;

use super::allocatable::get_threshold_quantity;
use super::instances::Instance;
use super::launch::{Launch, Launcher};
use super::presets::Resources;
use super::{NodeTemplate, mig};
use crate::model::{
    self, AKS_POOL_LABELS, Amount, EKS_POOL_LABEL, Effect, GKE_POOL_LABEL, HOSTNAME_LABEL, KARPENTER_POOL_LABEL,
    KubeletConfiguration, Labels, Marks, NodePool, OS_LABEL, Origin, PoolKind, ResourceList, Taint, Threshold,
};
use crate::options::{NewNode, Provider};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};

pub const INSTANCE_TYPE_LABEL: &str = "node.kubernetes.io/instance-type";
pub const ARCH_LABEL: &str = "kubernetes.io/arch";
const AUTO_MODE_MAX_PODS: u32 = 110;
/// The kubelet still sets the first of each pair, to the value of the second.
const BETA_LABELS: [(&str, &str); 3] = [
    ("beta.kubernetes.io/arch", ARCH_LABEL),
    ("beta.kubernetes.io/os", OS_LABEL),
    ("beta.kubernetes.io/instance-type", INSTANCE_TYPE_LABEL),
];
/// By a word of the card's name.
const GKE_ACCELERATORS: [(&str, &str); 3] =
    [("T4", "nvidia-tesla-t4"), ("L4", "nvidia-l4"), ("H100", "nvidia-h100-80gb")];

impl NodeTemplate {
    /// The error says what is wrong with the type or the size.
    pub fn of_pool(pool: &NodePool, instance: Option<&str>) -> Result<Self, podcalc_yaml::Markup> {
        let settings = &pool.settings;
        let kubelet = settings.kubelet.as_deref();
        let mut spec = NewNode {
            instance: instance.map(String::from),
            provider: pool.provider,
            cpus: pool.cpus,
            memory_gib: pool.memory_gib,
            max_pods: settings.max_pods.or(kubelet.and_then(|kubelet| Some(kubelet.max_pods.as_ref()?.value))),
            ..NewNode::default()
        };
        let by = match pool.kind {
            PoolKind::Karpenter | PoolKind::AutoMode => Launcher::Karpenter,
            PoolKind::SelfManagedNodeGroup => Launcher::SelfManaged,
            _ => Launcher::Managed,
        };
        let launch = Launch { by, prefix_delegation: settings.prefix_delegation };
        let mut template = Self::launched(&spec, launch)?;
        if let Some(pods_per_core) = kubelet.and_then(|kubelet| kubelet.pods_per_core.as_ref()) {
            spec.max_pods =
                Some((template.size.cpus * i128::from(pods_per_core.value)).min(template.size.max_pods) as u32);
            template = Self::launched(&spec, launch)?;
        }
        if pool.kind == PoolKind::AutoMode && template.size.max_pods > AUTO_MODE_MAX_PODS.into() {
            spec.max_pods = Some(AUTO_MODE_MAX_PODS);
            template = Self::launched(&spec, launch)?;
        }
        // EC2 reports a part of a GPU as none, so Karpenter launches no such type for a pod that requests one.
        if pool.is_karpenter()
            && template.provider == Provider::Eks
            && template.instance.is_some_and(Instance::has_part_of_gpu)
        {
            template.gpus = 0;
        }
        template.size.disk = settings.disk_bytes.unwrap_or(template.size.disk).max(0);
        Ok(template)
    }

    /// It has no name or zone yet.
    pub fn node_of_pool(&self, pool: &NodePool) -> model::Node {
        let mut node = Arc::unwrap_or_clone(self.nodes(1).swap_remove(0));
        node.meta.span = pool.span;
        node.meta.labels.remove(HOSTNAME_LABEL);
        for (key, value) in self.labels_in_pool(pool).iter() {
            node.meta.labels.insert(key.clone(), value.clone());
        }
        node.taints.clone_from(&pool.taints);
        // GKE keeps other pods off its GPU nodes.
        if self.provider == Provider::Gke && self.gpus > 0 {
            let (key, value) = ("nvidia.com/gpu".into(), "present".into());
            node.taints.push(Taint { key, value, effect: Effect::NoSchedule, span: pool.span });
        }
        if let Some(kubelet) = &pool.settings.kubelet {
            self.reserve_as(kubelet, &mut node);
        }
        node.usd_per_hour = pool.usd_per_hour;
        node.pool = Some(pool.name.clone());
        node
    }

    /// Each setting replaces the provider's own for its resource alone.
    fn reserve_as(&self, kubelet: &KubeletConfiguration, node: &mut model::Node) {
        let default = self.provider.reservation(self.size);
        let Resources { milli_cpu, memory, disk } = default.reserved;
        let memory_threshold = Threshold::Amount(Quantity::from_bytes(default.memory_threshold));
        let disk_threshold = Threshold::Percent(default.disk_threshold_percent);
        for (resource, reserved, signal, threshold) in [
            (CPU, Quantity::from_milli(milli_cpu), "", Threshold::Amount(Quantity::ZERO)),
            (MEMORY, Quantity::from_bytes(memory), "memory.available", memory_threshold),
            (EPHEMERAL_STORAGE, Quantity::from_bytes(disk), "nodefs.available", disk_threshold),
        ] {
            let stated = |list: &ResourceList| list.get(resource).map(|amount| amount.quantity);
            let capacity = stated(&node.capacity).unwrap_or(Quantity::ZERO);
            let own_threshold = kubelet.eviction_hard.as_ref().and_then(|signals| signals.value.get(signal));
            let threshold = match own_threshold.map_or(threshold, |own| own.value) {
                Threshold::Amount(amount) => amount,
                Threshold::Percent(percent) => Quantity::from_bytes(get_threshold_quantity(percent, capacity.value())),
            };
            let reserved = match &kubelet.reserved_system_cpus {
                Some(cpus) if resource == CPU => Quantity::from_units(cpus.value.into()),
                _ => {
                    stated(&kubelet.kube_reserved).unwrap_or(reserved)
                        + stated(&kubelet.system_reserved).unwrap_or(Quantity::ZERO)
                }
            };
            let allocatable = (capacity - reserved - threshold).max(Quantity::ZERO);
            node.allocatable.insert(resource, Amount::new(allocatable, Default::default(), Origin::Manifest));
        }
    }

    /// All but the host name and the zone. The pool's own labels win.
    pub fn labels_in_pool(&self, pool: &NodePool) -> Labels {
        let mut labels = Labels::default();
        labels.insert(OS_LABEL, "linux".into());
        labels.insert(ARCH_LABEL, self.arch().into());
        if let Some(instance) = self.instance {
            labels.insert(INSTANCE_TYPE_LABEL, instance.name.into());
            add_labels_of_type(instance, pool, &mut labels);
        }
        if self.gpus > 0 && self.instance.is_some_and(|instance| instance.gpu_model.starts_with("NVIDIA")) {
            labels.insert("nvidia.com/gpu.present", "true".into());
            labels.insert(mig::COUNT_LABEL, self.gpus.to_string().into());
        }
        let pool_labels: &[&str] = match (pool.kind, self.provider) {
            (PoolKind::Karpenter | PoolKind::AutoMode, _) => &[KARPENTER_POOL_LABEL],
            (PoolKind::SelfManagedNodeGroup, _) => &[],
            (_, Provider::Eks) => {
                labels.insert("eks.amazonaws.com/capacityType", "ON_DEMAND".into());
                &[EKS_POOL_LABEL]
            }
            (_, Provider::Gke) => &[GKE_POOL_LABEL],
            (_, Provider::Aks) => &AKS_POOL_LABELS,
            (_, Provider::OpenShift) => {
                labels.insert("node-role.kubernetes.io/worker", "".into());
                &[]
            }
            _ => &[],
        };
        if pool.kind == PoolKind::AutoMode {
            labels.insert(Marks::EKS_COMPUTE_TYPE, "auto".into());
        }
        for label in pool_labels {
            labels.insert(*label, pool.name.clone());
        }
        for (key, value) in pool.labels.iter() {
            labels.insert(key.clone(), value.clone());
        }
        for (beta, label) in BETA_LABELS {
            if let Some(value) = labels.get(label).cloned() {
                labels.insert(beta, value);
            }
        }
        labels
    }
}

/// The label that the provider's disk driver gives a node for its zone. Volumes and classes often name it.
pub fn disk_zone_label(pool: &NodePool, provider: Provider) -> Option<&'static str> {
    match provider {
        _ if pool.kind == PoolKind::AutoMode => Some("topology.ebs.csi.eks.amazonaws.com/zone"),
        Provider::Eks => Some("topology.ebs.csi.aws.com/zone"),
        Provider::Gke => Some("topology.gke.io/zone"),
        Provider::Aks => Some("topology.disk.csi.azure.com/zone"),
        _ => None,
    }
}

/// The start of each label by which the pool's launcher describes an instance type.
pub fn type_label_prefix(pool: &NodePool) -> &'static str {
    match (pool.kind, pool.provider) {
        (PoolKind::AutoMode, _) => "eks.amazonaws.com/instance-",
        (_, Some(Provider::Aks)) => "karpenter.azure.com/sku-",
        _ => "karpenter.k8s.aws/instance-",
    }
}

/// Whether podcalc's list of types gives the label that ends in `name`, for the types that have it.
pub fn is_known_type_label(name: &str) -> bool {
    let known = "category family generation size cpu cpu-manufacturer memory hypervisor gpu-count gpu-name \
        gpu-manufacturer name version";
    known.split(' ').any(|known| known == name)
}

fn add_labels_of_type(instance: &Instance, pool: &NodePool, labels: &mut Labels) {
    if instance.provider == Provider::Gke {
        labels.insert("cloud.google.com/machine-family", instance.family().into());
        for (card, name) in GKE_ACCELERATORS {
            if instance.gpu_model.split(' ').any(|word| word == card) {
                labels.insert("cloud.google.com/gke-accelerator", name.into());
            }
        }
    }
    if !pool.is_karpenter() {
        return;
    }
    let prefix = type_label_prefix(pool);
    let mut add = |name: &str, value: &str| labels.insert(format!("{prefix}{name}"), value.into());
    add("cpu", &instance.cpus.to_string());
    add("memory", &instance.memory_mib.to_string());
    if let Some((maker, card)) = instance.gpu_model.to_lowercase().split_once(' ') {
        add("gpu-count", &instance.gpus.to_string());
        add("gpu-manufacturer", maker);
        add("gpu-name", card.split([' ', '-']).next().unwrap_or(card));
    }
    let family = instance.family();
    if instance.provider == Provider::Aks {
        add("name", instance.name);
        add("family", family.get(..1).unwrap_or(family));
        add("version", instance.name.rsplit_once("_v").map_or("1", |(_, version)| version));
        return;
    }
    // `c7gn` is the category `c`, the generation 7, and then its options.
    let (category, rest) = family.split_at(family.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(family.len()));
    let rest = rest.trim_start_matches('-');
    let (generation, options) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let size = instance.name.rsplit('.').next().unwrap_or("");
    add("category", category);
    add("family", family);
    add("generation", generation);
    add("size", size);
    let x86_maker =
        if options.starts_with('a') || family == "g5" || family.starts_with("g6") { "amd" } else { "intel" };
    add("cpu-manufacturer", if instance.arch == "arm64" { "aws" } else { x86_maker });
    // Only Nitro can use prefixes.
    let hypervisor = if instance.addressable_pods(true) == instance.addressable_pods(false) { "xen" } else { "nitro" };
    add("hypervisor", if size.starts_with("metal") { "" } else { hypervisor });
}
