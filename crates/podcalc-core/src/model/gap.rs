//! A part of the input that is missing or was not used, and how far it could reach.

use podcalc_yaml::{Markup, Span};

use super::field::Field;
use super::{Name, NotPasted};

#[derive(Clone, Debug)]
pub struct Gap {
    pub span: Span,
    pub cause: Cause,
    pub bearing: Bearing,
    pub subject: Subject,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// A diagnostic says that something is missing, and no more is known.
    Missing,
    /// A document or an object was left out because of an error.
    Error,
    CutList,
    /// A live pod has a container that its controller's template lacks, and nothing in the input injects it.
    UnseenContainer {
        name: Name,
        controller: Name,
    },
    /// A manifest has an annotation for this injector's sidecar, and the Namespace that would decide was not pasted.
    UnseenInjection {
        injector: &'static str,
    },
    /// A custom resource does not settle the size of its pods. The sentence says why.
    LeftToOperator(&'static str),
    /// The input does not say where the volume of this claim is.
    StorageNotPasted {
        what: NotPasted,
        claim: Name,
        namespace: Name,
    },
    /// Only some nodes can have this claim's volume, and a plan's nodes are in no real place.
    TiedVolume {
        claim: Name,
    },
    /// The claim's volume is made before its pod has a node, in a zone that its driver chooses.
    VolumeInAnyZone {
        claim: Name,
    },
    Devices(super::DeviceGap),
    /// A misplaced or misspelt field, with its key.
    IgnoredField(Markup),
    /// A custom resource makes pods that are not in the input.
    UnseenPods {
        kind: Name,
        name: Name,
    },
    /// The pool with this name makes no nodes, because podcalc cannot tell what they are.
    UnsizedPool(Name),
    /// A Karpenter NodePool chooses its types by this label, which podcalc's list of types lacks.
    UncheckedRequirement(Name),
    /// An object of this kind changes what the pools launch. The advice is a sentence.
    UnappliedToPools {
        kind: &'static str,
        advice: &'static str,
    },
    /// An `instanceSelector` allows several types, of which the plan takes this one.
    AssumedInstance(&'static str),
    /// A pod needs more disk than podcalc assumes for the nodes of the pool with this name.
    UnknownDisk(Name),
    /// A planned node has more volumes than some of its provider's types can attach.
    ManyVolumes {
        node: Name,
        volumes: u64,
    },
    /// A new pod of the workload goes to a node whose kubelet turns it away while the node is short of something.
    NodePressure {
        node: Name,
        short_of: &'static str,
        workload: Name,
    },
    /// Applying the manifest fails, so its pods are only what it would have made.
    ApplyFails {
        kind: Name,
    },
    /// The nodes are those of a running cluster, and none of its pods is in the input.
    NodesWithoutPods,
    /// Sizing the pools stopped at its bound on work.
    PlanCutShort,
    /// A GitOps tool applies manifests or a chart that are not in the input.
    UnseenManifests {
        kind: Name,
        name: Name,
    },
    /// A pod asks for the sidecar of an injector that podcalc does not model.
    UnmodelledInjector(&'static str),
    /// Workloads were estimated from a chart's values.
    ChartValues,
    /// A custom resource of this kind was read only by its shape.
    UnknownOperator(Name),
    /// A kustomization or a chart, with the command that renders it.
    Unrendered(&'static str),
    /// A DaemonSet has a pod on each node, so without nodes its pods cannot be counted.
    DaemonSetWithoutNodes,
}

/// What the missing part would have said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// Any object or field at all.
    Anything,
    /// More of what is there already: more pods, or the rest of the object in which the gap stands.
    More,
    /// More pods, and nothing else.
    Pods,
    /// Pods that only the totals and the quotas count, because there are no nodes.
    UncountedPods,
    /// Which namespace an object is in.
    Identity,
    /// A pod's requests and limits.
    Size,
    /// More containers, or overhead.
    Adds,
    /// How many pods there are, or are admitted.
    Count,
    /// Where pods may run.
    Place,
    /// Where pods may not run.
    Restricts,
    /// Which devices a workload's pods get, and so which are left for other pods.
    Devices,
    /// The same for a workload whose pods all have their nodes.
    DevicesOfNextPod,
    /// Which devices the nodes of a capacity plan have.
    PlannedDevices,
    /// Whether a workload's pods start, though they have nodes.
    Start,
    /// How much of the pasted nodes is taken already.
    Room,
    Rollout,
    /// A node's allocatable and its cgroups.
    Node,
    Cgroups,
    /// How an autoscaler answers load.
    Load,
}

/// What the gap is a part of.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// `None` if it may concern any namespace.
    pub namespace: Option<Name>,
    /// A place in the document of the workload concerned, and its name. An empty name stands for all in the document.
    pub workload: Option<(Span, Name)>,
}

impl Bearing {
    /// By its name in `strays/fields.txt`.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "identity" => Self::Identity,
            "size" => Self::Size,
            "adds" => Self::Adds,
            "count" => Self::Count,
            "place" => Self::Place,
            "restricts" => Self::Restricts,
            "rollout" => Self::Rollout,
            "node" => Self::Node,
            "cgroups" => Self::Cgroups,
            "load" => Self::Load,
            _ => return None,
        })
    }

    /// Of a whole object that is left out.
    pub(super) fn of_kind(kind: &str) -> Self {
        match kind {
            "LimitRange" | "RuntimeClass" => Self::Size,
            "ResourceQuota" | "PriorityClass" | "HorizontalPodAutoscaler" | "PersistentVolumeClaim" => Self::Count,
            "Node" | "KubeSchedulerConfiguration" | "PodDisruptionBudget" => Self::Place,
            "PersistentVolume" | "StorageClass" | "CSIDriver" | "CSINode" | "CSIStorageCapacity" => Self::Place,
            "KubeletConfiguration" => Self::Node,
            "DeviceClass" | "ResourceSlice" | "ResourceClaim" | "ResourceClaimTemplate" => Self::Place,
            "PodMetrics" | "VerticalPodAutoscaler" => Self::Load,
            "Pod"
            | "PodTemplate"
            | "Deployment"
            | "ReplicaSet"
            | "ReplicationController"
            | "StatefulSet"
            | "DaemonSet"
            | "Job"
            | "CronJob" => Self::Pods,
            _ => Self::Anything,
        }
    }
}

impl Subject {
    /// `kind` may also name a part of a pod.
    pub(super) fn of(object: Field<'_>, kind: &str) -> Self {
        let is_workload =
            Bearing::of_kind(kind) == Bearing::Pods || matches!(kind, "Template" | "PodSpec" | "Container");
        let is_policy = matches!(kind, "LimitRange" | "ResourceQuota" | "HorizontalPodAutoscaler");
        if !is_workload && !is_policy {
            return Self::default();
        }
        let text = |path| object.peek_at(path).unread_value().and_then(|value| value.text()).map(Name::from);
        let namespace = text("metadata.namespace").or_else(|| object.context().default_namespace.clone());
        Self {
            namespace: Some(namespace.unwrap_or_else(|| "default".into())),
            workload: is_workload.then(|| (object.key_span, text("metadata.name").unwrap_or_default())),
        }
    }
}
