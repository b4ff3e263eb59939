//! Guided lessons and myths.

mod data;
mod guide;
mod shelf;

pub use data::Lesson;
pub use guide::Guide;
pub use shelf::{Shelved, view as shelf};
