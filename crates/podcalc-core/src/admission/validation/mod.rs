//! The part of the API server's validation that bears on resources, in the API server's words.
//!
//! Upstream, unless a function names another file: `pkg/apis/core/validation/validation.go`.

mod classes;
mod field;
mod limit_range;
pub mod names;
mod pod;
mod resource_quota;
mod resources;

pub use classes::{validate_priority_class, validate_runtime_class};
pub use limit_range::validate_limit_range;
pub use pod::validate_pod_spec;
pub use resource_quota::validate_resource_quota;
