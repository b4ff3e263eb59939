//! A comparison as Markdown.

use super::markdown::{Align, code, document, table, text};
use crate::compare::{Comparison, FieldChange, ObjectChange};

pub fn comparison(comparison: &Comparison) -> String {
    let value = |value: &Option<String>| value.as_deref().map_or_else(|| "none".into(), code);
    let row = |change: &FieldChange| [text(&change.field), value(&change.before), value(&change.after)];
    let object = |object: &ObjectChange| {
        let columns = [("What", Align::Left), ("Before", Align::Left), ("After", Align::Left)];
        [
            format!("#### {} {}, {}", text(&object.kind), code(&object.name), object.change),
            table(columns, object.fields.iter().map(row)),
        ]
    };
    document([format!("### {}", comparison.headline())].into_iter().chain(comparison.objects.iter().flat_map(object)))
}
