//! The same slips outside a pod's containers: in nodes, the kubelet's settings, policies, autoscalers and usage.

use super::{Judge, Scale, finding};
use crate::model::{Amount, Inventory, Meta, ResourceList};
use crate::quantity::{self, EPHEMERAL_STORAGE};
use crate::review::{Fix, Found, FoundIn};

/// Collects what one judge finds.
struct Search<'a> {
    judge: Judge,
    found: Vec<FoundIn<'a>>,
}

pub(super) fn slips(inventory: &Inventory, judge: Judge) -> Vec<FoundIn<'_>> {
    let mut search = Search { judge, found: Vec::new() };
    search.nodes(inventory);
    search.policies(inventory);
    search.autoscalers(inventory);
    search.usage(inventory);
    search.volumes(inventory);
    search.found
}

impl<'a> Search<'a> {
    fn nodes(&mut self, inventory: &'a Inventory) {
        for node in &inventory.nodes {
            self.list(Some(&node.meta), &node.capacity, Scale::Node);
            self.list(Some(&node.meta), &node.allocatable, Scale::Node);
        }
        let Some(kubelet) = &inventory.kubelet else { return };
        self.list(None, &kubelet.kube_reserved, Scale::Pod);
        self.list(None, &kubelet.system_reserved, Scale::Pod);
        for amount in &kubelet.eviction_bytes {
            self.amount(None, quantity::MEMORY, amount, Scale::Pod);
        }
    }

    fn policies(&mut self, inventory: &'a Inventory) {
        for quota in &inventory.quotas {
            for (key, amount) in quota.hard.iter() {
                self.amount(Some(&quota.meta), resource_of_quota_key(key), amount, Scale::Bound);
            }
        }
        for range in &inventory.limit_ranges {
            let first = self.found.len();
            for item in &range.items {
                self.list(Some(&range.meta), &item.max, Scale::Bound);
                let given = [&item.min, &item.default, &item.default_request];
                for (resource, amount) in given.into_iter().flat_map(ResourceList::iter) {
                    // A default that was filled in from `max` has been judged as that.
                    if item.max.get(resource).is_none_or(|max| max.span != amount.span) {
                        self.amount(Some(&range.meta), resource, amount, Scale::Pod);
                    }
                }
            }
            // Changing one amount alone could put a default outside the bounds.
            for (_, Found(_, fix)) in &mut self.found[first..] {
                *fix = None;
            }
        }
        for class in inventory.runtime_classes.values() {
            if let Some(overhead) = &class.overhead {
                self.list(Some(&class.meta), overhead, Scale::Pod);
            }
        }
    }

    fn autoscalers(&mut self, inventory: &'a Inventory) {
        for autoscaler in &inventory.autoscalers {
            for metric in &autoscaler.metrics {
                if let Some(amount) = &metric.average_value {
                    self.amount(Some(&autoscaler.meta), &metric.resource, amount, Scale::Pod);
                }
            }
        }
        for autoscaler in &inventory.vertical_autoscalers {
            for (_, policy) in autoscaler.policies.iter() {
                self.list(Some(&autoscaler.meta), &policy.min_allowed, Scale::Pod);
                self.list(Some(&autoscaler.meta), &policy.max_allowed, Scale::Bound);
            }
            for (_, target) in autoscaler.recommendations.iter() {
                self.list(Some(&autoscaler.meta), target, Scale::Pod);
            }
        }
    }

    fn usage(&mut self, inventory: &'a Inventory) {
        for metrics in &inventory.metrics {
            for (resource, amount) in metrics.containers.iter().flat_map(|(_, usage)| usage.iter()) {
                // A container can well have written only a few bytes to disk.
                if quantity::is_cpu_or_memory(resource) {
                    self.amount(Some(&metrics.meta), resource, amount, Scale::Pod);
                }
            }
        }
    }

    fn volumes(&mut self, inventory: &'a Inventory) {
        for workload in &inventory.workloads {
            for (_, limit) in &workload.spec.size_limits {
                self.amount(Some(&workload.meta), EPHEMERAL_STORAGE, limit, Scale::Pod);
            }
            for claim in &workload.claims {
                self.list(Some(&workload.meta), &claim.requests, Scale::Pod);
            }
        }
        for (_, object) in &inventory.counted {
            if let Some(claim) = &object.claim {
                self.list(Some(&object.meta), &claim.requests, Scale::Pod);
            }
        }
    }

    fn list(&mut self, owner: Option<&'a Meta>, amounts: &ResourceList, scale: Scale) {
        for (resource, amount) in amounts.iter() {
            self.amount(owner, resource, amount, scale);
        }
    }

    fn amount(&mut self, owner: Option<&'a Meta>, resource: &str, amount: &Amount, scale: Scale) {
        // A device or a count of objects has no unit, even if its name ends in `storage`.
        if !quantity::is_native(resource) {
            return;
        }
        let Some(slip) = (self.judge)(resource, amount, scale) else { return };
        let fix = Fix::replace([(amount, slip.meant.clone())]);
        self.found.push((owner, finding(resource, amount, &slip, Some(fix))));
    }
}

/// `cpu` for `limits.cpu`, and `storage` for `gold.storageclass.storage.k8s.io/requests.storage`.
fn resource_of_quota_key(key: &str) -> &str {
    let resource = key.rsplit_once("requests.").map_or(key, |(_, resource)| resource);
    resource.trim_start_matches("limits.")
}
