//! Writes YAML: whole documents, and edits that keep the comments, layout and style of the text around them.

mod place;
mod write;
mod yaml;

pub use place::{InsertionPoint, Step, TextEdit};
pub use write::{scalar, write_document};
pub use yaml::Yaml;
