//! Wrong units in a pod's requests, limits and overhead, including those from a LimitRange or a RuntimeClass.

use super::{Scale, UnitCheck, WrongUnit};
use crate::admission::DefaultedPod;
use crate::model::{Amount, Origin, Requirements, Side};
use crate::quantity;
use crate::review::finding::Findings;
use crate::review::fix::{Fix, Replacement};

pub(in crate::review) fn check_pod(pod: &DefaultedPod, check: UnitCheck, findings: &mut Findings<'_>) {
    for resources in pod.spec.resource_blocks() {
        for (resource, amount) in resources.requests.iter().chain(resources.limits.iter()) {
            let Some(wrong) = wrong_unit(check, resource, amount) else { continue };
            findings.add(wrong.finding(resource, amount).with_fix(fix_both_sides(check, resources, resource)));
        }
    }
    for (resource, amount) in pod.spec.overhead.iter() {
        let Some(wrong) = wrong_unit(check, resource, amount) else { continue };
        let finding = wrong.finding(resource, amount);
        findings.add(finding.with_fix(Some(Fix::replace(&[Replacement { amount, text: wrong.meant }]))));
    }
}

/// Only an amount that someone typed can have the wrong unit.
fn wrong_unit(check: UnitCheck, resource: &str, amount: &Amount) -> Option<WrongUnit> {
    match amount.origin {
        Origin::Manifest | Origin::Annotation | Origin::LimitRange | Origin::RuntimeClass => {
            check(resource, amount, Scale::Pod)
        }
        _ => None,
    }
}

/// Corrects the request and the limit together. `None` if the request would then be above the limit.
fn fix_both_sides(check: UnitCheck, resources: &Requirements, resource: &str) -> Option<Fix> {
    let mut amounts: Vec<&Amount> = Side::BOTH.iter().filter_map(|side| resources.side(*side).get(resource)).collect();
    // A request that was copied from the limit follows it, and a LimitRange's default can be one line for both.
    amounts.retain(|amount| amount.origin != Origin::Limit);
    amounts.dedup_by_key(|amount| amount.span);

    let mut replacements = Vec::new();
    let mut after_fix = Vec::new();
    for amount in amounts {
        let Some(wrong) = wrong_unit(check, resource, amount) else {
            after_fix.push(amount.quantity);
            continue;
        };
        after_fix.push(quantity::parse_quantity(&wrong.meant).map_or(amount.quantity, |parsed| parsed.quantity));
        replacements.push(Replacement { amount, text: wrong.meant });
    }
    after_fix.is_sorted().then(|| Fix::replace(&replacements))
}
