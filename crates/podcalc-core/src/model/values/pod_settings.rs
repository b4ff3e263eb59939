//! The labels, annotations and choice of nodes that stand beside a `resources` block, under their customary keys.

use std::sync::Arc;

use crate::model::field::Field;
use crate::model::placement::{read_node_selector, read_required_nodes};
use crate::model::{Toleration, Workload};

/// The paths of the pods' labels and annotations.
const METADATA_PATHS: [(&str, &str); 3] = [
    ("podLabels", "podAnnotations"),
    ("podMetadata.labels", "podMetadata.annotations"),
    ("pod.labels", "pod.annotations"),
];

/// A chart may take any of these as a template or in a form of its own, so none of them is an error.
pub fn read(place: Field<'_>, workload: &mut Workload) {
    let silenced = place.context().silenced();
    let place = place.with_context(&silenced);
    for (labels, annotations) in METADATA_PATHS {
        workload.add_pod_metadata(plain(place.peek_at(labels)), place.peek_at(annotations));
    }
    let placement = Arc::make_mut(&mut workload.spec.placement);
    placement.node_selector = read_node_selector(plain(place.peek("nodeSelector")));
    placement.node_affinity = read_required_nodes(plain(place.peek_at("affinity.nodeAffinity")));
    workload.spec.tolerations = Toleration::read_all(plain(place.peek("tolerations")));
    placement.host_network = place.peek("hostNetwork").is_true();
}

/// The field, unless it holds a variable that only the chart or Flux can fill in.
fn plain(field: Field<'_>) -> Field<'_> {
    if has_variable(field) { field.absent() } else { field }
}

fn has_variable(field: Field<'_>) -> bool {
    if field.is_list() {
        return field.items().any(has_variable);
    }
    if field.is_map() {
        return field.entries().any(has_variable);
    }
    // A string with a variable counts as read, so that a link leaves the same field aside.
    let text = field.unread_value().and_then(|value| value.text());
    text.is_some_and(|text| text.contains(['$', '{'])) && field.data().is_some()
}
