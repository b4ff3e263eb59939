//! Why applying a manifest fails, apart from its pod's resources. These are in podcalc's words.

use podcalc_yaml::{Markup, code, markup};

use crate::matching::selector_matches;
use crate::model::{ApplyRefusal, IntOrPercent, Strategy, Workload, WorkloadKind};
use crate::objects::is_patch;

pub(super) fn of(workload: &Workload) -> Box<[ApplyRefusal]> {
    if workload.meta.live {
        return Box::default();
    }
    let mut refusals = workload.revision.invalid_fields.to_vec();
    for (cause, hint) in [selector(workload), strategy(workload), immutable_field(workload)].into_iter().flatten() {
        refusals.push(ApplyRefusal { span: workload.meta.span, cause, hint });
    }
    // An operator or a chart may complete what it is given.
    if workload.kind != WorkloadKind::Custom && workload.operated.is_none() {
        let invalid = workload.spec.placement.invalid.iter();
        for field in invalid.filter(|field| field.holds_in_patch() || !is_patch(workload)) {
            refusals.push(field.refusal.clone());
        }
    }
    refusals.into()
}

type CauseAndHint = (Markup, Markup);

fn selector(workload: &Workload) -> Option<CauseAndHint> {
    if !workload.kind.has_replica_controller() || selector_matches(workload.selector.as_ref()?, &workload.labels) {
        return None;
    }
    let hint = markup!["Add the selector's labels to ", code("spec.template.metadata.labels"), "."];
    Some(("its selector does not match the labels of its template".into(), hint))
}

/// Upstream: `pkg/apis/apps/validation/validation.go`.
#[doc(alias = "ValidateRollingUpdateDeployment", alias = "ValidateRollingUpdateDaemonSet")]
fn strategy(workload: &Workload) -> Option<CauseAndHint> {
    let Some(Strategy::RollingUpdate { max_surge, max_unavailable, .. }) = &workload.strategy else { return None };
    let is_zero = |bound| matches!(bound, IntOrPercent::Pods(0) | IntOrPercent::Percent(0));
    let both = || markup![code("maxSurge"), " and ", code("maxUnavailable"), " are both "];
    match (workload.kind, is_zero(*max_surge), is_zero(max_unavailable.value)) {
        (WorkloadKind::Deployment | WorkloadKind::DaemonSet, true, true) => {
            Some((markup![both(), "0"], "Set one of them to 1 or more.".into()))
        }
        (WorkloadKind::DaemonSet, false, false) => Some((
            markup![both(), "above 0"],
            markup!["To surge, set ", code("maxUnavailable: 0"), ". Its default is 1."],
        )),
        _ => None,
    }
}

fn immutable_field(workload: &Workload) -> Option<CauseAndHint> {
    let cause = markup!["its ", code(workload.revision.changed_immutable_field?), " cannot be changed once it exists"];
    Some((cause, "Keep the old value, or delete the object and create it again.".into()))
}
