//! How many pods a controller makes.

pub mod daemon_set;
