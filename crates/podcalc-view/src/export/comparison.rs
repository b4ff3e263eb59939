//! A comparison as Markdown.

use podcalc_core::Analysis;

use super::left_out;
use super::markdown::{Align, code, document, table, text};
use crate::compare::{Comparison, FieldChange, ObjectChange};

/// `unread_files` has, for each side, a message for each file that could not be opened.
pub fn comparison([old, new]: [&Analysis; 2], unread_files: [&[String]; 2]) -> String {
    let mut all = vec![
        left_out::in_markdown(old, "the baseline", unread_files[0]),
        left_out::in_markdown(new, "the new input", unread_files[1]),
    ];
    all.extend(blocks(&Comparison::of(old, new)));
    document(all)
}

pub(super) fn blocks(comparison: &Comparison) -> Vec<String> {
    let mut blocks = vec![format!("### {}", comparison.headline())];
    blocks.extend(comparison.objects.iter().flat_map(object));
    blocks
}

fn object(object: &ObjectChange) -> [String; 2] {
    let columns = [("What", Align::Left), ("Before", Align::Left), ("After", Align::Left)];
    [
        format!("#### {} {}, {}", text(&object.kind), code(&object.name), object.change),
        table(columns, object.fields.iter().map(row)),
    ]
}

fn row(change: &FieldChange) -> [String; 3] {
    [text(&change.field), value(change.before.as_deref()), value(change.after.as_deref())]
}

fn value(value: Option<&str>) -> String {
    value.map_or_else(|| "none".into(), code)
}
