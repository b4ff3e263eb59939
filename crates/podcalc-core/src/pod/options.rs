//! Which parts of a pod count towards its totals.

use crate::model::PodStatus;
use crate::quantity::Quantity;
use crate::release::Features;

/// The scheduler, quota, LimitRanger and the kubelet share one aggregation, and differ only in these options.
///
/// Upstream: `resource/helpers.go`.
#[derive(Clone, Copy)]
pub struct PodResourcesOptions<'a> {
    /// An amount in `spec.resources` replaces the containers' total. It is the opposite of `SkipPodLevelResources`.
    pub pod_level: bool,
    /// `spec.overhead` is added. It is the opposite of `ExcludeOverhead`.
    pub overhead: bool,
    /// The amounts that an in-place resize has left in this status count too, by the rules of this release.
    #[doc(alias = "UseStatusResources")]
    pub status: Option<(&'a PodStatus, &'a Features)>,
    /// What a container counts for if it does not name the resource.
    #[doc(alias = "NonMissingContainerRequests")]
    pub non_missing_request: Option<Quantity>,
}

impl<'a> PodResourcesOptions<'a> {
    /// Only the containers' specs.
    pub const CONTAINERS: Self = Self { pod_level: false, overhead: false, status: None, non_missing_request: None };

    /// Everything in the pod's spec.
    pub const SPEC: Self = Self { pod_level: true, overhead: true, ..Self::CONTAINERS };

    /// Everything in the spec, and the status too if the release resizes pods in place.
    pub fn with_status(status: &'a PodStatus, features: &'a Features) -> Self {
        Self { status: features.resize_status.then_some((status, features)), ..Self::SPEC }
    }
}
