//! The cgroups from the root down to one pod's containers, each with the share of its parent that its weight gives it.

use super::running_containers;
use crate::admission::Pod;
use crate::cgroup::{self, File, Host};
use crate::pod::QosClass;
use crate::quantity::Quantity;

pub enum WeightedKind {
    /// One that competes with kubepods, such as `system.slice`.
    System(String),
    Kubepods,
    /// The cgroup that holds all pods of a QoS class, by its name.
    Tier(&'static str),
    /// A tier with no pod in it, which takes no CPU from its siblings.
    EmptyTier(&'static str),
    /// This many pods, with their weights added up.
    OtherPods(u64),
    Pod,
    /// By its index in the spec.
    Container(usize),
}

pub struct WeightedCgroup {
    pub kind: WeightedKind,
    /// `None` if it depends on something that is not in the input.
    pub weight: Option<i128>,
    /// Its part of its parent's CPU time while all its siblings are busy, and no limit holds any of them back.
    /// `None` if its own weight or a sibling's is not known.
    pub share: Option<f64>,
    pub children: Vec<Self>,
}

impl WeightedCgroup {
    /// The children of the root cgroup. `others` are the node's other pods, each with its number of copies.
    pub fn tree(host: &Host<'_>, pod: &Pod, others: &[(&Pod, u64)]) -> Vec<Self> {
        let host = &Host { explain: false, ..*host };
        let tiers = cgroup::tiers(host, &[others, &[(pod, 1)]].concat());

        let mut in_kubepods = pods_of_class(host, pod, others, QosClass::Guaranteed);
        for (class, name, tier) in [
            (QosClass::Burstable, "burstable", &tiers.burstable),
            (QosClass::BestEffort, "besteffort", &tiers.besteffort),
        ] {
            let pods = pods_of_class(host, pod, others, class);
            let kind = if pods.is_empty() { WeightedKind::EmptyTier(name) } else { WeightedKind::Tier(name) };
            // Only the pod's own tier is opened up.
            let children = if class == pod.qos { pods } else { Vec::new() };
            in_kubepods.push(Self::new(kind, &tier.files, children));
        }

        let mut in_root = vec![Self::new(WeightedKind::Kubepods, &tiers.kubepods.files, in_kubepods)];
        for system in cgroup::system(host) {
            let name = system.path.trim_matches('/');
            // A reservation's cgroup may lie inside a slice, and then does not compete with kubepods.
            if !name.contains('/') {
                in_root.push(Self::new(WeightedKind::System(name.into()), &system.files, Vec::new()));
            }
        }
        set_shares(&mut in_root);
        in_root
    }

    fn new(kind: WeightedKind, files: &[File], mut children: Vec<Self>) -> Self {
        set_shares(&mut children);
        Self { kind, weight: cgroup::cpu_weight(files), share: None, children }
    }

    fn competing_weight(&self) -> Option<i128> {
        if matches!(self.kind, WeightedKind::EmptyTier(_)) { Some(0) } else { self.weight }
    }
}

fn pods_of_class(host: &Host<'_>, pod: &Pod, others: &[(&Pod, u64)], class: QosClass) -> Vec<WeightedCgroup> {
    let mut cgroups = Vec::new();
    if pod.qos == class {
        let mut containers = Vec::new();
        for (index, container) in running_containers(pod) {
            let files = cgroup::container(host, pod, container);
            containers.push(WeightedCgroup::new(WeightedKind::Container(index), &files, Vec::new()));
        }
        cgroups.push(WeightedCgroup::new(WeightedKind::Pod, &cgroup::pod(host, pod).files, containers));
    }
    let (mut pods, mut weight) = (0, 0);
    for &(other, copies) in others {
        if other.qos == class {
            pods += copies;
            weight += cgroup::cpu_weight(&cgroup::pod(host, other).files).unwrap_or(1) * i128::from(copies);
        }
    }
    if pods > 0 {
        let kind = WeightedKind::OtherPods(pods);
        cgroups.push(WeightedCgroup { kind, weight: Some(weight), share: None, children: Vec::new() });
    }
    cgroups
}

fn set_shares(siblings: &mut [WeightedCgroup]) {
    let mut total = 0;
    for cgroup in siblings.iter() {
        let Some(weight) = cgroup.competing_weight() else { return };
        total += weight;
    }
    for cgroup in siblings {
        let weight = Quantity::from_milli(cgroup.competing_weight().unwrap_or(0));
        cgroup.share = Some(weight.share_of(Quantity::from_milli(total)));
    }
}
