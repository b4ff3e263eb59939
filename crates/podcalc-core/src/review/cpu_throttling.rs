//! A CPU limit so low that an ordinary burst of work waits for the next period.

use podcalc_yaml::{Diagnostic, markup, quoted};

use super::{Check, Found, Rule, Settings, containers};
use crate::admission::DefaultedPod;
use crate::model::{Container, Role, Side};
use crate::quantity::CPU;

pub const RULE: Rule = Rule::new("cpu-throttling", Check::Spec(check), || {
    markup!["The limit applies to each 100 ms, so a container can be throttled while its average use is far below it."]
});

/// Below this, 25 ms of work does not fit in one period.
const LOW_MILLICORES: i128 = 250;

fn check(pod: &DefaultedPod, settings: &Settings<'_>) -> Vec<Found> {
    let judge = |container: &Container| {
        let limit =
            container.resources.positive(Side::Limits, CPU).filter(|limit| limit.quantity.milli() < LOW_MILLICORES)?;
        let message = markup![
            quoted(&container.name),
            " is throttled after ",
            limit.quantity.milli().max(10) as f64 / 10.0,
            " ms of CPU time in each 100 ms."
        ];
        Some(Found(
            Diagnostic::info(limit.span, message).hint("If its latency matters, raise the limit or remove it."),
            None,
        ))
    };
    let is_exposed =
        |container: &&Container| container.role != Role::Init && settings.kubelet.cfs_quota_disabled().is_none();
    containers(pod).map(|(container, _)| container).filter(is_exposed).filter_map(judge).collect()
}
