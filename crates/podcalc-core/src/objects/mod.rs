//! One object for each kind, namespace and name; who owns whom; and which manifest changes which live object.

mod estimates;
mod generated_names;
mod identity;
mod immutable;
mod knative;
mod operated;
mod owners;
mod patch;
mod twins;
mod workload_ref;

pub use generated_names::{could_have_made_pod, cron_job_of, deployment_of, direct_maker, ordinal_of, possible_makers};
pub use identity::IdentityMemo;
pub use owners::{Controllers, owner_rank};
pub use patch::is_patch;

use std::sync::Arc;

use crate::model::{Detail, Inventory, Twin, Workload};

pub fn resolve(inventory: &mut Inventory, memo: &mut IdentityMemo) {
    crate::model::follow_references(inventory);
    estimates::settle(inventory);
    workload_ref::drop_dangling(inventory);
    twins::merge_workloads(inventory, memo);
    workload_ref::copy_templates(inventory);
    knative::adopt_revisions(inventory);
    twins::merge_other_objects(inventory, memo);
    complete_node_table_rows(inventory);
}

/// A row of `kubectl describe node` shows no host ports and no anti-affinity, though they keep other pods away. The
/// row gets those of its controller's live template, with its labels.
fn complete_node_table_rows(inventory: &mut Inventory) {
    if inventory.workloads.iter().all(|workload| workload.meta.detail != Detail::Totals) {
        return;
    }
    let controllers = Controllers::new(inventory);
    let mut completed = Vec::new();
    for (index, row) in inventory.workloads.iter().enumerate() {
        if row.meta.detail != Detail::Totals {
            continue;
        }
        let Some(&controller) = controllers.of(row).first() else { continue };
        let mut template = &inventory.workloads[controller];
        if template.twin == Twin::ReplacesLive {
            template = controllers.replaced_by(template).map_or(template, |live| &inventory.workloads[live]);
        }
        let placement = &template.spec.placement;
        if !placement.host_ports.is_empty() || placement.has_required_terms() {
            let mut row = Workload::clone(row);
            row.spec.placement = placement.clone();
            row.spec.tolerations.clone_from(&template.spec.tolerations);
            row.labels = template.labels.clone();
            completed.push((index, Arc::new(row)));
        }
    }
    for (index, row) in completed {
        inventory.workloads[index] = row;
    }
    inventory.forget_namespaced();
}
