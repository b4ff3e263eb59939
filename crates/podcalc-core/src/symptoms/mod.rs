//! What the cluster reported, joined to the workloads that it is about, with repeats folded and the past told apart.

mod account;
mod counters;
mod eviction;
mod history;
mod join;
mod kills;
mod refusal;
mod scheduling;

pub use account::{Account, Measure};

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Severity, Span, code, count, markup};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::ids::WorkloadId;
use crate::model::{Evidence, Name, Symptom, Trouble};
use crate::order::Order;
use join::Joined;

/// What a complaint is about, most pressing first. Each has a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fault {
    OomKilled,
    Evicted,
    FailedScheduling,
    FailedCreate,
    Killed,
    Unhealthy,
    Counters,
}

/// One fault of one workload, however many events and pods tell of it.
#[derive(Debug)]
pub struct Complaint {
    pub fault: Fault,
    /// The most telling of its symptoms.
    pub symptom: Arc<Symptom>,
    /// The pasted pod that the symptom names, or else its nearest pasted controller.
    pub workload: Option<WorkloadId>,
    /// How many more pods have the same fault.
    pub other_pods: usize,
    /// The input shows that it is over.
    pub is_history: bool,
}

#[derive(Debug, Default)]
pub struct Complaints {
    /// Those that still hold come first.
    pub all: Vec<Complaint>,
    /// For a workload and each controller above it, its places in `all`, in order.
    by_workload: BTreeMap<WorkloadId, Vec<usize>>,
    /// By the span of a workload's name, the containers that ran out of memory. `None` stands for all of them.
    starved: HashMap<Span, Vec<Option<Name>>>,
    has_nameless_pending: bool,
}

impl Complaints {
    /// The diagnostics are about what makes no complaint: unexplained warnings, and rows of pods that are not in the input.
    pub fn new(symptoms: &[Arc<Symptom>], pods: &[Pod]) -> (Self, Vec<Diagnostic>) {
        let mut complaints = Self::default();
        if symptoms.is_empty() {
            return (complaints, Vec::new());
        }
        let mut joined = join::join(symptoms, pods);
        let mut diagnostics = unexplained_warnings(symptoms);
        diagnostics.extend(rows_without_resources(&joined, pods));
        history::mark(&mut joined, pods);
        complaints.note_starved(&joined, pods);
        joined.order_by_key(|it| (it.is_history, it.fault, Reverse((it.symptom.evidence, it.symptom.time))));

        let mut places: HashMap<_, (usize, Vec<&str>)> = HashMap::new();
        for it in &joined {
            let Some(fault) = it.fault.filter(|_| !it.is_redundant) else { continue };
            let key = (fault, it.is_history, it.namespace, it.family, variety(it.symptom));
            let (place, names) = places.entry(key).or_insert((complaints.all.len(), Vec::new()));
            if names.is_empty() {
                let Joined { workload, is_history, .. } = *it;
                complaints.all.push(Complaint {
                    fault,
                    symptom: it.symptom.clone(),
                    workload,
                    other_pods: 0,
                    is_history,
                });
            }
            names.push(&it.symptom.subject.name);
            let mut above = it.workload;
            while let Some(workload) = above {
                complaints.by_workload.entry(workload).or_default().push(*place);
                above = pods[workload].count.controller;
            }
        }
        for (place, names) in places.into_values() {
            let named = crate::order::distinct(names.into_iter().filter(|name| !name.is_empty()));
            complaints.all[place].other_pods = named.len().saturating_sub(1);
        }
        for places in complaints.by_workload.values_mut() {
            places.order();
            places.dedup();
        }
        complaints.has_nameless_pending = complaints.all.iter().any(Complaint::is_nameless_pending);
        (complaints, diagnostics)
    }

    /// Those of a workload and of its pods, most pressing first.
    pub fn of(&self, workload: WorkloadId) -> Vec<&Complaint> {
        self.by_workload.get(&workload).into_iter().flatten().map(|place| &self.all[*place]).collect()
    }

    /// The most pressing fault that the workload has now.
    pub fn worst_of(&self, workload: WorkloadId) -> Option<&Complaint> {
        let mut complaints = self.by_workload.get(&workload)?.iter().map(|place| &self.all[*place]);
        complaints.find(|complaint| complaint.severity() > Severity::Info)
    }

    pub fn current(&self, workload: WorkloadId, fault: Fault) -> Option<&Complaint> {
        self.of(workload).into_iter().find(|complaint| complaint.fault == fault && !complaint.is_history)
    }

    /// A message without a name says that some pod has no node, so it may be any pod that is not on one.
    pub fn has_nameless_pending(&self) -> bool {
        self.has_nameless_pending
    }

    /// Whether this container, or with `None` any container, may have run out of memory. Nothing may suggest less.
    pub fn is_starved(&self, pod: &Pod, container: Option<&Name>) -> bool {
        let Some(starved) = self.starved.get(&pod.workload.meta.span) else { return false };
        container.is_none() || starved.iter().any(|name| name.is_none() || name.as_ref() == container)
    }

    /// What one replica needed, its controller's template and the other replicas need too.
    fn note_starved(&mut self, joined: &[Joined<'_>], pods: &[Pod]) {
        for it in joined {
            let container = match &it.symptom.cause {
                Trouble::OomKilled(ended) | Trouble::Killed(ended) => ended.container.clone(),
                Trouble::Evicted(eviction) if eviction.may_be_for_memory() => None,
                _ if it.fault == Some(Fault::OomKilled) => None,
                _ => continue,
            };
            let Some(workload) = it.workload else { continue };
            let containers = self.starved.entry(join::top(pods, &pods[workload]).workload.meta.span).or_default();
            if !containers.contains(&container) {
                containers.push(container);
            }
        }
        for pod in pods {
            if let Some(containers) = self.starved.get(&join::top(pods, pod).workload.meta.span) {
                self.starved.insert(pod.workload.meta.span, containers.clone());
            }
        }
    }
}

impl Fault {
    fn of(cause: &Trouble) -> Option<Self> {
        Some(match cause {
            Trouble::OomKilled(_) | Trouble::KernelKill(_) => Self::OomKilled,
            Trouble::MemoryEvents(events) if events.oom_kill > 0 => Self::OomKilled,
            Trouble::Evicted(_) => Self::Evicted,
            Trouble::Unschedulable(_) => Self::FailedScheduling,
            Trouble::Refused(_) => Self::FailedCreate,
            Trouble::Killed(_) => Self::Killed,
            Trouble::Unhealthy(_) => Self::Unhealthy,
            Trouble::Throttling(_) | Trouble::MemoryEvents(_) => Self::Counters,
            Trouble::Unexplained(_) | Trouble::Scheduled | Trouble::Created | Trouble::Healthy => return None,
        })
    }
}

impl Complaint {
    /// The scheduler found no node for the pod, or the cluster only lists it as Pending.
    pub fn is_pending(&self) -> bool {
        self.fault == Fault::FailedScheduling
            || matches!(&self.symptom.cause, Trouble::Unhealthy(state) if &**state == "Pending")
    }

    /// The name of the object that it is about, with its namespace if the name alone could mean another.
    pub fn subject_name(&self, facts: &Facts) -> String {
        let subject = &self.symptom.subject;
        let of_workload = self.workload.map(|id| facts.pods()[id].workload.namespace());
        facts.inventory.unambiguous_involved_name(subject.namespace.as_deref().or(of_workload), &subject.name)
    }

    fn is_nameless_pending(&self) -> bool {
        self.is_pending() && !self.is_history && self.workload.is_none() && self.symptom.subject.name.is_empty()
    }

    pub fn severity(&self) -> Severity {
        match self.fault {
            _ if self.is_history => Severity::Info,
            Fault::Counters if !counters::is_worrying(&self.symptom.cause) => Severity::Info,
            Fault::Killed | Fault::Unhealthy | Fault::Counters => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

/// What tells apart two faults of one kind in one workload.
fn variety(symptom: &Symptom) -> (Option<&Name>, Option<Span>) {
    match &symptom.cause {
        Trouble::OomKilled(ended) | Trouble::Killed(ended) => (ended.container.as_ref(), None),
        Trouble::KernelKill(kill) => (kill.process.as_ref(), None),
        Trouble::Evicted(eviction) => (eviction.resource.as_ref(), None),
        Trouble::Unhealthy(state) => (Some(state), None),
        Trouble::Throttling(_) | Trouble::MemoryEvents(_) => (None, Some(symptom.span)),
        // Without a name, nothing says that one message replaces another.
        _ if symptom.subject.name.is_empty() => (symptom.message.as_ref(), None),
        _ => (None, None),
    }
}

/// A cluster repeats one warning for many objects, so only the first of each is reported.
fn unexplained_warnings(symptoms: &[Arc<Symptom>]) -> Vec<Diagnostic> {
    let (mut diagnostics, mut said) = (Vec::new(), HashSet::new());
    for symptom in symptoms {
        if let Trouble::Unexplained(diagnostic) = &symptom.cause
            && said.insert(diagnostic.message.to_string())
        {
            diagnostics.push(Diagnostic::clone(diagnostic));
        }
    }
    diagnostics
}

/// A row of `kubectl get pods` shows that a pod exists, and not what it requests.
fn rows_without_resources(joined: &[Joined<'_>], pods: &[Pod]) -> Option<Diagnostic> {
    let mut rows = joined.iter().filter(|it| it.symptom.evidence == Evidence::Row && it.workload.is_none());
    let span = rows.clone().next()?.symptom.span;
    let unknown = crate::order::distinct(rows.by_ref().map(|it| &*it.symptom.subject.name)).len();
    let message =
        markup!["This table shows no requests or limits, so podcalc cannot count ", count(unknown, "pod"), " in it."];
    let diagnostic = if pods.is_empty() { Diagnostic::info(span, message) } else { Diagnostic::gap(span, message) };
    Some(diagnostic.hint(markup!["Paste the output of ", code("kubectl get pods -o yaml"), " too."]))
}
