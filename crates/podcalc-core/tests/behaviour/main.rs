//! What the engine does beyond the recorded conformance cases, through its report.

mod aliases;
mod autoscalers;
mod cluster;
mod load;
mod pod;
mod reading;
mod review;
mod units;

#[path = "../../../../tests/support/mod.rs"]
mod support;

use support::*;
