//! A quota that holds the replicas, and not what a rollout or an autoscaler adds to them.

use podcalc_yaml::{Diagnostic, Markup, Step, Yaml, code, count, listed, markup, quoted};

use super::{Check, Fix, Found, Rule};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Strategy, WorkloadKind};
use crate::workload::Pace;

pub const STALLS: Rule = Rule::new("rollout-stalls", Check::Manifest(stalls), || {
    markup!["The old pods keep serving, so the deploy looks healthy until it times out."]
});
pub const CRAWLS: Rule = Rule::new("rollout-crawls", Check::Manifest(crawls), || {
    markup!["New pods are refused until old ones have gone, and each refusal makes the controller wait longer."]
});
pub const AUTOSCALER_OVER_QUOTA: Rule = Rule::new("autoscaler-over-quota", Check::Manifest(autoscaler), || {
    markup!["Scaling stops short of ", code("maxReplicas"), ", and does so at peak load."]
});

/// The higher quota that would let `pods` more in, in words and as a fix.
fn raise(pod: &Pod, facts: &Facts, pods: u64) -> (Markup, Fix) {
    let mut bounds = facts.admission.ledgers.bounds(pod);
    // A pod that waits for its class has not been charged.
    let pods = pods + if pod.errors.is_empty() { 0 } else { pod.admitted };
    bounds.retain(|bound| bound.room < pods);
    let words = listed(bounds.iter().map(|bound| {
        markup![quoted(&bound.key), " in ", quoted(&bound.ledger.quota.meta.name), " to ", bound.needed_for(pods)]
    }));
    let steps = bounds.iter().map(|bound| Step::Replace(bound.hard.span, Yaml::text(bound.needed_for(pods))));
    (markup!["Raise ", words], Fix::new("Raise the quota", steps.collect()))
}

fn allow_one_unavailable(pod: &Pod) -> Option<Fix> {
    let Some(Strategy::RollingUpdate { max_unavailable, site, .. }) = &pod.workload.strategy else { return None };
    let step = match site {
        Some((site, keys)) => {
            let (first, rest) = keys.split_first()?;
            Step::Insert(
                *site,
                vec![(first.to_string(), rest.iter().rfold(Yaml::Number(1), |value, key| Yaml::map([(key, value)])))],
            )
        }
        None => Step::Replace(max_unavailable.span, Yaml::Number(1)),
    };
    Some(Fix::new("Set maxUnavailable: 1", vec![step]))
}

fn stalls(pod: &Pod, facts: &Facts) -> Vec<Found> {
    // With replicas refused, `refused` or `quota-exceeded` has the first word.
    let Some((rollout, Pace::Stalls)) = pod.rollout().filter(|_| pod.spare.is_some()) else { return Vec::new() };
    let message = markup![
        "A rollout of ",
        quoted(&pod.workload.name()),
        " would stall: the quota has no room for a new pod, and no old one may go first."
    ];
    let (raise, by_quota) = raise(pod, facts, rollout.extra_pods);
    // With one replica, taking it down is an outage.
    let by_strategy =
        allow_one_unavailable(pod).filter(|_| pod.workload.kind == WorkloadKind::Deployment && pod.count.desired > 1);
    let hint = if by_strategy.is_some() {
        markup![raise, ", or set ", code("maxUnavailable: 1"), "."]
    } else {
        markup![raise, "."]
    };
    vec![Found(Diagnostic::warning(pod.workload.meta.span, message).hint(hint), by_strategy.or(Some(by_quota)))]
}

fn crawls(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let Some(((rollout, Pace::Crawls), spare)) = pod.rollout().zip(pod.spare) else { return Vec::new() };
    let message = markup![
        "A rollout of ",
        quoted(&pod.workload.name()),
        " would crawl: it asks for ",
        count(rollout.extra_pods, "extra pod"),
        ", and the quota has room for ",
        spare,
        "."
    ];
    let (raise, fix) = raise(pod, facts, rollout.extra_pods);
    vec![Found(Diagnostic::info(pod.workload.meta.span, message).hint(markup![raise, "."]), Some(fix))]
}

fn autoscaler(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let found = pod.count.autoscaler.zip(pod.spare).and_then(|(index, spare)| {
        let most = &facts.inventory.autoscalers[index].max_replicas;
        let more = u64::from(most.value).checked_sub(pod.count.desired).filter(|more| *more > spare)?;
        let message = markup![
            "The quota stops ",
            quoted(&pod.workload.name()),
            " at ",
            pod.count.desired + spare,
            " of its autoscaler's ",
            most.value,
            " replicas."
        ];
        let (raise, fix) = raise(pod, facts, more);
        Some(Found(Diagnostic::warning(most.span, message).hint(markup![raise, "."]), Some(fix)))
    });
    Vec::from_iter(found)
}
