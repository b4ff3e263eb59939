//! The HTML that puts a calculator in someone else's page.

use podcalc_core::Options;
use podcalc_core::share::Shared;

use crate::answers::Tab;
use crate::host::to_json;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escaped(value).replace('"', "&quot;"))
}

pub fn element(script: &str, shared: &Shared, open_view: &str) -> String {
    let mut options = shared.options.clone();
    let mut attributes: String =
        options.kubernetes.take().iter().map(|it| attribute("release", &it.to_string())).collect();
    if options != Options::default() {
        attributes += &attribute("options", &to_json(&options));
    }
    // The element opens on the first of its views.
    let all: Vec<_> = Tab::offered("").iter().map(|tab| tab.name()).collect();
    if all.first() != Some(&open_view) {
        let open_first: Vec<_> = [open_view].into_iter().chain(all.into_iter().filter(|it| *it != open_view)).collect();
        attributes += &attribute("views", &open_first.join(" "));
    }
    // In Markdown, a blank line would end the HTML.
    let mut text = String::new();
    for line in escaped(shared.text.trim_end()).lines() {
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
