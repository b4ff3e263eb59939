//! `--fail-on` must not pass an input that holds nothing, as it would after a failed `helm template`.

use std::borrow::Cow;

use crate::files::Input;
use crate::inputs::Inputs;

/// A message for each named file, directory or standard input from which no object was read.
pub fn empty_arguments(cluster: &Inputs, own: &Inputs, objects_by_source: &[usize]) -> Vec<String> {
    let inputs = cluster.files.iter().chain(&own.files);
    let counted: Vec<(&Input, &usize)> = inputs.zip(objects_by_source).collect();
    let mut messages = Vec::new();
    // A directory is judged as a whole, because a chart often renders a file of comments alone.
    for files in counted.chunk_by(|(a, _), (b, _)| a.argument == b.argument) {
        if files.iter().any(|(_, objects)| **objects > 0) {
            continue;
        }
        let texts: Vec<_> = files.iter().map(|(input, _)| input.text()).collect();
        let subject = files[0].0.argument_name();
        messages.push(format!("--fail-on has nothing to check in {subject}. {}", likely_cause(&texts)));
    }
    messages
}

fn likely_cause(texts: &[Cow<'_, str>]) -> &'static str {
    let lines = || texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty());
    if lines().next().is_none() {
        return "It is empty. The command that writes it, such as `helm template`, has probably failed.";
    }
    if lines().all(|line| line.starts_with('#') || line == "---" || line == "...") {
        return "It has only comments or `---` lines. If a chart wrote it, check that its values turn the templates on.";
    }
    if lines().any(|line| line.contains("items")) {
        return "It is a List with no items. If kubectl wrote it, check the namespace and the selector.";
    }
    "It has no Kubernetes object. Check the command that writes it."
}
