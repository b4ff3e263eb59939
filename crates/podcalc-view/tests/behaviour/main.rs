//! What the views, exports and links show, beyond their snapshots.

mod advice;
mod applying;
mod calm;
mod claim_policies;
mod cost;
mod devices;
mod editing;
mod exports;
mod injection;
mod load;
mod operators;
mod page;
mod panels;
mod pictures;
mod pods_as_they_run;
mod pools;
mod qos;
mod quota_headroom;
mod refusals;
mod right_size;
mod runtimes;
mod sick_nodes;
mod symptoms;
mod symptoms_combined;
mod table;
mod totals;
mod unknowns;
mod values_in_links;
mod volumes;

#[path = "../../../../tests/support/mod.rs"]
mod support;

use support::*;
