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

pub fn all() -> impl Iterator<Item = Instance> {
    include_str!("instances.csv").lines().skip(1).filter_map(|line| {
        let [name, provider, cpus, memory, pods, gpus, gpu_model] =
            line.split(',').collect::<Vec<_>>().try_into().ok()?;
        let provider = Provider::ALL.into_iter().find(|known| known.title() == provider)?;
        Some(Instance {
            name,
            provider,
            cpus: cpus.parse().ok()?,
            memory_gib: memory.parse().ok()?,
            max_pods: pods.parse().ok(),
            gpus: gpus.parse().unwrap_or(0),
            gpu_model,
        })
    })
}

pub fn named(name: &str) -> Option<Instance> {
    all().find(|instance| instance.name.eq_ignore_ascii_case(name))
}

/// The sizes to weigh against this one: its provider's, or for a provider that sells none, common shapes.
pub fn alternatives(node_template: &NodeTemplate) -> Vec<NodeTemplate> {
    let is_like = |instance: &Instance| {
        instance.provider == node_template.provider && (instance.gpus > 0) == (node_template.gpus > 0)
    };
    let mut sizes: Vec<_> = all()
        .filter(is_like)
        .map(|instance| NewNode { instance: Some(instance.name.into()), ..NewNode::default() })
        .collect();
    if sizes.is_empty() {
        let shapes = [2, 4, 8, 16, 32, 64].into_iter().flat_map(|cpus| [2, 4, 8].map(|ratio| (cpus, cpus * ratio)));
        sizes.extend(shapes.map(|(cpus, gib)| NewNode {
            provider: Some(node_template.provider),
            cpus: Some(cpus),
            memory_gib: Some(gib),
            gpus: Some(node_template.gpus),
            ..NewNode::default()
        }));
    }
    sizes.iter().filter_map(|size| NodeTemplate::new(size).ok()).collect()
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
