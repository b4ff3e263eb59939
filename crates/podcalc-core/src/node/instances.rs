//! Common instance types. `docs/nodes.md` says where the figures come from.

use super::NodeTemplate;
use crate::options::{NewNode, Provider};

pub struct Instance {
    pub name: &'static str,
    pub provider: Provider,
    pub cpus: u32,
    pub memory_gib: u32,
    /// For EKS, what its network interfaces allow.
    pub max_pods: Option<u32>,
    pub gpus: u32,
    pub gpu_model: &'static str,
}

impl Instance {
    fn from_row(row: &'static str) -> Option<Self> {
        let cells: Vec<&str> = row.split(',').collect();
        let [name, provider, cpus, memory_gib, max_pods, gpus, gpu_model] = cells[..] else { return None };
        Some(Self {
            name,
            provider: Provider::ALL.into_iter().find(|known| known.title() == provider)?,
            cpus: cpus.parse().ok()?,
            memory_gib: memory_gib.parse().ok()?,
            max_pods: max_pods.parse().ok(),
            gpus: gpus.parse().unwrap_or(0),
            gpu_model,
        })
    }

    /// GKE reserves more CPU on the E2 types that share a core.
    pub(super) fn is_shared_core(&self) -> bool {
        matches!(self.name, "e2-small" | "e2-medium")
    }
}

pub fn all() -> impl Iterator<Item = Instance> {
    include_str!("instances.csv").lines().skip(1).filter_map(Instance::from_row)
}

pub fn named(name: &str) -> Option<Instance> {
    all().find(|instance| instance.name.eq_ignore_ascii_case(name))
}

/// The sizes to compare with this one: its provider's instance types, or common shapes if the provider has none.
pub fn alternatives(template: &NodeTemplate) -> Vec<NodeTemplate> {
    let mut specs = Vec::new();
    for instance in all() {
        if instance.provider == template.provider && (instance.gpus > 0) == (template.gpus > 0) {
            specs.push(NewNode { instance: Some(instance.name.into()), ..NewNode::default() });
        }
    }
    if specs.is_empty() {
        specs = common_shapes(template);
    }
    specs.iter().filter_map(|spec| NodeTemplate::new(spec).ok()).collect()
}

fn common_shapes(template: &NodeTemplate) -> Vec<NewNode> {
    let mut specs = Vec::new();
    for cpus in [2, 4, 8, 16, 32, 64] {
        for gib_per_cpu in [2, 4, 8] {
            specs.push(NewNode {
                provider: Some(template.provider),
                cpus: Some(cpus),
                memory_gib: Some(cpus * gib_per_cpu),
                gpus: Some(template.gpus),
                ..NewNode::default()
            });
        }
    }
    specs
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_is_read() {
        assert_eq!(super::all().count(), include_str!("instances.csv").lines().count() - 1);
        let m5 = super::named("M5.large").unwrap();
        assert_eq!((m5.cpus, m5.memory_gib, m5.max_pods), (2, 8, Some(29)));
    }
}
