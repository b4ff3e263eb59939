//! Finds the items of a `kind: List`, so that each is parsed by itself.
//!
//! Parsed whole, a cluster's List takes forty times its size in memory, and one slip loses every item.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::lines_with_offsets;

/// `None` unless the document is a List as kubectl prints it. An item in YAML keeps its dash.
pub fn items(text: &str) -> Option<Vec<Range<usize>>> {
    if text.trim_start().starts_with('{') { json_items(text) } else { yaml_items(text) }
}

fn json_items(text: &str) -> Option<Vec<Range<usize>>> {
    if !text.contains("\"List\"") {
        return None;
    }
    #[derive(Deserialize)]
    struct List<'a> {
        kind: &'a str,
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    let list = serde_json::from_str::<List<'_>>(text).ok().filter(|list| list.kind == "List")?;
    let range = |item: &&RawValue| {
        let start = item.get().as_ptr() as usize - text.as_ptr() as usize;
        item.get().starts_with('{').then(|| start..start + item.get().len())
    };
    list.items.iter().map(range).collect()
}

fn yaml_items(text: &str) -> Option<Vec<Range<usize>>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let (mut keys, mut dash_column) = (Vec::new(), None);
    for (offset, line) in lines_with_offsets(text) {
        let content = line.trim_start_matches(' ');
        let (column, content) = (line.len() - content.len(), content.trim_end());
        let is_in_items = keys.last() == Some(&"items:");
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let is_item = is_in_items && content.starts_with("- ") && column == *dash_column.get_or_insert(column);
        if is_in_items
            && (is_item || column == 0)
            && let Some(last) = items.last_mut()
        {
            last.end = offset;
        }
        if is_item {
            items.push(offset..text.len());
        } else if column == 0 {
            let is_known = ["apiVersion: v1", "kind: List", "metadata:", "metadata: {}", "items:"].contains(&content);
            if !is_known || keys.contains(&content) {
                return None;
            }
            keys.push(content);
        } else if if is_in_items { column <= dash_column? } else { keys.last() != Some(&"metadata:") } {
            return None;
        }
    }
    // An alias may reach into another item.
    (keys.contains(&"kind: List") && !items.is_empty() && !super::has_alias(text)).then_some(items)
}

#[cfg(test)]
mod tests {
    fn items(text: &str) -> Option<Vec<&str>> {
        Some(super::items(text)?.into_iter().map(|range| &text[range]).collect())
    }

    #[test]
    fn finds_the_items_that_kubectl_prints() {
        let yaml =
            "apiVersion: v1\nitems:\n- a: |\n    - x\n# remark\n- b:\n  - 2\nkind: List\nmetadata:\n  selfLink: ''\n";
        assert_eq!(items(yaml).unwrap(), ["- a: |\n    - x\n# remark\n", "- b:\n  - 2\n"]);
        assert_eq!(items("kind: List\nitems:\n  - a: 1\n  - b: 2").unwrap(), ["  - a: 1\n", "  - b: 2"]);
        assert_eq!(items(r#"{"items": [{"a": "}"}, {}], "kind": "List"}"#).unwrap(), [r#"{"a": "}"}"#, "{}"]);
    }

    #[test]
    fn leaves_whole_what_it_is_not_sure_of() {
        for text in [
            "kind: PodList\nitems:\n- a: 1\n",
            "kind: List\nitems:\n- a: &x 1\n- b: *x\n",
            "kind: List\nitems:\n  - a: 1\n - b: 2\n",
            "kind: List\nitems:\n- a: 1\nitems:\n- b: 2\n",
            "kind: List\nitems:\n  a: 1\n",
            r#"{"kind": "List", "items": [[]]}"#,
        ] {
            assert_eq!(items(text), None, "{text}");
        }
    }
}
