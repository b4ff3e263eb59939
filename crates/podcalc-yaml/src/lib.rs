//! Text to a tree with positions, and edits back to text. This is the only crate that uses serde_yaml.
//!
//! Reading takes these steps:
//!
//! 1. [`decode`] turns a file's bytes into text.
//! 2. [`split()`] cuts the text into documents, and leaves out the prompts and the prose around them.
//! 3. [`list_items`] cuts a `kind: List` into its items, so that each is parsed by itself.
//! 4. [`parse_objects`] turns one document into trees of [`Value`]. It reads YAML, JSON, and what
//!    `kubectl describe` and `kubectl top` print. What it cannot read becomes a [`Diagnostic`].
//! 5. [`SourceMap`] turns the [`Span`] of a key or a value into a file, a line and a column.
//!
//! Writing starts from a [`Yaml`] value: [`write_document`] writes it whole, and a [`Step`] puts it into existing text.
//!
//! Diagnostics are sentences, so [`Markup`] and a few helpers for English live here too.

mod aliases;
mod build;
mod describe;
mod diagnostic;
mod edit;
mod encoding;
mod lines;
mod list;
mod markup;
mod parse;
mod prose;
mod repair;
mod scalar;
mod source_map;
mod span;
mod spelling;
mod split;
mod syntax;
mod tokens;
mod tree;

pub use aliases::{AliasAllowance, AliasCost};
pub use describe::{Described, Reported, WarningEvent, is_description, tidy_description, without_wrappers};
pub use diagnostic::{Diagnostic, Severity};
pub use edit::{
    Correction, EntrySpans, InsertionPoint, Step, TextEdit, Yaml, entry_beside, is_editable, write_document,
};
pub use encoding::decode;
pub use lines::lines_with_offsets;
pub use list::{List, list_items};
pub use markup::{Markup, Piece, ToMarkup, code};
pub use parse::{Provenance, parse, parse_objects, parse_within};
pub use prose::{LARGEST_EXACT, count, listed, number, quoted};
pub use source_map::{FileRange, LineIndex, Position, SourceMap};
pub use span::{DocumentId, Span};
pub use spelling::closest;
pub use split::split;
pub use tokens::{Extent, Tokens};
pub use tree::{Data, Entry, Value};
