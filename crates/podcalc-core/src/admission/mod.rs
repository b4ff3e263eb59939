//! What the API server does to a pod before it stores it. Only the first stage that fails reports.

mod defaulted_pod;
mod defaults;
mod limit_range;
mod names;
mod pod;
mod policies;
mod priority;
pub mod quota;
mod runtime_class;
mod validation;

pub use RefusedObject as Refused;
pub use defaulted_pod::DefaultedPod;
pub use pod::Pod;
pub use policies::Policies; // OLD NAME

use std::fmt;
use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Markup, Span, code, markup};

use crate::memo::Memo;
use crate::model::{Inventory, Meta, Name, Workload};
use crate::release::Features;
use crate::workload;
use quota::QuotaStatuses;

/// One of the API server's own sentences, with the line that it is about.
#[derive(Clone, Debug)]
pub struct StatusCause {
    pub message: String,
    pub span: Span,
    /// The line of the policy that it comes from.
    pub policy: Option<Span>,
    pub hint: Option<Markup>,
    /// The kind and name of a class that the pod names, when its absence from the input is all that is wrong.
    pub missing_class: Option<(ClassKind, Name)>,
}

/// The cluster-wide objects that a pod can name, and that the API server must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    PriorityClass,
    RuntimeClass,
}

impl ClassKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PriorityClass => "PriorityClass",
            Self::RuntimeClass => "RuntimeClass",
        }
    }
}

impl fmt::Display for ClassKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

// OLD NAME
impl std::ops::Deref for ClassKind {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

podcalc_yaml::display_as_words!(ClassKind);

impl StatusCause {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, policy: None, hint: None, missing_class: None }
    }
}

/// An object other than a pod that the API server would not store.
#[derive(Clone, Debug)]
pub struct RefusedObject {
    pub kind: Name,
    pub meta: Meta,
    pub causes: Vec<StatusCause>,
}

#[derive(Debug)]
pub struct Admission {
    pub policies: Arc<Policies>,
    /// The policy objects that fail validation, and so are not applied.
    pub invalid_policies: Vec<RefusedObject>,
    /// One for each of the inventory's workloads.
    pub pods: Vec<Pod>,
    pub quotas: QuotaStatuses,
    pub ledgers: QuotaStatuses, // OLD NAME
    pub refused: Vec<RefusedObject>,
}

/// Removes the workloads that this release cannot decode, and warns of fields that it drops.
pub fn decode(inventory: &mut Inventory, features: &Features) {
    let hint = || markup!["Choose Kubernetes 1.34 or later, or indent ", code("resources"), " into a container."];
    let release = features.release;
    if features.pod_level_resources {
        return;
    }
    inventory.diagnostics.extend(
        inventory.workloads.iter().filter_map(|workload| workload.spec.resources.as_ref()).map(|block| {
            match features.pod_level_field_exists {
                true => Diagnostic::warning(
                    block.span,
                    markup!["Kubernetes ", release, " drops pod-level ", code("resources"), " without a word."],
                ),
                false => Diagnostic::error(
                    block.span,
                    markup!["Kubernetes ", release, " has no pod-level ", code("resources"), "."],
                ),
            }
            .hint(hint())
        }),
    );
    if !features.pod_level_field_exists {
        inventory.retain_workloads(|workload| workload.spec.resources.is_none());
    }
}

/// Keeps each workload's defaulted pod between analyses. It empties itself when a policy or the release changes.
pub type AdmissionMemo = Memo<Workload, Arc<DefaultedPod>, (Arc<Policies>, Features)>;

/// Admits every object in input order, each against the quota that those before it have left.
pub fn admit(inventory: &Inventory, features: &Features, memo: &mut AdmissionMemo) -> Admission {
    let policies = Arc::new(Policies::new(inventory, features));
    let defaulted = memo.map(&inventory.workloads, (policies.clone(), *features), |workload, (policies, features)| {
        Arc::new(DefaultedPod::new(workload, policies, features))
    });
    let mut pods = Vec::with_capacity(defaulted.len());
    for (defaulted, count) in defaulted.into_iter().zip(workload::counts(inventory)) {
        pods.push(Pod::new(defaulted, count, inventory));
    }
    let mut quotas = QuotaStatuses::new(&policies.quotas, *features);
    let (existing, new): (Vec<_>, Vec<_>) = inventory.counted.iter().partition(|(_, object)| object.meta.live);
    existing.iter().for_each(|(_, object)| quotas.count_existing_object(object));
    pods.iter().for_each(|pod| quotas.count_existing_pods(pod));

    let mut refused: Vec<RefusedObject> = Vec::new();
    let mut objects = new.into_iter().peekable();
    for index in 0..=pods.len() {
        while let Some((_, object)) = objects.next_if(|(before, _)| *before <= index) {
            let mut causes = object
                .claim
                .iter()
                .flat_map(|claim| limit_range::check_claim(claim, policies.limit_ranges(object.meta.namespace())))
                .collect::<Vec<_>>();
            if causes.is_empty() {
                causes.extend(quotas.admit_object(object));
            }
            refused.extend((!causes.is_empty()).then(|| RefusedObject {
                kind: object.kind.clone(),
                meta: object.meta.clone(),
                causes,
            }));
        }
        let Some(pod) = pods.get_mut(index) else { break };
        match refused.pop_if(|object| object.meta.span == pod.workload.meta.span) {
            Some(controller) => pod.refuse(controller.causes),
            None => quotas.admit_pods(pod),
        }
    }
    for pod in &mut pods {
        pod.replica_headroom = quotas.replica_headroom(pod);
        pod.surge_headroom = quotas.surge_headroom(pod);
        pod.spare = pod.replica_headroom; // OLD NAME
    }
    Admission {
        ledgers: quotas.clone(), // OLD NAME
        invalid_policies: policies.invalid.clone(),
        policies,
        pods,
        quotas,
        refused,
    }
}
