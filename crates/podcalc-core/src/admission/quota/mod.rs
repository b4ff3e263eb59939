//! The ResourceQuota admission plugin, and planning against it.

mod plan;
mod status;
mod usage;

pub use plan::fitting_quota;
pub use status::{Bound, QuotaStatus, QuotaStatuses};
