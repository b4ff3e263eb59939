//! NVIDIA's time-slicing, which advertises each device several times over.

use std::sync::Arc;

use podcalc_yaml::Span;

use super::NodeResource;
use crate::model::{self, ByName, Name, TimeSlicing};

/// What `renameByDefault` appends to the name of a time-sliced resource.
const SHARED_SUFFIX: &str = ".shared";

pub const CONFIG_LABEL: &str = "nvidia.com/device-plugin.config";
/// The keys that the device plugin's chart and the GPU Operator's guide use for nodes without that label.
const DEFAULT_KEYS: [&str; 2] = ["default", "any"];

/// The configuration that the node's label picks. Without the label, it is the default one, or the only one.
pub fn config_for<'a>(node: &model::Node, configs: &'a [Arc<TimeSlicing>]) -> Option<&'a TimeSlicing> {
    let with_key = |key: Option<&str>| configs.iter().rfind(|config| config.key.as_deref() == key);
    let config = match (node.meta.labels.value(CONFIG_LABEL), configs) {
        (Some(label), _) => with_key(Some(label)),
        (None, [only]) => Some(only),
        (None, _) => DEFAULT_KEYS.iter().find_map(|key| with_key(Some(key))),
    };
    // A configuration that was pasted without its ConfigMap is meant for every node.
    Some(config.or_else(|| with_key(None))?)
}

/// A resource's name without the suffix that time-slicing may have given it.
pub(super) fn device_name(resource: &str) -> &str {
    resource.trim_end_matches(SHARED_SUFFIX)
}

/// Whether a device plugin with this configuration advertises slices under this name.
pub fn advertises(config: &TimeSlicing, resource: &str) -> bool {
    let suffix = if config.rename_by_default { SHARED_SUFFIX } else { "" };
    config.resources.iter().any(|(device, _)| resource.strip_prefix(&**device) == Some(suffix))
}

/// The node's resources as the device plugin would advertise them. Those that it slices are added to `time_sliced`.
pub(super) fn apply(
    config: &TimeSlicing,
    resources: &ByName<NodeResource>,
    time_sliced: &mut ByName<Span>,
) -> ByName<NodeResource> {
    let mut advertised = ByName::default();
    for (name, resource) in resources.iter() {
        let mut name = name.clone();
        let mut resource = resource.clone();
        if let Some((device, replicas)) = config.resources.iter().find(|(device, _)| &**device == device_name(&name)) {
            // A Node from a cluster that already slices has the slices in its figures.
            let is_sliced_already = time_sliced.contains(&name) || name != *device;
            if !is_sliced_already {
                resource.capacity = resource.capacity.times(replicas.value.into());
                resource.allocatable = resource.allocatable.times(replicas.value.into());
                if config.rename_by_default {
                    name = Name::from(format!("{device}{SHARED_SUFFIX}"));
                }
            }
            time_sliced.insert(name.clone(), replicas.span);
        }
        advertised.insert(name, resource);
    }
    advertised
}

/// The resources that the Node's labels say are time-sliced, each with the line of its capacity.
pub(super) fn labelled_resources(node: &model::Node) -> ByName<Span> {
    let mut time_sliced = ByName::default();
    for (resource, capacity) in node.capacity.iter() {
        if resource.starts_with("nvidia.com/") && replicas_label(node, resource).is_some_and(|replicas| replicas > 1) {
            time_sliced.insert(resource.clone(), capacity.span);
        }
    }
    time_sliced
}

/// GPU feature discovery sets this label to the number of slices of each device.
fn replicas_label(node: &model::Node, resource: &str) -> Option<u32> {
    node.meta.labels.get(&format!("{}.replicas", device_name(resource)))?.parse().ok()
}
