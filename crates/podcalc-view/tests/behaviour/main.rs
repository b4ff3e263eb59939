//! What the views, exports and links show, beyond their snapshots.

mod exports;
mod load;
mod panels;
mod quota_headroom;
mod totals;

#[path = "../../../../tests/support/mod.rs"]
mod support;

use support::*;
