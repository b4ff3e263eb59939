//! A program that was written against the released Rust API still compiles and runs.

#[path = "../../../tests/fixtures/released/api.rs"]
mod api;
