//! A quota that holds the replicas, and not what a rollout or an autoscaler adds to them.

use super::fix::{Step, Yaml};
use super::{Check, Context, Fix, Found, Rule};
use crate::admission::Pod;
use crate::model::{Strategy, WorkloadKind};
use crate::source::{Problem, count, listed, quoted};
use crate::workload::Pace;

pub const STALLS: Rule = Rule::new(
    "rollout-stalls",
    Check::Manifest(stalls),
    "The old pods keep serving, so the deploy looks healthy until it times out.",
);
pub const CRAWLS: Rule = Rule::new(
    "rollout-crawls",
    Check::Manifest(crawls),
    "New pods are refused until old ones have gone, and each refusal makes the controller wait longer.",
);
pub const AUTOSCALER_OVER_QUOTA: Rule = Rule::new(
    "autoscaler-over-quota",
    Check::Manifest(autoscaler),
    "Scaling stops short of `maxReplicas`, and does so at peak load.",
);

/// The higher quota that would let `pods` more in, in words and as a fix.
fn raise(pod: &Pod, context: &Context<'_>, pods: u64) -> (String, Fix) {
    let mut bounds = context.admission.ledgers.bounds(pod);
    // A pod that waits for its class has not been charged.
    let pods = pods + if pod.errors.is_empty() { 0 } else { pod.admitted };
    bounds.retain(|bound| bound.room < pods);
    let words = listed(bounds.iter().map(|bound| {
        format!("{} in {} to {}", quoted(&bound.key), quoted(&bound.ledger.quota.meta.name), bound.needed_for(pods))
    }));
    let steps = bounds.iter().map(|bound| Step::Replace(bound.hard.span, Yaml::text(bound.needed_for(pods))));
    (format!("Raise {words}"), Fix::new("Raise the quota", steps.collect()))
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

fn stalls(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    // With replicas refused, `refused` or `quota-exceeded` has the first word.
    let Some((rollout, Pace::Stalls)) = pod.rollout().filter(|_| pod.spare.is_some()) else { return Vec::new() };
    let message = format!(
        "A rollout of {} would stall: the quota has no room for a new pod, and no old one may go first.",
        quoted(&pod.workload.name())
    );
    let (raise, by_quota) = raise(pod, context, rollout.extra_pods);
    // With one replica, taking it down is an outage.
    let by_strategy =
        allow_one_unavailable(pod).filter(|_| pod.workload.kind == WorkloadKind::Deployment && pod.count.desired > 1);
    let hint =
        if by_strategy.is_some() { format!("{raise}, or set `maxUnavailable: 1`.") } else { format!("{raise}.") };
    vec![Found(Problem::warning(pod.workload.meta.span, message).hint(hint), by_strategy.or(Some(by_quota)))]
}

fn crawls(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let Some(((rollout, Pace::Crawls), spare)) = pod.rollout().zip(pod.spare) else { return Vec::new() };
    let message = format!(
        "A rollout of {} would crawl: it asks for {}, and the quota has room for {spare}.",
        quoted(&pod.workload.name()),
        count(rollout.extra_pods, "extra pod")
    );
    let (raise, fix) = raise(pod, context, rollout.extra_pods);
    vec![Found(Problem::info(pod.workload.meta.span, message).hint(format!("{raise}.")), Some(fix))]
}

fn autoscaler(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let found = pod.count.autoscaler.zip(pod.spare).and_then(|(index, spare)| {
        let most = &context.inventory.autoscalers[index].max_replicas;
        let more = u64::from(most.value).checked_sub(pod.count.desired).filter(|more| *more > spare)?;
        let message = format!(
            "The quota stops {} at {} of its autoscaler's {} replicas.",
            quoted(&pod.workload.name()),
            pod.count.desired + spare,
            most.value
        );
        let (raise, fix) = raise(pod, context, more);
        Some(Found(Problem::warning(most.span, message).hint(format!("{raise}.")), Some(fix)))
    });
    Vec::from_iter(found)
}
