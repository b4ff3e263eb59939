//! Guided lessons and myths.

mod data;
mod guide;
mod list;

pub use data::Lesson;
pub use guide::Guide;
pub use list::{LessonList, view as list};
