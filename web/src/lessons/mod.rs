//! Guided lessons and myths, and the bar from which they are presented.

pub mod catalog;
mod claims;
mod data;
mod faults;
mod guide;
mod list;
pub mod presenter;
mod progress;

pub use data::Lesson;
pub use guide::{Attempt, Guide};
pub use list::{LessonList, view as list};
pub use progress::{Direction, Move, OpenLesson, Step};
