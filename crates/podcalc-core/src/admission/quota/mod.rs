//! The ResourceQuota admission plugin, and planning against it.

mod claims;
mod controller;
mod evaluator;
mod headroom;
mod plan;
mod rollout;
mod status;

pub use claims::PastedClaims;
pub use controller::QuotaStatuses;
pub use headroom::Bound;
pub use plan::{Demand, fitting_quota};
pub use rollout::{PodCharge, QuotaNeed};
pub use status::QuotaStatus;

/// Amounts by the keys of `spec.hard`.
pub type Usage = crate::pod::Totals;
