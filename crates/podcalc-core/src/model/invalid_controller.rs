//! The selectors, strategies and restart policies that the API server refuses, though each field can be read.
//!
//! Upstream: `pkg/apis/apps/validation/validation.go` and `pkg/apis/batch/validation/validation.go`.

use podcalc_yaml::{Markup, code, markup, quoted};

use super::field::Field;
use super::invalid_placement::invalid_requirements;
use super::{ApplyRefusal, IntOrPercent, WorkloadKind};

pub(super) fn find(object: Field<'_>, kind: WorkloadKind) -> Box<[ApplyRefusal]> {
    let spec = object.get("spec");
    let mut found = Vec::from_iter(validate_restart_policy(object, kind));
    if kind.has_update_strategy() {
        found.extend(validate_selector(spec.get("selector")));
        found.extend(validate_strategy(spec, kind));
    }
    if kind == WorkloadKind::StatefulSet {
        found.extend(validate_choice(spec.get("podManagementPolicy"), &["OrderedReady", "Parallel"]));
    }
    found.into()
}

fn validate_restart_policy(object: Field<'_>, kind: WorkloadKind) -> Option<ApplyRefusal> {
    let pod_spec = object.at(kind.spec_path());
    let policy = pod_spec.get("restartPolicy");
    if kind.has_replica_controller() {
        return validate_choice(policy, &["Always"]);
    }
    if !matches!(kind, WorkloadKind::Job | WorkloadKind::CronJob) {
        return validate_choice(policy, &["Always", "OnFailure", "Never"]);
    }
    // A patch or an excerpt need not repeat the policy.
    let has_image = pod_spec.get("containers").items().any(|container| container.get("image").is_set());
    let is_whole = has_image && (kind == WorkloadKind::Job || object.at("spec.schedule").is_set());
    if is_whole && policy.non_empty_text().is_none() {
        let hint = markup!["Add ", code("restartPolicy: Never"), " or ", code("restartPolicy: OnFailure"), "."];
        return Some(ApplyRefusal::new(policy, markup!["its pods have no ", code("restartPolicy")], hint));
    }
    validate_choice(policy, &["Never", "OnFailure"])
}

fn validate_selector(selector: Field<'_>) -> Option<ApplyRefusal> {
    let is_empty = || {
        selector.get("matchLabels").entries().len() == 0 && selector.get("matchExpressions").items().next().is_none()
    };
    if selector.is_map() && is_empty() {
        let hint = markup!["Put the labels of its template under ", code("matchLabels"), "."];
        return Some(ApplyRefusal::new(selector, "its selector selects by no label", hint));
    }
    invalid_requirements(selector).into_iter().next()
}

#[doc(alias = "ValidateDeploymentStrategy", alias = "ValidateDaemonSetUpdateStrategy")]
fn validate_strategy(spec: Field<'_>, kind: WorkloadKind) -> Option<ApplyRefusal> {
    let (key, other_type) =
        if kind == WorkloadKind::Deployment { ("strategy", "Recreate") } else { ("updateStrategy", "OnDelete") };
    let strategy = spec.get(key).if_set()?;
    let (strategy_type, rolling) = (strategy.get("type"), strategy.get("rollingUpdate"));
    if strategy_type.text() != Some(other_type) {
        return validate_choice(strategy_type, &["RollingUpdate", other_type])
            .or_else(|| validate_percentage(rolling.get("maxUnavailable")))
            .or_else(|| validate_percentage(rolling.get("maxSurge")).filter(|_| kind == WorkloadKind::DaemonSet));
    }
    // A DaemonSet may keep the block.
    if !rolling.is_set() || kind == WorkloadKind::DaemonSet {
        return None;
    }
    let cause = markup!["the strategy ", code(other_type), " allows no ", code("rollingUpdate")];
    Some(ApplyRefusal::new(rolling, cause, "Remove that block."))
}

#[doc(alias = "IsNotMoreThan100Percent")]
fn validate_percentage(bound: Field<'_>) -> Option<ApplyRefusal> {
    let Some(IntOrPercent::Percent(101..)) = IntOrPercent::read(bound) else { return None };
    Some(ApplyRefusal::new(bound, markup![code(bound.key), " is above 100%"], "Lower it."))
}

fn validate_choice(field: Field<'_>, choices: &[&str]) -> Option<ApplyRefusal> {
    let typed = field.stated_text().filter(|typed| !choices.contains(typed))?;
    let hint = markup!["Write ", Markup::join(choices.iter().map(code), " or "), "."];
    Some(ApplyRefusal::new(field, markup![code(field.key), " cannot be ", quoted(typed), " here"], hint))
}
