//! What the editor says about the text: a note on each field that has an effect, and the objects in order.

mod notes;
mod outline;

pub use notes::{Note, notes};
pub use outline::{OutlineEntry, outline};
