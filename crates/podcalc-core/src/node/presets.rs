//! What each provider keeps back from a node. `docs/nodes.md` compares these with real nodes.

use crate::options::Provider;

pub const MI: i128 = 1 << 20;
pub const GI: i128 = 1 << 30;

/// A machine as it is sold.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub cpus: i128,
    pub memory: i128,
    pub disk: i128,
    pub max_pods: i128,
    /// GKE's E2 types that share a core.
    pub is_shared_core: bool,
}

/// Millicores and bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reservation {
    pub cpu: i128,
    pub memory: i128,
    pub disk: i128,
    pub memory_threshold: i128,
    pub disk_threshold_percent: f32,
}

/// The sum over tiers of the part of `amount` that lies in each, times its rate in hundredths of a percent.
fn tiered(amount: i128, tiers: &[(i128, i128)]) -> i128 {
    let edges = [0].into_iter().chain(tiers.iter().map(|(edge, _)| *edge));
    edges.zip(tiers).map(|(from, (to, rate))| (amount.min(*to) - from).max(0) * rate).sum::<i128>() / 10_000
}

fn tiered_cpu(cpus: i128) -> i128 {
    tiered(cpus * 1000, &[(1000, 600), (2000, 100), (4000, 50), (i128::MAX, 25)])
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

    pub(crate) fn default_max_pods(self) -> i128 {
        if matches!(self, Self::Aks | Self::OpenShift) { 250 } else { 110 }
    }

    /// What the kernel sees of the memory that is sold, in whole KiB.
    pub(crate) fn memory_capacity(self, nominal: i128) -> i128 {
        let lost =
            if self == Self::Eks { nominal * 53 / 1000 } else { nominal / 64 + 80 * MI + nominal * 175 / 100_000 };
        (nominal - lost) / 1024 * 1024
    }

    pub(crate) fn reservation(self, size: Size) -> Reservation {
        let usual = Reservation { memory_threshold: 100 * MI, disk_threshold_percent: 10.0, ..Reservation::default() };
        match self {
            Self::Gke => Reservation {
                cpu: if size.is_shared_core { 1060 } else { tiered_cpu(size.cpus) },
                // Real nodes put the edges at 4000, 8000 and 16000 MiB, where the guide says 4, 8 and 16 GiB.
                memory: match size.memory / MI {
                    ..1024 => 255 * MI,
                    mib => {
                        tiered(mib, &[(4000, 2500), (8000, 2000), (16_000, 1000), (128_000, 600), (i128::MAX, 200)])
                            * MI
                    }
                },
                disk: (size.disk / 2).min(size.disk * 35 / 100 + 6 * GI).min(100 * GI),
                ..usual
            },
            Self::Eks => {
                Reservation { cpu: tiered_cpu(size.cpus), memory: (11 * size.max_pods + 255) * MI, disk: GI, ..usual }
            }
            Self::Aks => Reservation {
                cpu: match size.cpus {
                    ..=1 => 60,
                    cpus @ ..=4 => 60 + 20 * cpus,
                    cpus => 100 + 10 * cpus,
                },
                memory: ((20 * size.max_pods + 50) * MI).min(size.memory / 4),
                ..usual
            },
            Self::OpenShift => Reservation { cpu: 500, memory: GI, disk: GI, ..usual },
            Self::K3s => Reservation { disk_threshold_percent: 5.0, ..Reservation::default() },
            Self::Kubeadm => usual,
        }
    }
}

impl Reservation {
    /// Of CPU, memory and disk, given their capacities.
    pub fn allocatable(self, [cpu, memory, disk]: [i128; 3]) -> [i128; 3] {
        let disk_threshold = super::allocatable::percent_of(disk, self.disk_threshold_percent);
        [cpu - self.cpu, memory - self.memory - self.memory_threshold, disk - self.disk - disk_threshold]
            .map(|left| left.max(0))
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

    /// Takes a real node's size and capacities in KiB, and gives millicores, KiB of memory and bytes of disk.
    fn allocatable(
        provider: Provider,
        (cpus, gib, max_pods, is_shared_core): (i128, i128, i128, bool),
        memory: i128,
        disk: i128,
    ) -> [i128; 3] {
        let size = Size { cpus, memory: gib * GI, disk: 100 * GI, max_pods, is_shared_core };
        let [cpu, memory, disk] = provider.reservation(size).allocatable([cpus * 1000, memory * 1024, disk * 1024]);
        [cpu, memory / 1024, disk]
    }

    #[test]
    fn presets_reproduce_real_nodes() {
        assert_eq!(
            allocatable(Provider::Eks, (2, 4, 17, false), 3_967_476, 20_959_212),
            [1930, 3_412_468, 18_242_267_924]
        );
        assert_eq!(
            allocatable(Provider::Eks, (2, 8, 29, false), 7_951_036, 83_873_772),
            [1930, 7_260_860, 76_224_326_324]
        );
        assert_eq!(
            allocatable(Provider::Gke, (2, 4, 110, true), 4_025_932, 98_831_908),
            [940, 2_880_076, 47_060_071_478]
        );
    }

    #[test]
    fn presets_differ_from_other_real_nodes_as_documented() {
        let [cpu, memory, disk] = allocatable(Provider::Gke, (4, 16, 110, false), 16_393_264, 98_831_908);
        assert_eq!([cpu, (memory - 13_498_416) / 1024, disk], [3920, 104, 47_060_071_478]);
        let [cpu, memory, disk] = allocatable(Provider::Aks, (2, 4, 110, false), 4_025_836, 129_886_128);
        assert_eq!([cpu, (memory - 2_209_260) / 1024, disk], [1900, 650, 119_703_055_367]);
        let aks =
            Provider::Aks.reservation(Size { cpus: 2, memory: 8 * GI, disk: 0, max_pods: 30, is_shared_core: false });
        assert_eq!(aks.memory, 650 * MI);
    }
}
