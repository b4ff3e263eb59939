//! # What it does
//! Finds a total of CPU or memory limits that the pod's cgroup does not have.
//!
//! That happens when a container has no limit, when the kubelet has `cpuCFSQuota: false`, when the static CPU manager
//! gives a container CPUs of its own, and when a pod with limits is BestEffort.
//!
//! # Why it matters
//! Quota, `kubectl describe node` and dashboards add up the limits that exist. The sum looks like a cap on the pod, and
//! is none.
//!
//! # Example
//! ```diff
//!  containers:
//!  - {name: app, image: app, resources: {limits: {memory: 1Gi}}}
//! -- {name: proxy, image: proxy}
//! +- {name: proxy, image: proxy, resources: {limits: {memory: 128Mi}}}
//! ```

use podcalc_yaml::{Markup, code, listed, markup, quoted};

use crate::admission::DefaultedPod;
use crate::cgroup::{PodLimit, QuotaLifted};
use crate::model::Side;
use crate::quantity::{CPU, MEMORY, noun};
use crate::review::containers::hint_for_injected;
use crate::review::finding::{Findings, info};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "limit-not-enforced",
    why: || {
        "Quotas and dashboards add up the limits that are set. The total looks like a cap, but the pod can use more."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

fn check(pod: &DefaultedPod, settings: &NodeSettings, findings: &mut Findings<'_>) {
    for resource in [CPU, MEMORY] {
        if !pod.spec.resource_blocks().any(|resources| resources.limits.contains(resource)) {
            continue;
        }
        let limit = PodLimit::of(&settings.kubelet, pod, resource);
        let Some(accounted) = limit.accounted() else { continue };
        if limit.enforced().is_some() {
            continue;
        }
        let message = markup![
            "The pod's ",
            noun(resource),
            " limit of ",
            accounted,
            " counts towards quota. There is no cap on the pod as a whole, because "
        ];
        if let Some(reason) = reason_whatever_the_limits(&limit) {
            let Some(&span) = limit.total.spans(&pod.spec).first() else { continue };
            findings.add(info(span, markup![message, reason, "."]));
        } else if let Some(first) = limit.unlimited_containers.first() {
            let names = listed(limit.unlimited_containers.iter().map(|container| quoted(&container.name)));
            let mut hint = markup!["Give ", names, " a ", noun(resource), " limit too."];
            let injected =
                limit.unlimited_containers.iter().rev().find_map(|it| hint_for_injected(it, Side::Limits, resource));
            if let Some(how) = injected {
                hint.push(markup![" ", how]);
            }
            let verb = if limit.unlimited_containers.len() == 1 { " has" } else { " have" };
            findings.add(info(first.span, markup![message, names, verb, " no limit."]).with_hint(hint));
        }
    }
}

/// A reason that would still hold if every container had a limit.
fn reason_whatever_the_limits(limit: &PodLimit<'_>) -> Option<Markup> {
    match limit.lifted {
        Some(QuotaLifted::CfsQuotaDisabled(_)) => Some(markup![code("cpuCFSQuota"), " is false"]),
        Some(QuotaLifted::ExclusiveCpus(_)) => Some("the static CPU manager gives a container exclusive CPUs".into()),
        None if limit.is_best_effort => Some("the kubelet sets no limit on a BestEffort pod".into()),
        None => None,
    }
}
