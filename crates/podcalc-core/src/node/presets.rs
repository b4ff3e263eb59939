//! What each provider keeps back from a node. `docs/nodes.md` compares these with real nodes.

use super::allocatable::get_threshold_quantity;
use crate::options::Provider;

pub const MI: i128 = 1 << 20;
pub const GI: i128 = 1 << 30;

/// A machine as it is sold. Memory and disk are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub cpus: i128,
    pub memory: i128,
    pub disk: i128,
    pub max_pods: i128,
    /// GKE's E2 types that share a core.
    pub is_shared_core: bool,
}

/// The resources that a kubelet can reserve. Memory and disk are in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resources {
    pub milli_cpu: i128,
    pub memory: i128,
    pub disk: i128,
}

/// A provider's kubelet settings for one size of machine.
#[derive(Clone, Copy, Debug)]
pub struct Reservation {
    /// kube-reserved and system-reserved together.
    pub reserved: Resources,
    /// The hard eviction threshold, in bytes.
    pub memory_threshold: i128,
    pub disk_threshold_percent: f32,
}

/// One band of a progressive reservation, like a tax bracket.
struct Tier {
    up_to: i128,
    /// In hundredths of a percent.
    rate: i128,
}

/// In millicores. GKE and EKS share these.
const CPU_TIERS: &[Tier] = &[
    Tier { up_to: 1000, rate: 600 },
    Tier { up_to: 2000, rate: 100 },
    Tier { up_to: 4000, rate: 50 },
    Tier { up_to: i128::MAX, rate: 25 },
];

/// In MiB. Real nodes put the edges at 4000, 8000 and 16000 MiB, where Google's guide says 4, 8 and 16 GiB.
const GKE_MEMORY_TIERS: &[Tier] = &[
    Tier { up_to: 4000, rate: 2500 },
    Tier { up_to: 8000, rate: 2000 },
    Tier { up_to: 16_000, rate: 1000 },
    Tier { up_to: 128_000, rate: 600 },
    Tier { up_to: i128::MAX, rate: 200 },
];

/// Takes each tier's rate of the part of `amount` that lies in that tier.
fn tiered(amount: i128, tiers: &[Tier]) -> i128 {
    let mut sum = 0;
    let mut from = 0;
    for tier in tiers {
        let part = (amount.min(tier.up_to) - from).max(0);
        sum += part * tier.rate;
        from = tier.up_to;
    }
    sum / 10_000
}

fn gke_reserved(size: Size) -> Resources {
    Resources {
        milli_cpu: if size.is_shared_core { 1060 } else { tiered(size.cpus * 1000, CPU_TIERS) },
        memory: if size.memory < GI { 255 * MI } else { tiered(size.memory / MI, GKE_MEMORY_TIERS) * MI },
        disk: (size.disk / 2).min(size.disk * 35 / 100 + 6 * GI).min(100 * GI),
    }
}

fn eks_reserved(size: Size) -> Resources {
    Resources { milli_cpu: tiered(size.cpus * 1000, CPU_TIERS), memory: (11 * size.max_pods + 255) * MI, disk: GI }
}

fn aks_reserved(size: Size) -> Resources {
    let milli_cpu = match size.cpus {
        ..=1 => 60,
        2..=4 => 60 + 20 * size.cpus,
        _ => 100 + 10 * size.cpus,
    };
    let memory = ((20 * size.max_pods + 50) * MI).min(size.memory / 4);
    Resources { milli_cpu, memory, disk: 0 }
}

impl Provider {
    pub(crate) const ALL: [Self; 6] = [Self::Gke, Self::Eks, Self::Aks, Self::OpenShift, Self::K3s, Self::Kubeadm];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Gke => "GKE",
            Self::Eks => "EKS",
            Self::Aks => "AKS",
            Self::OpenShift => "OpenShift",
            Self::K3s => "k3s",
            Self::Kubeadm => "kubeadm",
        }
    }

    /// Where the rule was read, and when.
    pub(crate) fn source(self) -> &'static str {
        match self {
            Self::Gke => "Google's node sizing guide, 2026-10",
            Self::Eks => "amazon-eks-ami for AL2023, 2026-07",
            Self::Aks => "the AKS reservation docs for 1.29 and later, 2026-12",
            Self::OpenShift => "machine-config-operator's defaults, 2026-12",
            Self::K3s => "the k3s kubelet's defaults, 2026-12",
            Self::Kubeadm => "the kubelet's defaults, 2026-12",
        }
    }

    pub(crate) fn default_max_pods(self) -> u32 {
        if matches!(self, Self::Aks | Self::OpenShift) { 250 } else { 110 }
    }

    /// What the kernel sees of a machine. Some memory goes to firmware and the kernel itself, which is estimated here.
    pub(crate) fn capacity(self, size: Size) -> Resources {
        let lost = match self {
            Self::Eks => size.memory * 53 / 1000,
            _ => size.memory / 64 + 80 * MI + size.memory * 175 / 100_000,
        };
        let memory_kib = (size.memory - lost) / 1024;
        Resources { milli_cpu: size.cpus * 1000, memory: memory_kib * 1024, disk: size.disk }
    }

    pub(crate) fn reservation(self, size: Size) -> Reservation {
        let reserved = match self {
            Self::Gke => gke_reserved(size),
            Self::Eks => eks_reserved(size),
            Self::Aks => aks_reserved(size),
            Self::OpenShift => Resources { milli_cpu: 500, memory: GI, disk: GI },
            Self::K3s | Self::Kubeadm => Resources::default(),
        };
        match self {
            Self::K3s => Reservation { reserved, memory_threshold: 0, disk_threshold_percent: 5.0 },
            _ => Reservation { reserved, memory_threshold: 100 * MI, disk_threshold_percent: 10.0 },
        }
    }
}

impl Reservation {
    pub fn allocatable(self, capacity: Resources) -> Resources {
        let disk_threshold = get_threshold_quantity(self.disk_threshold_percent, capacity.disk);
        Resources {
            milli_cpu: (capacity.milli_cpu - self.reserved.milli_cpu).max(0),
            memory: (capacity.memory - self.reserved.memory - self.memory_threshold).max(0),
            disk: (capacity.disk - self.reserved.disk - disk_threshold).max(0),
        }
    }
}

// `Provider` is public API, so the sibling crates reach these through functions.
pub const PROVIDERS: [Provider; 6] = Provider::ALL;

pub fn provider_title(provider: Provider) -> &'static str {
    provider.title()
}

pub fn provider_source(provider: Provider) -> &'static str {
    provider.source()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(cpus: i128, memory_gib: i128, max_pods: i128) -> Size {
        Size { cpus, memory: memory_gib * GI, disk: 100 * GI, max_pods, is_shared_core: false }
    }

    /// Takes a real node's capacities, and gives millicores, KiB of memory and bytes of disk.
    fn allocatable(provider: Provider, size: Size, memory_kib: i128, disk_kib: i128) -> [i128; 3] {
        let capacity = Resources { milli_cpu: size.cpus * 1000, memory: memory_kib * 1024, disk: disk_kib * 1024 };
        let allocatable = provider.reservation(size).allocatable(capacity);
        [allocatable.milli_cpu, allocatable.memory / 1024, allocatable.disk]
    }

    #[test]
    fn presets_reproduce_real_nodes() {
        assert_eq!(
            allocatable(Provider::Eks, size(2, 4, 17), 3_967_476, 20_959_212),
            [1930, 3_412_468, 18_242_267_924]
        );
        assert_eq!(
            allocatable(Provider::Eks, size(2, 8, 29), 7_951_036, 83_873_772),
            [1930, 7_260_860, 76_224_326_324]
        );
        let shared_core = Size { is_shared_core: true, ..size(2, 4, 110) };
        assert_eq!(allocatable(Provider::Gke, shared_core, 4_025_932, 98_831_908), [940, 2_880_076, 47_060_071_478]);
    }

    #[test]
    fn presets_differ_from_other_real_nodes_as_documented() {
        let [cpu, memory, disk] = allocatable(Provider::Gke, size(4, 16, 110), 16_393_264, 98_831_908);
        assert_eq!([cpu, (memory - 13_498_416) / 1024, disk], [3920, 104, 47_060_071_478]);
        let [cpu, memory, disk] = allocatable(Provider::Aks, size(2, 4, 110), 4_025_836, 129_886_128);
        assert_eq!([cpu, (memory - 2_209_260) / 1024, disk], [1900, 650, 119_703_055_367]);
        assert_eq!(aks_reserved(size(2, 8, 30)).memory, 650 * MI);
    }
}
