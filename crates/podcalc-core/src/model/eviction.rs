//! The eviction thresholds of a KubeletConfiguration.

use podcalc_yaml::{Data, closest, code, markup};

use super::field::{Field, did_you_mean};
use super::{Amount, ByName, Spanned};
use crate::quantity::{MEMORY, Quantity};

const SIGNALS: [&str; 9] = [
    "memory.available",
    "allocatableMemory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "containerfs.available",
    "containerfs.inodesFree",
    "pid.available",
];

#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    Amount(Quantity),
    /// A percentage of capacity. The kubelet holds it as a float32, which shows in allocatable.
    Percent(f32),
}

/// The threshold of each signal.
///
/// Upstream: `pkg/kubelet/eviction/helpers.go`.
#[doc(alias = "parseThresholdStatements")]
pub(super) fn parse_threshold_statements(statements: Field<'_>) -> ByName<Spanned<Threshold>> {
    let mut thresholds = ByName::default();
    for statement in statements.entries() {
        if let Some(threshold) = parse_threshold_statement(statement) {
            thresholds.insert(statement.key, statement.spanned(threshold));
        }
    }
    thresholds
}

/// Upstream: `pkg/kubelet/eviction/helpers.go`.
#[doc(alias = "parseThresholdStatement")]
fn parse_threshold_statement(statement: Field<'_>) -> Option<Threshold> {
    if !SIGNALS.contains(&statement.key) {
        statement.report_unknown(did_you_mean(closest(statement.key, &SIGNALS).unwrap_or(SIGNALS[0])));
    }
    if let Some(Data::Text(text)) = statement.data()
        && let Some(number) = text.strip_suffix('%')
    {
        // Both of these switch the signal off.
        if matches!(number, "0" | "100") {
            return Some(Threshold::Percent(0.0));
        }
        return match number.parse() {
            Ok(percent) if (0.0..=100.0).contains(&percent) => Some(Threshold::Percent(percent)),
            _ => refuse(statement),
        };
    }
    let quantity = Amount::read(statement, MEMORY)?.quantity;
    if quantity.is_positive() { Some(Threshold::Amount(quantity)) } else { refuse(statement) }
}

fn refuse(statement: Field<'_>) -> Option<Threshold> {
    let hint = markup!["Write it as ", code("100Mi"), " or ", code("5%"), ", or as ", code("0%"), " to turn it off."];
    statement.wrong_type("a positive amount or a percentage", hint)
}

/// Only the review of units reads these, so a percentage or a mistake among them is passed over.
pub(super) fn amounts_in_bytes(config: Field<'_>) -> Vec<Amount> {
    let silenced = config.context().silenced();
    let mut amounts = Vec::new();
    for setting in ["evictionHard", "evictionSoft", "evictionMinimumReclaim"] {
        for statement in config.peek(setting).with_context(&silenced).entries() {
            if statement.key.ends_with(".available") && statement.key != "pid.available" {
                amounts.extend(Amount::read(statement, MEMORY));
            }
        }
    }
    amounts
}
