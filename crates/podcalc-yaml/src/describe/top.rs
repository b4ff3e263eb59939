//! `kubectl top pod`, with or without `--containers` and `--all-namespaces`, rebuilt as PodMetrics.

use super::{Builder, Described};
use crate::{Diagnostic, Span, Value, code, markup};

pub fn is_top_header(line: &str) -> bool {
    // The first letter rules out most lines cheaply.
    if !line.trim_start().starts_with(['N', 'P']) {
        return false;
    }
    let mut words = line.split_whitespace();
    matches!(words.next(), Some("NAME" | "POD" | "NAMESPACE")) && words.any(|word| word == "CPU(cores)")
}

pub fn read_rows<'a>(
    builder: Builder<'a>,
    header: &'a str,
    rows: &[&'a str],
    read: &mut dyn FnMut(&Value<'_>, Described<'_>),
    diagnostics: &mut Vec<Diagnostic>,
) {
    // Only the table of nodes has percentages.
    if header.contains('%') {
        diagnostics.push(top_node_is_unused(builder.span(header.trim())));
        return;
    }
    let columns: Vec<&str> = header.split_whitespace().collect();
    for line in rows {
        let line = line.trim();
        if line.starts_with('#') {
            continue;
        }
        let row = Row { columns: &columns, cells: line.split_whitespace().collect() };
        if row.cells.len() == columns.len() {
            read(&pod_metrics(builder, &row), Described::TopRow);
        } else {
            diagnostics.push(row_does_not_match(builder.span(line), columns.len()));
        }
    }
}

struct Row<'c, 'a> {
    columns: &'c [&'a str],
    cells: Vec<&'a str>,
}

impl<'a> Row<'_, 'a> {
    fn cell(&self, column: &str) -> Option<&'a str> {
        let index = self.columns.iter().position(|name| *name == column)?;
        self.cells.get(index).copied()
    }
}

fn pod_metrics<'a>(builder: Builder<'a>, row: &Row<'_, 'a>) -> Value<'a> {
    let mut metadata = builder.mapping();
    let mut container = builder.mapping();
    // With `--containers`, the column NAME is the container's, and the pod has a column of its own.
    if let Some(pod) = row.cell("POD") {
        metadata.text("name", pod);
        container.optional_text("name", row.cell("NAME"));
    } else {
        metadata.optional_text("name", row.cell("NAME"));
    }
    metadata.optional_text("namespace", row.cell("NAMESPACE"));

    let mut usage = builder.mapping();
    usage.optional_text("cpu", row.cell("CPU(cores)"));
    usage.optional_text("memory", row.cell("MEMORY(bytes)"));
    container.value("usage", usage.finish());

    let mut metrics = builder.mapping();
    metrics.value("metadata", metadata.finish());
    metrics.list("containers", vec![container.finish()]);
    metrics.finish()
}

fn top_node_is_unused(header: Span) -> Diagnostic {
    let message = markup!["podcalc does not use the output of ", code("kubectl top node"), "."];
    let hint = markup!["Paste the output of ", code("kubectl top pod --containers"), " instead."];
    Diagnostic::warning(header, message).hint(hint)
}

fn row_does_not_match(row: Span, columns: usize) -> Diagnostic {
    let message = markup!["This row does not have the same ", columns, " columns as the header."];
    let hint = markup![
        "Paste whole rows of ",
        code("kubectl top pod"),
        ", and put ",
        code("---"),
        " before whatever follows them."
    ];
    Diagnostic::error(row, message).hint(hint)
}
