//! What the views, exports and links show, beyond their snapshots.

mod advice;
mod exports;
mod load;
mod panels;
mod pictures;
mod quota_headroom;
mod right_size;
mod table;
mod totals;

#[path = "../../../../tests/support/mod.rs"]
mod support;

use support::*;
