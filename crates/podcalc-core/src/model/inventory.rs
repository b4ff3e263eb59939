//! Everything in the input, by kind and in input order.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use podcalc_yaml::{Diagnostic, Span};

use super::*;
use crate::ids::{Id, NodeId};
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
    LimitRange(Arc<LimitRange>),
    ResourceQuota(Arc<ResourceQuota>),
    Autoscaler(Arc<Autoscaler>),
    VerticalAutoscaler(Arc<VerticalAutoscaler>),
    PodMetrics(Arc<PodMetrics>),
    DisruptionBudget(Arc<DisruptionBudget>),
    Service(Arc<Service>),
    Namespace(Arc<Meta>),
    /// It comes before the objects above that were read from the same manifest.
    Counted(Arc<Counted>),
}

#[derive(Debug, Default)]
pub struct Inventory {
    pub workloads: Vec<Arc<Workload>>,
    pub nodes: Vec<Arc<Node>>,
    pub runtime_classes: BTreeMap<Name, Arc<RuntimeClass>>,
    pub priority_classes: BTreeMap<Name, Arc<PriorityClass>>,
    pub kubelet: Option<Arc<KubeletConfiguration>>,
    pub scheduler: Option<Arc<SchedulerConfiguration>>,
    pub time_slicing: Option<Arc<TimeSlicing>>,
    /// The nodes that the scenario has taken away, by name.
    pub lost_nodes: Vec<Arc<Node>>,
    pub limit_ranges: Vec<Arc<LimitRange>>,
    pub quotas: Vec<Arc<ResourceQuota>>,
    pub autoscalers: Vec<Arc<Autoscaler>>,
    pub vertical_autoscalers: Vec<Arc<VerticalAutoscaler>>,
    pub metrics: Vec<Arc<PodMetrics>>,
    pub budgets: Vec<Arc<DisruptionBudget>>,
    pub services: Vec<Arc<Service>>,
    pub namespaces: BTreeMap<Name, Arc<Meta>>,
    /// Each with the number of workloads that stand before it.
    pub counted: Vec<(usize, Arc<Counted>)>,
    /// How many objects were read.
    pub objects: usize,
    /// The same for each source, before any that are repeated are merged.
    pub objects_by_source: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    node_index: HashMap<Name, NodeId>,
    /// Where each LimitRange and each quota stands, by its namespace and name.
    policy_index: [HashMap<(Name, Name), usize>; 2],
    namespaced: OnceLock<Namespaced>,
}

impl Inventory {
    /// A later node, class or policy replaces an earlier one of its name, as `kubectl apply` would have it.
    pub(super) fn add(&mut self, object: &Object) {
        self.objects += 1;
        let replaced = match object.clone() {
            Object::Workload(workload) => return self.workloads.push(workload),
            Object::Counted(counted) => return self.counted.push((self.workloads.len(), counted)),
            Object::Autoscaler(autoscaler) => return self.autoscalers.push(autoscaler),
            Object::VerticalAutoscaler(autoscaler) => return self.vertical_autoscalers.push(autoscaler),
            Object::PodMetrics(metrics) => return self.metrics.push(metrics),
            Object::DisruptionBudget(budget) => return self.budgets.push(budget),
            Object::Service(service) => return self.services.push(service),
            Object::Namespace(meta) => return drop(self.namespaces.insert(meta.name.clone(), meta)),
            Object::TimeSlicing(slicing) => return self.time_slicing = Some(slicing),
            Object::SchedulerConfiguration(config) => self.scheduler.replace(config).map(|old| old.span),
            Object::Node(node) => self.add_node(node).map(|old| old.meta.span),
            Object::RuntimeClass(class) => {
                self.runtime_classes.insert(class.meta.name.clone(), class).map(|old| old.meta.span)
            }
            Object::PriorityClass(class) => {
                self.priority_classes.insert(class.meta.name.clone(), class).map(|old| old.meta.span)
            }
            Object::LimitRange(range) => {
                put(&mut self.limit_ranges, &mut self.policy_index[0], range, |range| &range.meta)
            }
            Object::ResourceQuota(quota) => {
                put(&mut self.quotas, &mut self.policy_index[1], quota, |quota| &quota.meta)
            }
            Object::KubeletConfiguration(config) => {
                let diagnostic = |old: Arc<KubeletConfiguration>| {
                    Diagnostic::warning(old.span, "A later KubeletConfiguration replaces this one.")
                        .hint("podcalc applies one configuration to every node.")
                };
                return self.diagnostics.extend(self.kubelet.replace(config).map(diagnostic));
            }
        };
        let diagnostic = |span| {
            Diagnostic::warning(span, "A later object of this kind and name replaces this one.")
                .hint("Rename one of them to keep both.")
        };
        self.diagnostics.extend(replaced.map(diagnostic));
    }

    fn add_node(&mut self, mut node: Arc<Node>) -> Option<Arc<Node>> {
        if node.meta.name.is_empty() {
            Arc::make_mut(&mut node).meta.name = format!("node-{}", self.nodes.len() + 1).into();
        }
        let index = *self.node_index.entry(node.meta.name.clone()).or_insert(NodeId::from_index(self.nodes.len()));
        match self.nodes.get_mut(index.index()) {
            Some(old) => Some(std::mem::replace(old, node)),
            None => {
                self.nodes.push(node);
                None
            }
        }
    }

    /// Keeps one of each live pod that was pasted more than once: the most detailed, and of those the last.
    pub(super) fn merge_repeated_pods(&mut self) {
        let is_live_pod = |workload: &Workload| workload.kind == WorkloadKind::Pod && workload.meta.live;
        let pods: Vec<_> = self.workloads.iter().filter(|workload| is_live_pod(workload)).cloned().collect();
        let mut best: HashMap<(&str, &str), &Meta> = HashMap::new();
        for pod in &pods {
            let kept = best.entry((pod.namespace(), &pod.meta.name)).or_insert(&pod.meta);
            if pod.meta.detail >= kept.detail {
                *kept = &pod.meta;
            }
        }
        if best.len() < pods.len() {
            self.retain_workloads(|workload| {
                !is_live_pod(workload) || best[&(workload.namespace(), &*workload.meta.name)].span == workload.meta.span
            });
        }
    }

    pub fn lose_nodes(&mut self, is_lost: impl Fn(&Node) -> bool) {
        self.lost_nodes = self.nodes.extract_if(.., |node| is_lost(node)).collect();
        self.lost_nodes.order_by(|a, b| a.meta.name.cmp(&b.meta.name));
        self.node_index = NodeId::enumerate(&self.nodes).map(|(index, node)| (node.meta.name.clone(), index)).collect();
    }

    pub fn is_lost(&self, node: &str) -> bool {
        self.lost_nodes.binary_search_by_key(&node, |lost| &lost.meta.name).is_ok()
    }

    pub fn retain_workloads(&mut self, keep: impl Fn(&Workload) -> bool) {
        self.namespaced.take();
        let mut kept_before = vec![0];
        self.workloads.retain(|workload| {
            kept_before.push(kept_before[kept_before.len() - 1] + usize::from(keep(workload)));
            keep(workload)
        });
        self.objects -= kept_before.len() - 1 - self.workloads.len();
        self.counted.iter_mut().for_each(|(before, _)| *before = kept_before[*before]);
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

fn put<T>(
    list: &mut Vec<Arc<T>>,
    index: &mut HashMap<(Name, Name), usize>,
    object: Arc<T>,
    meta: fn(&T) -> &Meta,
) -> Option<Span> {
    let new = meta(&object);
    let at = *index.entry((new.namespace().into(), new.name.clone())).or_insert(list.len());
    match list.get_mut(at).filter(|_| !new.name.is_empty()) {
        Some(old) => Some(meta(&std::mem::replace::<Arc<T>>(old, object)).span),
        None => {
            list.push(object);
            None
        }
    }
}
