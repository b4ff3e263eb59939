//! What the cluster reported, as people paste it: events, rows of pods, single messages and cgroup counters, in any mix.

use std::borrow::Cow;

use super::builder::Mapping;
use super::events::{self, Event};
use super::{Builder, Described, Section, WarningEvent, cgroup_stats, is_opening_line, pod_table, reported_line};
use crate::lines::lines;
use crate::{Data, Diagnostic, Value, markup, quoted};

/// A message is wrapped over no more lines than this.
const MOST_WRAPPED_LINES: usize = 12;

type Read<'r> = &'r mut dyn FnMut(&Value<'_>, Described<'_>);

/// Which form a tree of [`Described::Reported`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reported {
    /// An Event, from a row of events or from a message alone.
    Event,
    /// A row of `kubectl get pods`.
    PodRow,
    /// A Pod that has only a status.
    Status,
    /// The counters of a cgroup, by their keys.
    Counters,
}

/// `line` has no blanks around it.
pub fn opens(line: &str) -> bool {
    if line == "---" || is_yaml(line) {
        return false;
    }
    opens_table(line)
        || events::is_header(line)
        || events::row(line).is_some()
        || reported_line::find(line).is_some()
        || reported_line::opens_kernel_report(line)
}

/// Whether `line`, at the outermost level, is something else than the reports above it.
pub fn is_ended_by(line: &str) -> bool {
    is_yaml(line) || (is_opening_line(line) && !opens(line)) || line == "Containers:"
}

fn opens_table(line: &str) -> bool {
    pod_table::is_header(line) || pod_table::row(line).is_some() || cgroup_stats::opens(line)
}

/// An Event has its message at the top level, where it must stay a part of its manifest.
fn is_yaml(line: &str) -> bool {
    if line.starts_with(['{', '"', '\'', '#'])
        || line.starts_with("- ")
        || line.starts_with("[{")
        || line.starts_with("[\"")
    {
        return true;
    }
    let Some((key, _)) = line.split_once(':') else { return false };
    key.starts_with(|c: char| c.is_ascii_lowercase())
        && !key.contains(' ')
        && !matches!(key, "error" | "oom-kill" | "kernel")
}

/// Reads a document whose first line [`opens`].
pub fn read_all<'a>(builder: Builder<'a>, lines: &[&'a str], read: Read<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let outcome = read_lines(builder, lines, Event::default(), read);
    if let Some(event) = outcome.multi_attach.or(outcome.first_other_warning) {
        return diagnostics.push(warning(builder, event));
    }
    let (line, message) = match outcome.first_unread {
        _ if !outcome.has_read => (lines[0], "Nothing here is about scheduling, quota, eviction or memory.".into()),
        Some(line) => (line, markup!["podcalc ignored some lines here, starting with ", quoted(line.trim()), "."]),
        None => return,
    };
    diagnostics
        .push(Diagnostic { recovered: outcome.has_read, ..Diagnostic::info(builder.span(line.trim()), message) });
}

fn warning(builder: Builder<'_>, event: Event<'_>) -> Diagnostic {
    WarningEvent::of_message(event.message).diagnostic(event.reason, builder.span(event.reason))
}

/// Reads the `Events:` of any description, as events of the object that it describes.
pub fn read_events_of<'a>(builder: Builder<'a>, lines: &[&'a str], read: Read<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let Some(heading) = lines.iter().rposition(|line| line.trim() == "Events:") else { return };
    let whole = Section::of_lines(&lines[..heading]);
    let subject = Event {
        kind: if whole.get("Containers").is_some() { "Pod" } else { "" },
        namespace: whole.text("Namespace").unwrap_or(""),
        name: whole.text("Name").unwrap_or(""),
        ..Event::default()
    };
    let outcome = read_lines(builder, &lines[heading..], subject, read);
    // Once the pod runs or the claim is bound, the event is history.
    if whole.text("Status") != Some("Pending") {
        return;
    }
    // A Pending pod has a finding of its own.
    let other_warning = outcome.first_other_warning.filter(|_| subject.kind != "Pod");
    diagnostics.extend(outcome.multi_attach.or(other_warning).map(|event| warning(builder, event)));
}

#[derive(Default)]
struct Outcome<'a> {
    has_read: bool,
    first_unread: Option<&'a str>,
    first_other_warning: Option<Event<'a>>,
    multi_attach: Option<Event<'a>>,
}

fn read_lines<'a>(builder: Builder<'a>, lines: &[&'a str], subject: Event<'a>, read: Read<'_>) -> Outcome<'a> {
    let mut outcome = Outcome::default();
    let mut heading = "";
    let mut rest = lines;
    while let [whole_line, following @ ..] = rest {
        let line = whole_line.trim();
        let mut taken = 1;
        let mut found = None;
        if events::is_header(line) || pod_table::is_header(line) || line.starts_with("----") || line.starts_with('#') {
            heading = if line.starts_with("Events:") { line } else { heading };
        } else if let Some(row) = pod_table::row(line) {
            found = Some((row.tree(builder), Reported::PodRow));
        } else if cgroup_stats::opens(line) {
            let (counters, lines) = counters(builder, rest);
            (found, taken) = (Some((counters, Reported::Counters)), lines);
        } else if let Some(mut event) = events::row(line).or_else(|| reported_line::find(line)) {
            if event.is_about_resources() {
                if event.name.is_empty() {
                    (event.kind, event.namespace, event.name) = (subject.kind, subject.namespace, subject.name);
                }
                if event.namespace.is_empty() {
                    event.namespace = builder.namespace.unwrap_or("");
                }
                let mut tree = event_tree(builder, event);
                // In a description, the object's status says whether a warning still holds.
                if subject.name.is_empty() {
                    tree.text("type", event.event_type);
                }
                // A link keeps the lines that a tree stands on.
                tree.text("heading", heading);
                taken += add_message(builder, event.message, whole_line, following, &mut tree);
                found = Some((tree.finish(), Reported::Event));
            } else if WarningEvent::of_message(event.message) == WarningEvent::MultiAttach {
                outcome.multi_attach = Some(event);
            } else if line.contains("Warning ") {
                outcome.first_other_warning.get_or_insert(event);
            }
        } else {
            outcome.first_unread.get_or_insert(line);
        }
        if let Some((tree, form)) = found {
            outcome.has_read = true;
            read(&tree, Described::Reported(form));
        }
        rest = &rest[taken..];
    }
    outcome
}

/// The counters at the start of `lines`, and how many they are. A key that comes again starts another reading.
fn counters<'a>(builder: Builder<'a>, lines: &[&'a str]) -> (Value<'a>, usize) {
    let mut counters = builder.mapping();
    let mut keys = Vec::new();
    for line in lines {
        let Some((key, number)) = cgroup_stats::counter(line.trim()) else { break };
        if keys.contains(&key) {
            break;
        }
        keys.push(key);
        counters.text(key, number);
    }
    (counters.finish(), keys.len())
}

fn event_tree<'a>(builder: Builder<'a>, event: Event<'a>) -> Mapping<'a> {
    let mut object = builder.mapping();
    object.text("kind", event.kind);
    object.text("namespace", event.namespace);
    object.text("name", event.name);
    let mut tree = builder.mapping();
    tree.value("involvedObject", object.finish());
    tree.text("reason", event.reason);
    tree.text("age", event.age);
    tree.text("count", event.count);
    tree
}

/// Adds the message with the lines that it was wrapped onto, and says how many those are.
fn add_message<'a>(
    builder: Builder<'a>,
    start: &'a str,
    line: &'a str,
    following: &[&'a str],
    tree: &mut Mapping<'a>,
) -> usize {
    let mut message = Cow::Borrowed(start);
    let mut wrapped = Vec::new();
    let mut previous = line;
    for &next in following.iter().take(MOST_WRAPPED_LINES) {
        let piece = next.trim();
        let is_preemption = piece.contains("preemption: 0/")
            && reported_line::find(piece.split("preemption: 0/").next().unwrap_or("")).is_none();
        let stands_alone = events::row(piece).is_some() || opens_table(piece) || (opens(piece) && !is_preemption);
        if stands_alone || !reported_line::continues(&message, piece) {
            break;
        }
        // A terminal wraps in the middle of a word, and an editor between two.
        let is_between_words = previous.ends_with([' ', ',', '.', ':']) || next.starts_with(' ');
        message.to_mut().extend([if is_between_words { " " } else { "" }, piece]);
        wrapped.push(builder.text(piece));
        previous = next;
    }
    let count = wrapped.len();
    tree.value("message", Value { data: Data::Text(message), span: builder.span(start) });
    tree.list("wrapped", wrapped);
    count
}

/// Tidy output without what another tool printed around each message, which could be anything.
pub fn without_wrappers(text: &str) -> String {
    let first_printed = lines(text).find(|line| !line.text.starts_with("$ ") && line.text != super::tidy::CUT);
    let mut is_reported = first_printed.is_some_and(|first| opens(first.text.trim()));
    let mut bare = String::new();
    let mut copied = 0;
    for line in lines(text) {
        is_reported |= line.text.trim() == "Events:";
        if is_reported && let Some((columns, message)) = bare_message(line.text) {
            bare.extend([&text[copied..line.offset], columns, message]);
            copied = line.end();
        }
    }
    bare + &text[copied..]
}

/// What stays of a line: the columns before its message, and the message. `None` if all of it does.
fn bare_message(line: &str) -> Option<(&str, &str)> {
    let found = reported_line::find(line).map(|found| found.message);
    if let Some(row) = events::row(line) {
        let message = found.or((!row.has_own_words()).then_some("(left out)"))?;
        return (!row.last_column.is_empty()).then(|| (&line[..line.len() - row.last_column.len()], message));
    }
    let is_wrapped_rest = line.split("preemption: 0/").next().is_some_and(|it| reported_line::find(it).is_none());
    let indentation = &line[..line.len() - line.trim_start().len()];
    found.filter(|message| line.trim() != *message && !is_wrapped_rest).map(|message| (indentation, message))
}
