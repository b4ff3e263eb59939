//! Wrong units outside a pod's containers: in nodes, the kubelet's settings, policies, autoscalers, usage and volumes.

use super::{Scale, UnitCheck};
use crate::model::{Amount, Inventory, LimitRange, Meta, ResourceList};
use crate::quantity::{self, EPHEMERAL_STORAGE};
use crate::review::finding::Findings;
use crate::review::fix::{Fix, Replacement};

struct Search<'a, 'list> {
    check: UnitCheck,
    offers_fixes: bool,
    findings: &'a mut Findings<'list>,
}

pub(in crate::review) fn check_settings(inventory: &Inventory, check: UnitCheck, findings: &mut Findings<'_>) {
    let mut search = Search { check, offers_fixes: true, findings };
    search.nodes(inventory);
    search.policies(inventory);
    search.autoscalers(inventory);
    search.usage(inventory);
    search.volumes(inventory);
}

impl Search<'_, '_> {
    fn nodes(&mut self, inventory: &Inventory) {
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

    fn policies(&mut self, inventory: &Inventory) {
        for quota in &inventory.quotas {
            for (key, amount) in quota.hard.iter() {
                self.amount(Some(&quota.meta), resource_of_quota_key(key), amount, Scale::Maximum);
            }
        }
        // Changing one amount of a LimitRange alone could put a default outside its bounds.
        let mut without_fixes = Search { check: self.check, offers_fixes: false, findings: self.findings };
        for range in &inventory.limit_ranges {
            without_fixes.limit_range(range);
        }
        for class in inventory.runtime_classes.values() {
            if let Some(overhead) = &class.overhead {
                self.list(Some(&class.meta), overhead, Scale::Pod);
            }
        }
    }

    fn limit_range(&mut self, range: &LimitRange) {
        for item in &range.items {
            self.list(Some(&range.meta), &item.max, Scale::Maximum);
            let others = [&item.min, &item.default, &item.default_request];
            for (resource, amount) in others.into_iter().flat_map(ResourceList::iter) {
                let is_copy_of_max = item.max.get(resource).is_some_and(|max| max.span == amount.span);
                if !is_copy_of_max {
                    self.amount(Some(&range.meta), resource, amount, Scale::Pod);
                }
            }
        }
    }

    fn autoscalers(&mut self, inventory: &Inventory) {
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
                self.list(Some(&autoscaler.meta), &policy.max_allowed, Scale::Maximum);
            }
            for (_, target) in autoscaler.recommendations.iter() {
                self.list(Some(&autoscaler.meta), target, Scale::Pod);
            }
        }
    }

    fn usage(&mut self, inventory: &Inventory) {
        for metrics in &inventory.metrics {
            for (resource, amount) in metrics.containers.iter().flat_map(|(_, usage)| usage.iter()) {
                // A container can well have written only a few bytes to disk.
                if quantity::is_cpu_or_memory(resource) {
                    self.amount(Some(&metrics.meta), resource, amount, Scale::Pod);
                }
            }
        }
    }

    fn volumes(&mut self, inventory: &Inventory) {
        for workload in &inventory.workloads {
            for (_, limit) in &workload.spec.size_limits {
                self.amount(Some(&workload.meta), EPHEMERAL_STORAGE, limit, Scale::Pod);
            }
            for limit in workload.spec.memory_volumes.iter().filter_map(|volume| volume.size_limit.as_ref()) {
                self.amount(Some(&workload.meta), quantity::MEMORY, limit, Scale::Pod);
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

    fn list(&mut self, owner: Option<&Meta>, amounts: &ResourceList, scale: Scale) {
        for (resource, amount) in amounts.iter() {
            self.amount(owner, resource, amount, scale);
        }
    }

    fn amount(&mut self, owner: Option<&Meta>, resource: &str, amount: &Amount, scale: Scale) {
        // A device or a count of objects has no unit, even if its name ends in `storage`.
        if !quantity::is_native_resource(resource) {
            return;
        }
        let Some(wrong) = (self.check)(resource, amount, scale) else { return };
        let mut finding = wrong.finding(resource, amount);
        if self.offers_fixes {
            finding = finding.with_fix(Some(Fix::replace(&[Replacement { amount, text: wrong.meant }])));
        }
        match owner {
            Some(owner) => self.findings.add_for(owner, finding),
            None => self.findings.add(finding),
        }
    }
}

/// `cpu` for `limits.cpu`, and `storage` for `gold.storageclass.storage.k8s.io/requests.storage`.
fn resource_of_quota_key(key: &str) -> &str {
    let resource = key.rsplit_once("requests.").map_or(key, |(_, resource)| resource);
    resource.trim_start_matches("limits.")
}
