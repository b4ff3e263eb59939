//! The HTML that puts a calculator in someone else's page.

use podcalc_core::Options;

use crate::json::to_json;
use crate::link::{Link, OpenView};
use crate::tab::Tab;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escaped(value).replace('"', "&quot;"))
}

fn attributes(link: &Link, workload: Option<&str>) -> String {
    let (mut options, mut open) = (link.options.clone(), link.open.clone());
    let mut attributes = String::new();
    if let Some(release) = options.kubernetes.take() {
        attributes += &attribute("release", &release.to_string());
    }
    if options != Options::default() {
        attributes += &attribute("options", &to_json(&options));
    }
    // A name still holds when the author edits the text, and an index does not.
    if let Some(name) = workload {
        attributes += &attribute("workload", name);
        open.workload = None;
        open.workload_name = None;
    }
    if open.view == Tab::Breakdown.name() {
        open.view.clear();
    }
    if open != OpenView::default() {
        attributes += &attribute("open", &to_json(&open));
    }
    attributes
}

/// `workload` is the name of the link's open workload.
pub fn element(script: &str, link: &Link, workload: Option<&str>) -> String {
    let attributes = attributes(link, workload);
    // In Markdown, a blank line would end the HTML.
    let mut text = String::new();
    for line in escaped(link.text.trim_end()).lines() {
        text.extend([if line.trim().is_empty() { "&#10;" } else { "\n" }, line]);
    }
    // Without the `div`, Markdown as MkDocs reads it would move the `pre` out of the element.
    format!(
        "<script type=\"module\"{}></script>\n<div><pod-calc{attributes}><pre>{text}\n</pre></pod-calc></div>",
        attribute("src", script)
    )
}

pub fn frame(address: &str) -> String {
    let source = attribute("src", address);
    format!("<iframe title=\"podcalc\" width=\"100%\" height=\"720\" frameborder=\"0\"{source}></iframe>")
}
