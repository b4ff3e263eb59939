//! `kubectl describe node` and `kubectl describe pod`, rebuilt as the objects that they describe.

mod node;
mod pod;
pub mod top;

use std::borrow::Cow;

use super::{Data, Entry, Value};
use crate::{Diagnostic, DocumentId, Span, code, lines_with_offsets, markup};

/// The annotation that says how much of a rebuilt pod is known: `pod`, or only its `totals`.
pub const DESCRIBED: &str = "podcalc/described";
/// The key under a rebuilt Node's status that holds its "Allocated resources".
pub const ALLOCATED: &str = "podcalc/allocated";

/// Whether a line at the outermost level opens such output, or the part of it that people often copy.
pub fn opens(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("Name:  ")
        || line.starts_with("Name:\t")
        || matches!(line, "Capacity:" | "Allocatable:")
        || top::is_header(line)
}

pub fn parse(document: DocumentId, text: &str, read: &mut dyn FnMut(&Value<'_>)) -> Vec<Diagnostic> {
    let lines: Vec<&str> =
        lines_with_offsets(text).map(|(_, line)| line).filter(|line| !line.trim().is_empty()).collect();
    let builder = Builder { document, text };
    if lines.first().is_some_and(|first| top::is_header(first)) {
        return top::parse(builder, &lines, read);
    }
    let whole = Section { key: "", value: "", body: &lines };
    if whole.get("Capacity").or(whole.get("Allocatable")).is_some() {
        node::objects(builder, whole).iter().for_each(read);
    } else if whole.get("Containers").is_some() {
        read(&pod::object(builder, whole));
    } else {
        let diagnostic = Diagnostic::error(
            builder.span(lines.first().map_or(text, |line| line.trim())),
            markup![
                "podcalc reads ",
                code("kubectl describe"),
                " of nodes and pods only, each with its sections whole."
            ],
        );
        return vec![diagnostic.hint(markup!["Paste the output of ", code("kubectl get ... -o yaml"), " instead."])];
    }
    Vec::new()
}

/// A `Key: value` line, with the lines that are indented under it.
#[derive(Clone, Copy)]
struct Section<'l, 'a> {
    key: &'a str,
    value: &'a str,
    body: &'l [&'a str],
}

impl<'l, 'a> Section<'l, 'a> {
    fn children(self) -> impl Iterator<Item = Self> {
        let depth = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
        let outermost = self.body.first().map_or(0, |first| depth(first));
        self.body.chunk_by(move |_, next| depth(next) > outermost).map(|lines| {
            let line = lines[0].trim();
            let (key, value) = line.split_once(':').unwrap_or((line, &line[line.len()..]));
            Self { key, value: value.trim(), body: &lines[1..] }
        })
    }

    fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key == key)
    }

    /// A child's value, unless it has none.
    fn text(self, key: &str) -> Option<&'a str> {
        self.get(key).map(|child| child.value).filter(|value| !value.is_empty() && *value != "<none>")
    }

    /// A child's items, which stand one to a line.
    fn items(self, key: &str) -> impl Iterator<Item = &'a str> {
        let rest = self.get(key).into_iter().flat_map(|child| child.body.iter().map(|line| line.trim()));
        self.text(key).into_iter().chain(rest)
    }
}

/// Makes values whose spans are those of the slices that they come from.
#[derive(Clone, Copy)]
struct Builder<'a> {
    document: DocumentId,
    text: &'a str,
}

impl<'a> Builder<'a> {
    /// A word that is not in the text gets an empty span.
    fn span(self, slice: &str) -> Span {
        let start = (slice.as_ptr() as usize)
            .checked_sub(self.text.as_ptr() as usize)
            .filter(|start| start + slice.len() <= self.text.len());
        Span::new(self.document, start.map_or(0..0, |start| start..start + slice.len()))
    }

    fn text(self, slice: &'a str) -> Value<'a> {
        Value { data: Data::Text(Cow::Borrowed(slice)), span: self.span(slice) }
    }

    fn number(self, slice: &'a str) -> Value<'a> {
        Value { data: Data::Number { json: slice.into(), typed: slice }, span: self.span(slice) }
    }

    fn list(self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let items: Vec<_> = items.into_iter().collect();
        Value { span: items.first().map_or(self.span(""), |first| first.span), data: Data::List(items) }
    }

    /// Leaves out the entries that have no value. A key stands where its value does.
    fn map(self, entries: impl IntoIterator<Item = (&'a str, Option<Value<'a>>)>) -> Value<'a> {
        let entry = |(key, value): (&'a str, Option<Value<'a>>)| {
            value.map(|value| Entry { key: key.into(), key_span: value.span, value, merged: false })
        };
        let entries: Vec<_> = entries.into_iter().filter_map(entry).collect();
        let span = entries.iter().map(|entry| entry.key_span).find(|span| span.end > 0).unwrap_or(self.span(""));
        Value { data: Data::Map(entries), span }
    }

    fn texts<const N: usize>(self, entries: [(&'a str, Option<&'a str>); N]) -> Value<'a> {
        self.map(entries.map(|(key, text)| (key, text.map(|text| self.text(text)))))
    }

    /// From lines of `key=value`.
    fn labels(self, lines: impl Iterator<Item = &'a str>) -> Value<'a> {
        self.map(lines.filter_map(|line| line.split_once('=')).map(|(key, value)| (key, Some(self.text(value)))))
    }

    /// From lines of `resource: amount`.
    fn amounts(self, section: Option<Section<'_, 'a>>) -> Option<Value<'a>> {
        section.map(|section| self.map(section.children().map(|child| (child.key, Some(self.text(child.value))))))
    }

    fn object(self, kind: &'a str, metadata: Value<'a>, spec: Value<'a>, status: Value<'a>) -> Value<'a> {
        let header = [("apiVersion", self.text("v1")), ("kind", self.text(kind))];
        self.map(
            [("metadata", metadata), ("spec", spec), ("status", status)]
                .into_iter()
                .chain(header)
                .map(|(key, value)| (key, Some(value))),
        )
    }

    /// What is described exists, so it is live.
    fn metadata(self, name: Option<&'a str>, described: &'a str, more: Vec<(&'a str, Option<Value<'a>>)>) -> Value<'a> {
        let own = [
            ("name", name.map(|name| self.text(name))),
            ("resourceVersion", Some(self.text("0"))),
            ("annotations", Some(self.texts([(DESCRIBED, Some(described))]))),
        ];
        self.map(own.into_iter().chain(more))
    }
}

/// `key=value:Effect`, of which any part may be missing.
fn taint_parts(text: &str) -> [(&'static str, Option<&str>); 3] {
    let (rest, effect) = text.rsplit_once(':').map_or((text, None), |(rest, effect)| (rest, Some(effect)));
    let (key, value) = rest.split_once('=').map_or((rest, None), |(key, value)| (key, Some(value)));
    [("key", Some(key)), ("value", value), ("effect", effect)]
}
