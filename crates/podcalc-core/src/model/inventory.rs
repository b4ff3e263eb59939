//! Everything in the input, by kind and in input order.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashMapExt};
use podcalc_yaml::{Diagnostic, Span};

use super::{
    Autoscaler, Counted, DisruptionBudget, Estimate, Gap, Idle, KubeletConfiguration, LimitRange, Meta, Name,
    Namespaced, Node, PodMetrics, PriorityClass, ResourceQuota, RuntimeClass, SchedulerConfiguration, Service, Storage,
    StorageObject, TimeSlicing, Twin, VerticalAutoscaler, Workload, WorkloadKind,
};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::order::Order;

/// One thing that was read. Shared, so that an unchanged document costs nothing after an edit.
#[derive(Clone, Debug)]
pub(super) enum Object {
    Workload(Arc<Workload>),
    Node(Arc<Node>),
    RuntimeClass(Arc<RuntimeClass>),
    PriorityClass(Arc<PriorityClass>),
    KubeletConfiguration(Arc<KubeletConfiguration>),
    SchedulerConfiguration(Arc<SchedulerConfiguration>),
    TimeSlicing(Arc<TimeSlicing>),
    Device(super::devices::DeviceObject),
    LimitRange(Arc<LimitRange>),
    ResourceQuota(Arc<ResourceQuota>),
    Autoscaler(Arc<Autoscaler>),
    VerticalAutoscaler(Arc<VerticalAutoscaler>),
    PodMetrics(Arc<PodMetrics>),
    NodeMetrics(Arc<PodMetrics>),
    DisruptionBudget(Arc<DisruptionBudget>),
    Service(Arc<Service>),
    Namespace(Arc<Meta>),
    Storage(StorageObject),
    Symptom(Arc<super::Symptom>),
    Estimate(Arc<Estimate>),
    Cluster(Arc<super::Cluster>),
    NodePool(Arc<super::NodePool>),
    NodeClass(Arc<super::NodeClass>),
    FargateSelector(Arc<super::FargateSelector>),
    /// It stands for a Cluster document that an error left out.
    UnreadCluster,
    /// It comes before the objects above that were read from the same manifest.
    Counted(Arc<Counted>),
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub workloads: Vec<Arc<Workload>>,
    /// How many of `workloads`, at the end, are [`Twin::Replaced`](super::Twin::Replaced).
    pub replaced_workloads: usize,
    /// The workload that each pod or template became when equal objects were merged. Empty if none was.
    pub workload_by_position: Vec<WorkloadId>,
    /// The manifests without a namespace that were probably meant to replace a live object in one.
    pub beside_live_namesake: Vec<Span>,
    pub nodes: Vec<Arc<Node>>,
    pub runtime_classes: BTreeMap<Name, Arc<RuntimeClass>>,
    pub priority_classes: BTreeMap<Name, Arc<PriorityClass>>,
    pub kubelet: Option<Arc<KubeletConfiguration>>,
    pub scheduler: Option<Arc<SchedulerConfiguration>>,
    pub cluster: Option<Arc<super::Cluster>>,
    pub pools: super::PoolObjects,
    pub time_slicing: Vec<Arc<TimeSlicing>>,
    pub devices: super::DeviceObjects,
    /// The nodes that the scenario has removed, sorted by name.
    pub lost_nodes: Vec<Arc<Node>>,
    pub limit_ranges: Vec<Arc<LimitRange>>,
    pub quotas: Vec<Arc<ResourceQuota>>,
    /// Where the last of OpenShift's ClusterResourceQuotas stands. They are not applied.
    pub cluster_resource_quota: Option<Span>,
    pub autoscalers: Vec<Arc<Autoscaler>>,
    pub vertical_autoscalers: Vec<Arc<VerticalAutoscaler>>,
    pub metrics: Vec<Arc<PodMetrics>>,
    /// The rows of `kubectl top node`, by the name of the node.
    pub node_metrics: BTreeMap<Name, Arc<PodMetrics>>,
    pub symptoms: Vec<Arc<super::Symptom>>,
    /// Emptied when the objects are resolved.
    pub estimates: Vec<Arc<Estimate>>,
    pub budgets: Vec<Arc<DisruptionBudget>>,
    pub services: Vec<Arc<Service>>,
    /// Read these through [`Self::storage`].
    pub(super) storage_objects: Vec<StorageObject>,
    pub namespaces: BTreeMap<Name, Arc<Meta>>,
    /// Each object that a quota counts, with the number of workloads that stand before it.
    pub counted: Vec<(usize, Arc<Counted>)>,
    /// How many objects were read.
    pub objects: usize,
    /// How many objects were read from each source, in their order, and before repeated pods are merged.
    pub objects_by_source: Vec<usize>,
    /// Some workload that was read is not live, even if it has since been merged or dropped.
    pub has_workload_manifest: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What is known of the reach of some of the diagnostics.
    pub gaps: Vec<Gap>,
    node_index: HashMap<Name, NodeId>,
    limit_range_index: IndexByName,
    quota_index: IndexByName,
    namespaced: OnceLock<Namespaced>,
    storage: OnceLock<Arc<Storage>>,
}

/// Where each object stands in its list, by its namespace and name.
type IndexByName = HashMap<(Name, Name), usize>;

impl Inventory {
    /// A later node, class or policy replaces an earlier one of its name, as `kubectl apply` would have it.
    pub(super) fn add(&mut self, object: &Object) {
        self.objects += usize::from(!matches!(
            object,
            Object::Symptom(_) | Object::Estimate(_) | Object::Cluster(_) | Object::FargateSelector(_)
        ));
        match object.clone() {
            Object::Symptom(symptom) => self.symptoms.push(symptom),
            Object::Estimate(estimate) => self.estimates.push(estimate),
            Object::Workload(workload) => {
                self.has_workload_manifest |= !workload.meta.live;
                self.workloads.push(workload);
            }
            Object::Counted(counted) => {
                if &*counted.kind == "ClusterResourceQuota" {
                    self.cluster_resource_quota = Some(counted.meta.span);
                }
                self.counted.push((self.workloads.len(), counted));
            }
            Object::Autoscaler(autoscaler) => self.autoscalers.push(autoscaler),
            Object::VerticalAutoscaler(autoscaler) => self.vertical_autoscalers.push(autoscaler),
            Object::PodMetrics(metrics) => self.metrics.push(metrics),
            Object::NodeMetrics(metrics) => _ = self.node_metrics.insert(metrics.meta.name.clone(), metrics),
            Object::DisruptionBudget(budget) => self.budgets.push(budget),
            Object::Service(service) => self.services.push(service),
            Object::Storage(object) => self.storage_objects.push(object),
            Object::TimeSlicing(slicing) => self.time_slicing.push(slicing),
            Object::NodePool(pool) => self.pools.pools.push(pool),
            Object::NodeClass(class) => self.pools.classes.push(class),
            Object::FargateSelector(selector) => self.pools.fargate_selectors.push(selector),
            Object::UnreadCluster => {
                self.objects -= 1;
                self.pools.has_unread_cluster = true;
            }
            Object::Device(object) => self.devices.add(object),
            Object::Node(node) => self.add_node(node),
            Object::KubeletConfiguration(config) => self.set_kubelet(config),
            Object::Cluster(cluster) => {
                if let Some(old) = self.cluster.replace(cluster) {
                    let diagnostic = Diagnostic::warning(old.span, "A later Cluster document replaces this one.");
                    self.diagnostics.push(diagnostic.hint("Put all of their settings in one document."));
                }
            }
            Object::Namespace(meta) => {
                self.namespaces.insert(meta.name.clone(), meta);
            }
            Object::SchedulerConfiguration(config) => {
                if let Some(old) = self.scheduler.replace(config) {
                    self.diagnostics.push(replaced_by_later(old.span));
                }
            }
            Object::RuntimeClass(class) => {
                let slot = self.runtime_classes.entry(class.meta.name.clone()).or_insert_with(|| class.clone());
                self.diagnostics.extend(replace(slot, class, |class| &class.meta));
            }
            Object::PriorityClass(class) => {
                let slot = self.priority_classes.entry(class.meta.name.clone()).or_insert_with(|| class.clone());
                self.diagnostics.extend(replace(slot, class, |class| &class.meta));
            }
            Object::LimitRange(range) => {
                let index = index_of(&range.meta, &mut self.limit_range_index, self.limit_ranges.len());
                let slot = slot_at(&mut self.limit_ranges, index, &range);
                self.diagnostics.extend(replace(slot, range, |range| &range.meta));
            }
            Object::ResourceQuota(quota) => self.add_quota(quota),
        }
    }

    /// Takes a controller of a comparison's earlier side as live, and leaves out any other object of that side.
    pub(super) fn add_as_live(&mut self, object: &Object) {
        let Object::Workload(workload) = object else { return };
        // Helm deletes a hook's Job before it makes the next.
        let is_lasting_job = workload.kind == WorkloadKind::Job && workload.idle != Some(Idle::HelmHook);
        if !(workload.kind.has_replica_controller() || is_lasting_job) || workload.meta.live {
            return;
        }
        let mut live = Workload { twin: Twin::AssumedLive, ..Workload::clone(workload) };
        live.meta.live = true;
        self.add(&Object::Workload(Arc::new(live)));
    }

    fn add_node(&mut self, mut node: Arc<Node>) {
        if node.meta.name.is_empty() {
            Arc::make_mut(&mut node).meta.name = format!("node-{}", self.nodes.len() + 1).into();
        }
        let id = *self.node_index.entry(node.meta.name.clone()).or_insert(NodeId::from_index(self.nodes.len()));
        let slot = slot_at(&mut self.nodes, id.index(), &node);
        self.diagnostics.extend(replace(slot, node, |node| &node.meta));
    }

    /// A manifest changes a live quota's bounds, and not what is used of them.
    fn add_quota(&mut self, quota: Arc<ResourceQuota>) {
        let index = index_of(&quota.meta, &mut self.quota_index, self.quotas.len());
        let slot = slot_at(&mut self.quotas, index, &quota);
        let used = [&quota, &*slot].into_iter().find_map(|each| each.used.clone());
        self.diagnostics.extend(replace(slot, quota, |quota| &quota.meta));
        if slot.used.is_none() && used.is_some() {
            Arc::make_mut(slot).used = used;
        }
    }

    fn set_kubelet(&mut self, config: Arc<KubeletConfiguration>) {
        if let Some(old) = self.kubelet.replace(config) {
            let diagnostic = Diagnostic::warning(old.span, "A later KubeletConfiguration replaces this one.");
            self.diagnostics.push(diagnostic.hint("podcalc applies one configuration to every node."));
        }
    }

    /// Keeps one of each live pod that was pasted more than once: the most detailed, and of those the last.
    ///
    /// The first `merged_already` workloads have no repeats among themselves.
    pub(super) fn merge_repeated_pods(&mut self, merged_already: usize) {
        if !self.workloads[merged_already..].iter().any(|workload| is_live_pod(workload)) {
            return;
        }
        let pods: Vec<_> = self.workloads.iter().filter(|workload| is_live_pod(workload)).collect();
        let mut best: HashMap<(&str, &str), &Meta> = HashMap::with_capacity(pods.len());
        for pod in &pods {
            let kept = best.entry((pod.namespace(), &pod.meta.name)).or_insert(&pod.meta);
            if pod.meta.detail >= kept.detail {
                *kept = &pod.meta;
            }
        }
        if best.len() == pods.len() {
            return;
        }
        let is_best = |pod: &Workload| best[&(pod.namespace(), &*pod.meta.name)].span == pod.meta.span;
        let is_kept: Vec<_> = self.workloads.iter().map(|it| !is_live_pod(it) || is_best(it)).collect();
        self.retain_workloads(|index, _| is_kept[index]);
    }

    /// Moves the nodes that a scenario removes to `lost_nodes`.
    pub fn lose_nodes(&mut self, is_lost: impl Fn(&Node) -> bool) {
        let (lost, left) = mem::take(&mut self.nodes).into_iter().partition(|node| is_lost(node));
        self.set_nodes(left, lost);
    }

    pub fn set_nodes(&mut self, nodes: Vec<Arc<Node>>, lost: Vec<Arc<Node>>) {
        (self.nodes, self.lost_nodes) = (nodes, lost);
        self.lost_nodes.order_by(|a, b| a.meta.name.cmp(&b.meta.name));
        self.node_index = NodeId::enumerate(&self.nodes).map(|(index, node)| (node.meta.name.clone(), index)).collect();
    }

    pub fn is_lost(&self, node: &str) -> bool {
        self.lost_nodes.binary_search_by_key(&node, |lost| &lost.meta.name).is_ok()
    }

    pub fn retain_workloads(&mut self, keep: impl Fn(usize, &Workload) -> bool) {
        let old_workloads = mem::take(&mut self.workloads);
        // For each old position, the last included, how many workloads before it are kept.
        let mut kept_before = vec![0];
        for (index, workload) in old_workloads.into_iter().enumerate() {
            if keep(index, &workload) {
                self.workloads.push(workload);
            } else {
                self.objects -= 1;
            }
            kept_before.push(self.workloads.len());
        }
        for (workloads_before, _) in &mut self.counted {
            *workloads_before = kept_before[*workloads_before];
        }
        self.forget_namespaced();
    }

    /// For after a change to one of the lists.
    pub fn forget_namespaced(&mut self) {
        self.namespaced = OnceLock::new();
        self.storage = OnceLock::new();
    }

    pub fn storage(&self) -> &Storage {
        self.storage.get_or_init(|| Arc::new(Storage::new(self)))
    }

    pub fn namespaced(&self) -> &Namespaced {
        self.namespaced.get_or_init(|| Namespaced::new(self))
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        self.node_index.get(name).copied()
    }

    /// How many objects are neither a workload nor a node.
    pub fn other_objects(&self) -> usize {
        let classes = self.runtime_classes.len() + self.priority_classes.len();
        let configurations = usize::from(self.kubelet.is_some()) + usize::from(self.scheduler.is_some());
        let autoscaling = self.autoscalers.len() + self.vertical_autoscalers.len() + self.metrics.len();
        let policies = self.limit_ranges.len() + self.quotas.len();
        let autoscaling = autoscaling + self.node_metrics.len();
        classes + configurations + autoscaling + policies + self.skipped().into_values().sum::<usize>()
    }

    /// How many objects there are of each kind that has no view of its own.
    pub fn skipped(&self) -> BTreeMap<&str, usize> {
        let mut kinds = BTreeMap::new();
        for (_, counted) in self.counted.iter().filter(|(_, counted)| counted.is_skipped) {
            *kinds.entry(&*counted.kind).or_default() += 1;
        }
        kinds
    }
}

fn is_live_pod(workload: &Workload) -> bool {
    workload.kind == WorkloadKind::Pod && workload.meta.live && !workload.meta.name.is_empty()
}

/// The place of the object with this name, or else `next`. An object without a name replaces none.
fn index_of(meta: &Meta, index: &mut IndexByName, next: usize) -> usize {
    if meta.name.is_empty() {
        return next;
    }
    *index.entry((meta.namespace().into(), meta.name.clone())).or_insert(next)
}

/// The place at `index`. If that is the end of the list, the object is put there.
fn slot_at<'a, T>(list: &'a mut Vec<Arc<T>>, index: usize, object: &Arc<T>) -> &'a mut Arc<T> {
    if index == list.len() {
        list.push(object.clone());
    }
    &mut list[index]
}

/// Puts an object in the place of its namesake, unless that is its manifest. Gives the warning, if one is due.
fn replace<T>(slot: &mut Arc<T>, object: Arc<T>, meta: fn(&T) -> &Meta) -> Option<Diagnostic> {
    if Arc::ptr_eq(slot, &object) || !meta(&object).replaces(meta(slot)) {
        return None;
    }
    let old = mem::replace(slot, object);
    (meta(&old).live == meta(slot).live).then(|| replaced_by_later(meta(&old).span))
}

pub fn replaced_by_later(old: Span) -> Diagnostic {
    let diagnostic = Diagnostic::warning(old, "A later object with the same kind and name replaces this one.");
    diagnostic.hint("Rename one of them to keep both.")
}
