//! Finds the items of a `kind: List`, so that each is parsed by itself.
//!
//! Parsed whole, a cluster's List takes forty times its size in memory, and one syntax error loses every item.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::aliases::has_alias;
use crate::lines::lines;

/// Every line that kubectl prints at the top level of a List. Any other line there leaves the document whole.
const TOP_LEVEL_LINES: [&str; 5] = ["apiVersion: v1", "kind: List", "metadata:", "metadata: {}", "items:"];

/// Where each item stands. `None` unless the document is a List as kubectl prints it. An item in YAML keeps its dash.
pub fn list_items(text: &str) -> Option<Vec<Range<usize>>> {
    if text.trim_start().starts_with('{') { json_items(text) } else { yaml_items(text) }
}

#[derive(Deserialize)]
struct JsonList<'a> {
    kind: &'a str,
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

fn json_items(text: &str) -> Option<Vec<Range<usize>>> {
    // This search saves parsing every other JSON document twice.
    if !text.contains("\"List\"") {
        return None;
    }
    let list: JsonList<'_> = serde_json::from_str(text).ok()?;
    if list.kind != "List" {
        return None;
    }
    let mut ranges = Vec::new();
    for item in list.items {
        let item = item.get();
        if !item.starts_with('{') {
            return None;
        }
        let start = item.as_ptr().addr() - text.as_ptr().addr();
        ranges.push(start..start + item.len());
    }
    Some(ranges)
}

fn yaml_items(text: &str) -> Option<Vec<Range<usize>>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let mut top_level_lines = Vec::new();
    let mut dash_column = None;
    for line in lines(text) {
        let unindented = line.text.trim_start_matches(' ');
        let column = line.text.len() - unindented.len();
        let content = unindented.trim_end();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let section = top_level_lines.last().copied();
        let is_in_items = section == Some("items:");
        let starts_item = is_in_items && content.starts_with("- ") && column == *dash_column.get_or_insert(column);
        let ends_item = is_in_items && (starts_item || column == 0);
        if ends_item && let Some(last) = items.last_mut() {
            last.end = line.offset;
        }

        if starts_item {
            items.push(line.offset..text.len());
        } else if column == 0 {
            if !TOP_LEVEL_LINES.contains(&content) || top_level_lines.contains(&content) {
                return None;
            }
            top_level_lines.push(content);
        } else {
            let is_inside_item = is_in_items && dash_column.is_some_and(|dash| column > dash);
            if !is_inside_item && section != Some("metadata:") {
                return None;
            }
        }
    }
    // An alias may reach into another item.
    if !top_level_lines.contains(&"kind: List") || items.is_empty() || has_alias(text) {
        return None;
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    fn items(text: &str) -> Option<Vec<&str>> {
        Some(super::list_items(text)?.into_iter().map(|range| &text[range]).collect())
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
