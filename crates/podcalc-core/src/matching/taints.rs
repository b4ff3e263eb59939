//! Taints and tolerations.

use crate::model::{Effect, Node, Taint, Toleration};

/// Upstream: `k8s.io/api/core/v1/toleration.go`.
#[doc(alias = "ToleratesTaint")]
fn tolerates_taint(toleration: &Toleration, taint: &Taint) -> bool {
    if toleration.effect.is_some_and(|effect| effect != taint.effect) {
        return false;
    }
    if !toleration.key.is_empty() && toleration.key != taint.key {
        return false;
    }
    toleration.value.as_ref().is_none_or(|value| *value == taint.value)
}

/// Upstream: `k8s.io/component-helpers/scheduling/corev1/helpers.go`.
#[doc(alias = "TolerationsTolerateTaint")]
pub fn tolerations_tolerate_taint(tolerations: &[Toleration], taint: &Taint) -> bool {
    matching_toleration(tolerations, taint).is_some()
}

/// Of several tolerations that match, the first counts. Upstream: `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "GetMatchingTolerations")]
pub fn matching_toleration<'a>(tolerations: &'a [Toleration], taint: &Taint) -> Option<&'a Toleration> {
    tolerations.iter().find(|toleration| tolerates_taint(toleration, taint))
}

/// The first taint that keeps a pod off the node. Upstream: `k8s.io/component-helpers/scheduling/corev1/helpers.go`.
#[doc(alias = "FindMatchingUntoleratedTaint")]
pub fn find_matching_untolerated_taint<'a>(tolerations: &[Toleration], node: &'a Node) -> Option<&'a Taint> {
    untolerated_taints(tolerations, node).next()
}

/// Every `NoSchedule` and `NoExecute` taint of the node that is not tolerated.
#[doc(alias = "DoNotScheduleTaintsFilterFunc")]
pub fn untolerated_taints<'a>(tolerations: &[Toleration], node: &'a Node) -> impl Iterator<Item = &'a Taint> {
    let hard_taints = node.taints.iter().filter(|taint| taint.effect != Effect::PreferNoSchedule);
    hard_taints.filter(|taint| !tolerations_tolerate_taint(tolerations, taint))
}
