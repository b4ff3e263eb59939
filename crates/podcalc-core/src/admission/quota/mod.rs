//! The ResourceQuota admission plugin, and planning against it.

mod ledger;
mod plan;
mod usage;

pub use ledger::{QuotaStatus, QuotaStatuses};
pub use plan::fitting_quota;
