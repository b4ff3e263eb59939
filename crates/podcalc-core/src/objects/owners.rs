//! Finds the workloads in the input that an owner reference, an autoscaler's target or a pod's name points to.

use std::iter::successors;

use foldhash::{HashMap, HashMapExt};

use super::generated_names::{SHORTEST_CUT_NAME, could_have_made_pod, cron_job_of, deployment_of, possible_makers};
use super::operated::OperatedWorkloads;
use crate::ids::{Id, WorkloadId};
use crate::model::{Detail, Inventory, Twin, Workload, WorkloadKind};

/// Every workload but the Pods, by its name.
pub struct Controllers<'a> {
    inventory: &'a Inventory,
    /// The first of each namespace and name.
    by_name: HashMap<(&'a str, &'a str), WorkloadId>,
    /// For each workload, the next of its namespace and name.
    next_namesakes: Vec<Option<WorkloadId>>,
    /// Those whose pods' names may hold only a part of their own.
    with_long_names: Vec<WorkloadId>,
    operated: OperatedWorkloads<'a>,
}

impl<'a> Controllers<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let count = inventory.workloads.len();
        let mut by_name = HashMap::with_capacity(count);
        let mut next_namesakes = vec![None; count];
        let mut with_long_names = Vec::new();
        for (index, workload) in inventory.workloads.iter().enumerate().rev() {
            if workload.kind == WorkloadKind::Pod {
                continue;
            }
            let id = WorkloadId::from_index(index);
            next_namesakes[id] = by_name.insert((workload.namespace(), &*workload.meta.name), id);
            if workload.meta.name.len() >= SHORTEST_CUT_NAME {
                with_long_names.push(id);
            }
        }
        with_long_names.reverse();
        Self { inventory, by_name, next_namesakes, with_long_names, operated: OperatedWorkloads::new(inventory) }
    }

    /// The workloads of one object. A custom resource has one for each of its pod templates.
    pub fn named(&self, namespace: &str, kind: &str, name: &str) -> Vec<WorkloadId> {
        let namesakes = self.namesakes(namespace, name);
        namesakes.filter(|(_, it)| &*it.kind_name == kind && it.twin != Twin::Replaced).map(|(id, _)| id).collect()
    }

    /// The live object that a manifest replaces.
    pub fn replaced_by(&self, manifest: &Workload) -> Option<WorkloadId> {
        let mut namesakes = self.namesakes(manifest.namespace(), &manifest.meta.name);
        namesakes.find(|(_, it)| it.kind == manifest.kind && it.twin == Twin::Replaced).map(|(id, _)| id)
    }

    /// The workloads of the nearest object in the input that controls this workload.
    pub fn of(&self, workload: &Workload) -> Vec<WorkloadId> {
        let owners = self.owners_of(workload);
        let operated = self.operated.of(workload);
        // An owner that is a part of the same pods, such as their StatefulSet, is nearer.
        let is_between = |owner: &WorkloadId| self.operated.of(&self.inventory.workloads[*owner]) == operated;
        if operated.is_empty() || owners.first().is_some_and(is_between) { owners } else { operated }
    }

    fn owners_of(&self, workload: &Workload) -> Vec<WorkloadId> {
        let namespace = workload.namespace();
        match &workload.meta.owner {
            Some((kind, name)) => self.nearest(namespace, kind, name),
            // A row of `kubectl describe node` has no owner reference.
            None if workload.meta.detail == Detail::Totals => self.makers_of_pod(namespace, &workload.meta.name),
            None => Vec::new(),
        }
    }

    /// The controllers that could have given a pod this name, nearest first.
    pub fn makers_of_pod(&self, namespace: &str, pod: &str) -> Vec<WorkloadId> {
        let is_maker = |workload: &Workload| {
            workload.twin != Twin::Replaced && could_have_made_pod(workload.kind, &workload.meta.name, pod)
        };
        for name in possible_makers(pod) {
            let makers: Vec<_> =
                self.namesakes(namespace, name).filter(|(_, it)| is_maker(it)).map(|(id, _)| id).collect();
            if !makers.is_empty() {
                return makers;
            }
        }
        if pod.len() <= SHORTEST_CUT_NAME {
            return Vec::new();
        }
        let mut makers = self.with_long_names.clone();
        makers.retain(|id| {
            self.inventory.workloads[*id].namespace() == namespace && is_maker(&self.inventory.workloads[*id])
        });
        makers
    }

    /// The owner itself, or if it was not pasted, the controller that made it.
    fn nearest(&self, namespace: &str, kind: &str, name: &str) -> Vec<WorkloadId> {
        let owners = self.named(namespace, kind, name);
        if !owners.is_empty() {
            return owners;
        }
        if kind == "ReplicaSet"
            && let Some(name) = deployment_of(name)
        {
            return [self.named(namespace, "Deployment", name), self.named(namespace, "Rollout", name)].concat();
        }
        match cron_job_of(name) {
            Some(name) if kind == "Job" => self.named(namespace, "CronJob", name),
            _ => Vec::new(),
        }
    }

    fn namesakes<'s>(&'s self, namespace: &'s str, name: &'s str) -> impl Iterator<Item = (WorkloadId, &'s Workload)> {
        let by_name: &HashMap<(&str, &str), WorkloadId> = &self.by_name;
        let first = by_name.get(&(namespace, name)).copied();
        successors(first, |id| self.next_namesakes[*id]).map(|id| (id, &*self.inventory.workloads[id]))
    }
}

/// A workload can only be controlled by one of a higher rank, so owner references never form a cycle.
pub fn owner_rank(workload: &Workload) -> u8 {
    match workload.kind {
        // An operator can make other custom resources, as KServe makes a Knative Service.
        _ if workload.operated.is_some() => 4,
        WorkloadKind::Pod => 0,
        WorkloadKind::ReplicaSet
        | WorkloadKind::Job
        | WorkloadKind::ReplicationController
        | WorkloadKind::StatefulSet => 1,
        WorkloadKind::Deployment | WorkloadKind::DaemonSet | WorkloadKind::CronJob | WorkloadKind::PodTemplate => 2,
        WorkloadKind::Custom => 3,
    }
}
