//! `kubectl top pod`, with or without `--containers` and `--all-namespaces`, rebuilt as PodMetrics.

use super::Builder;
use crate::{Diagnostic, Value, code, markup};

pub fn is_header(line: &str) -> bool {
    let mut words = line.split_whitespace();
    line.trim_start().starts_with(['N', 'P'])
        && matches!(words.next(), Some("NAME" | "POD" | "NAMESPACE"))
        && words.any(|word| word == "CPU(cores)")
}

pub(super) fn parse<'a>(builder: Builder<'a>, lines: &[&'a str], read: &mut dyn FnMut(&Value<'_>)) -> Vec<Diagnostic> {
    let Some((header, rows)) = lines.split_first() else { return Vec::new() };
    if header.contains('%') {
        let diagnostic = Diagnostic::warning(
            builder.span(header.trim()),
            markup!["podcalc makes no use of ", code("kubectl top node"), "."],
        );
        return vec![diagnostic.hint(markup![
            "Paste the output of ",
            code("kubectl top pod --containers"),
            " instead."
        ])];
    }
    let columns: Vec<&str> = header.split_whitespace().collect();
    let mut diagnostics = Vec::new();
    for row in rows.iter().map(|row| row.trim()).filter(|row| !row.starts_with('#')) {
        let cells: Vec<&str> = row.split_whitespace().collect();
        if cells.len() != columns.len() {
            let message = format!("This row does not have the {} columns of its heading.", columns.len());
            let hint = markup![
                "Paste whole rows of ",
                code("kubectl top pod"),
                ", and put ",
                code("---"),
                " before whatever follows them."
            ];
            diagnostics.push(Diagnostic::error(builder.span(row), message).hint(hint));
            continue;
        }
        let cell = |name| columns.iter().position(|column| *column == name).map(|index| cells[index]);
        let (pod, container) = cell("POD").map_or((cell("NAME"), None), |pod| (Some(pod), cell("NAME")));
        let usage = builder.texts([("cpu", cell("CPU(cores)")), ("memory", cell("MEMORY(bytes)"))]);
        let container = builder.map([("name", container.map(|name| builder.text(name))), ("usage", Some(usage))]);
        read(&builder.map([
            ("kind", Some(builder.text("PodMetrics"))),
            ("metadata", Some(builder.texts([("name", pod), ("namespace", cell("NAMESPACE"))]))),
            ("containers", Some(builder.list([container]))),
        ]));
    }
    diagnostics
}
