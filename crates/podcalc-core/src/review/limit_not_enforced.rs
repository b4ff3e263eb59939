//! A pod limit that `kubectl describe node` and quota show, and that no cgroup has.

use podcalc_yaml::{Diagnostic, code, listed, markup, quoted};

use super::{Check, Found, Rule, Settings};
use crate::admission::DefaultedPod;
use crate::model::Side;
use crate::pod::{PodResourcesOptions, Total};
use crate::quantity::{self, CPU, MEMORY};

pub const RULE: Rule = Rule::new("limit-not-enforced", Check::Spec(check), || {
    markup!["Dashboards and quota add up the limits that exist, which looks like a cap on the pod and is none."]
});

fn check(pod: &DefaultedPod, settings: &Settings<'_>) -> Vec<Found> {
    let judge = |resource| {
        let (total, noun) =
            (Total::of(&pod.spec, Side::Limits, resource, PodResourcesOptions::SPEC), quantity::noun(resource));
        let shown = total.quantity.filter(|limit| limit.is_positive())?;
        let message = format!("The pod's {noun} limit of {shown} is accounted and not enforced");
        if resource == CPU && settings.kubelet.cfs_quota_disabled().is_some() {
            return Some(Found(
                Diagnostic::info(
                    *total.spans(&pod.spec).first()?,
                    markup![message, ": ", code("cpuCFSQuota"), " is false."],
                ),
                None,
            ));
        }
        let unlimited: Vec<_> =
            total.unlimited(&pod.spec).into_iter().map(|index| &pod.spec.containers[index]).collect();
        let hint = markup![
            "Give ",
            listed(unlimited.iter().map(|container| quoted(&container.name))),
            " a ",
            noun,
            " limit too."
        ];
        Some(Found(Diagnostic::info(unlimited.first()?.span, format!("{message}.")).hint(hint), None))
    };
    [CPU, MEMORY].into_iter().filter_map(judge).collect()
}
