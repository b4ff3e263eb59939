//! The few typed Kubernetes fields that matter, read from the tree.
//!
//! [`Documents`] cuts the input into documents, and reads those whose text is new. `object` finds the objects in each,
//! and `kinds` hands every object to the reader of its kind. A reader walks the tree with a `Field`, which reports what
//! is wrong and carries on. The results gather in the [`Inventory`].

mod amount;
mod api_version;
mod apply_refusal;
mod argo_rollout;
mod by_name;
mod classes;
mod cluster;
mod container;
mod context;
mod counted;
mod custom;
mod deployer;
mod derived;
mod described;
mod device_plugin;
mod devices;
mod document;
mod documents;
mod estimate;
mod eviction;
mod field;
mod fixed_fields;
mod fragment;
mod gap;
mod horizontal;
mod injector;
mod insertion_point;
mod invalid_controller;
mod invalid_placement;
mod inventory;
mod job;
mod keda;
mod kinds;
mod kubeadm;
mod kubelet;
mod label_index;
mod layout;
mod marks;
mod memory_volume;
mod merge;
mod meta;
mod namesakes;
mod namespaced;
mod node;
mod object;
mod openshift;
mod operators;
mod placement;
mod pod;
mod pod_affinity;
mod pod_status;
mod policy;
mod pools;
mod prices;
mod process;
mod qualified_name;
mod reads;
mod related;
mod resources;
mod revision;
mod scheduler_config;
mod selector;
mod shared_names;
mod spare_documents;
mod storage;
mod strategy;
mod strays;
mod symptom;
mod taints;
mod unrendered;
mod usage;
mod values;
mod vertical;
mod workload;

pub use amount::{Amount, Origin};
pub use apply_refusal::ApplyRefusal;
pub use by_name::{ByName, Name};
pub use classes::{PriorityClass, RuntimeClass};
pub use cluster::{Cluster, InjectorSettings, Platform};
use container::ContainerList;
pub(crate) use container::in_start_order;
pub use container::{Container, Role};
pub use counted::{Claim, Counted};
pub use device_plugin::TimeSlicing;
pub use devices::{
    Attribute, Device, DeviceAmount, DeviceGap, DeviceName, DeviceObjects, DeviceRequest, DeviceSelector, PodClaim,
    Reach, ResourceClaim, ResourceSlice,
};
pub use documents::{Documents, Keeps};
pub use estimate::Estimate;
pub use eviction::Threshold;
pub use fixed_fields::FixedFields;
pub use gap::{Bearing, Cause, Gap, Subject};
pub use horizontal::{Behavior, Metric, ScalingRules, SelectPolicy, Target};
pub use injector::{DAPR, INJECTORS, ISTIO, Injector, LINKERD, OWN_WEBHOOK, UNMODELLED_INJECTORS, VAULT};
use inventory::Object;
pub use inventory::{Inventory, replaced_by_later};
pub use job::JobSize;
pub use kubelet::{CgroupDriver, KubeletConfiguration};
pub use marks::{Mark, Marks};
pub use memory_volume::{MemoryVolume, VolumeMention};
pub use meta::{Detail, Labels, Meta, Spanned};
pub use namespaced::{Namespaced, looks_beyond_its_namespace};
pub use node::Node;
pub use operators::{
    ENTRIES as OPERATOR_ENTRIES, Operated, SharedPart, follow_references, is_tekton_step, share_of_one_step,
};
pub use placement::{HOSTNAME_LABEL, HostPort, INSTANCE_TYPE_LABEL, NodeSelectorTerm, OS_LABEL, Placement, ZONE_LABEL};
pub use pod::PodSpec;
pub use pod_affinity::{PodAffinity, PodAffinityTerm, SpreadConstraint};
pub use pod_status::{PodStatus, Resize};
pub use podcalc_yaml::InsertionPoint;
pub use policy::{LimitRange, LimitRangeItem, ResourceQuota};
pub use pools::{
    AKS_POOL_LABELS, EKS_POOL_LABEL, FargateSelector, GKE_POOL_LABEL, KARPENTER_POOL_LABEL, MOST_NODES, NodeClass,
    NodePool, NodeSettings, PoolKind, PoolObjects, Survive,
};
pub use prices::MOST_USD_PER_HOUR;
pub use process::{
    Controls, KNOWN_VARIABLES, Process, Reader, ResourceFieldRef, RuntimeName, Setting, SettingValue, Variable,
    kept_in_link,
};
pub use qualified_name::qualified_name_errors;
pub use reads::{LEFT_OUT_KEY, LEFT_OUT_VALUE, Reads, Use};
pub use related::{Autoscaler, DisruptionBudget, Service};
pub use resources::{Requirements, ResourceList, Side};
pub use revision::Revision;
pub use scheduler_config::{
    DEFAULT_SCHEDULER_NAME, NodeResourcesFitArgs, Profile, SchedulerConfiguration, ScoringStrategy, ShapePoint,
};
pub use selector::{LabelSelector, Operator, Requirement};
pub use storage::{
    AccessModes, ClaimMount, ClaimTerms, Naming, NotPasted, PastedClaim, PersistentVolume, Storage, StorageClass,
    StorageObject, listed_hosts, qualified,
};
pub use strategy::{IntOrPercent, Strategy};
pub use symptom::{
    Clause, ClauseKind, Eviction, Evidence, InvolvedObject, KernelKill, LimitBreach, MemoryEvents, Overuse, Preempting,
    QuotaShortfall, Refusal, Symptom, Termination, Throttling, Trouble, Unschedulable,
};
pub use taints::{Effect, Taint, Toleration};
pub use usage::PodMetrics;
pub use vertical::VerticalAutoscaler;
pub use workload::{Idle, Twin, Workload, WorkloadKind};
