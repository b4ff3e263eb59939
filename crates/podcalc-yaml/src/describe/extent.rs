//! Where printed output starts and ends. kubectl puts no separator around it.

use super::margin::{Margin, content};
use super::vocabulary::{self, is_cut, is_name_heading, is_table_header, key_of};
use super::{Prompt, is_opening_line, reported, status, top};
use crate::lines::{Line, indentation, lines};
use crate::split::{fence_language, has_manifest_key, is_shell};

/// The kubelet keeps 80 lines of a log as a termination message, and a terminal may wrap each.
const MOST_LINES_OF_A_MESSAGE: usize = 250;
/// The search for the first lines passes over no more blank lines and cuts than this, so that it stays cheap.
const MOST_LINES_LOOKED_AT: usize = 12;
/// Nearly every line that is asked about starts with one of these, and no printed output does.
const MANIFEST_KEYS: [&str; 5] = ["apiVersion: ", "kind: ", "metadata:", "spec:", "status:\n"];

/// The first lines of printed output.
pub struct Opening<'a> {
    pub prompt: Option<Prompt<'a>>,
    /// The first line that kubectl printed.
    first: Line<'a>,
    /// No YAML looks like this, so it may follow a manifest without a separator.
    pub is_sure: bool,
}

impl<'a> Opening<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let document = text.strip_prefix("---\n").unwrap_or(text);
        if MANIFEST_KEYS.iter().any(|key| document.starts_with(key)) {
            return None;
        }
        let mut filled = lines(text).take(MOST_LINES_LOOKED_AT).filter(|line| {
            let content = content(line.text);
            !content.is_empty() && !is_cut(content)
        });
        let mut first = filled.next()?;
        let is_commented = content(first.text).starts_with('#');
        let prompt = Prompt::parse(content(first.text));
        if prompt.is_some() {
            first = filled.next()?;
        }
        let (line, next) = (content(first.text), filled.next().map_or("", |line| content(line.text)));
        let is_sure = is_opening_line(line) || is_collapsed_name(line, next) || top::is_row(line);
        let is_output = prompt.is_some_and(|prompt| !is_commented && is_other_output(prompt, line));
        let opens = is_sure || is_output || is_part_of_description(line, next);
        opens.then_some(Self { prompt, first, is_sure: is_sure || prompt.is_some() || status::opens_state(line) })
    }

    pub fn margin(&self) -> Margin {
        Margin::of(self.first.text)
    }

    pub fn is_description(&self) -> bool {
        let line = content(self.first.text);
        let is_logged = self.prompt.is_some_and(|prompt| prompt.verb() == Some("logs"));
        !is_logged
            && (vocabulary::is_known_key(key_of(line)) || is_name_heading(line) || vocabulary::opens_policy_table(line))
    }

    /// How many bytes of the text, which starts with this opening, are the output of one command about one object.
    pub fn length(&self, text: &str) -> usize {
        let margin = self.margin();
        let first = margin.strip(self.first.text);
        let mut scan = Scan {
            base: indentation(first),
            is_description: self.is_description(),
            is_reported: !self.is_description() && reported::opens(first.trim()),
            is_free_text: self.prompt.is_some_and(|prompt| prompt.verb() == Some("logs")),
            previous: first.trim(),
            headings: vec![first.trim()],
        };
        let rest = &text[self.first.offset..];
        let mut end = self.first.text.len();
        let mut message_end = 0;
        for line in lines(rest).skip(1) {
            let printed = margin.strip(line.text);
            if line.offset >= message_end && scan.ends_before(printed, &rest[line.offset..]) {
                break;
            }
            if line.offset >= message_end && key_of(printed.trim()) == "Message" {
                let following = lines(&rest[line.offset..]).skip(1);
                let length = lines_of_message(&mut following.map(|line| margin.strip(line.text)));
                message_end = line.offset + lines(&rest[line.offset..]).nth(length).map_or(0, Line::end);
            }
            scan.previous = printed.trim();
            end = line.end();
        }
        self.first.offset + end
    }
}

/// How many of the lines after `Message:` are the rest of a termination message, which may hold anything.
pub fn lines_of_message(following: &mut dyn Iterator<Item = &str>) -> usize {
    for (count, line) in following.take(MOST_LINES_OF_A_MESSAGE).enumerate() {
        match key_of(line.trim()) {
            "Exit Code" => return count,
            "Last State" | "Restart Count" | "Containers" | "Init Containers" | "Container ID" => break,
            _ => {}
        }
    }
    0
}

/// A web page has made one space of the many after `Name:`.
fn is_collapsed_name(line: &str, next: &str) -> bool {
    key_of(line) == "Name" && matches!(key_of(next), "Namespace" | "Roles" | "Labels" | "Selector")
}

fn is_part_of_description(line: &str, next: &str) -> bool {
    if is_name_heading(line) {
        return next.starts_with("Container ID:") || next.starts_with("Image:  ");
    }
    let key = key_of(line);
    if matches!(key, "Allocated resources" | "Non-terminated Pods" | "Events") {
        return true;
    }
    let continues = vocabulary::is_known_key(key_of(next))
        || vocabulary::is_amount(next)
        || (vocabulary::lists_containers(key) && is_name_heading(next))
        || (key == "Conditions" && next.starts_with("Type "))
        || (key == "Labels" && next.contains('='));
    vocabulary::opens_policy_table(line) || (continues && vocabulary::is_known_key(key))
}

/// People also write a command above a manifest that it did not print.
fn is_other_output(prompt: Prompt<'_>, line: &str) -> bool {
    if prompt.prints_manifests() || ends_any_output(line) {
        return false;
    }
    let is_yaml = line.starts_with(['{', '[', '-', '#']) || key_of(line).starts_with(char::is_lowercase);
    prompt.verb() == Some("logs") || !is_yaml
}

fn ends_any_output(line: &str) -> bool {
    let is_separator = line.starts_with("---") && !line.starts_with("----");
    is_separator
        || line.starts_with("apiVersion:")
        || fence_language(line).is_some()
        || is_shell(line)
        || Prompt::parse(line).is_some()
}

struct Scan<'a> {
    /// The indentation of the outermost lines.
    base: usize,
    is_description: bool,
    /// Events, rows of pods and messages, which are read in any mix.
    is_reported: bool,
    /// A log, or the files of a ConfigMap.
    is_free_text: bool,
    previous: &'a str,
    /// The first line, and the headings so far that an object has only once.
    headings: Vec<&'a str>,
}

impl<'a> Scan<'a> {
    /// `rest` is the text from this line on.
    fn ends_before(&mut self, printed: &'a str, rest: &str) -> bool {
        let line = printed.trim();
        // A selection often starts at the first word, so only the second line shows how far all is indented.
        if self.previous.as_ptr() == self.headings[0].as_ptr() && is_collapsed_name(self.previous, line) {
            self.base = indentation(printed);
        }
        if !self.is_description && !self.is_free_text && status::opens_state(line) && Opening::of(rest).is_some() {
            return true;
        }
        if line.is_empty() || indentation(printed) > self.base {
            return false;
        }
        let is_rest_of_rule = self.previous.contains("----") && line.bytes().all(|byte| matches!(byte, b'-' | b' '));
        if is_rest_of_rule || ends_any_output(line) {
            return !is_rest_of_rule;
        }
        if key_of(line) == "Name" {
            return starts_description(rest);
        }
        self.is_free_text |= line == "====";
        if self.is_free_text {
            return false;
        }
        if self.is_reported {
            return reported::is_ended_by(line);
        }
        if self.starts_manifest(line, rest) || is_table_header(line) {
            return true;
        }
        if !self.is_description {
            // A root shell's prompt is a `#`, and what its command prints is no part of this table.
            if self.previous.is_empty() && line.starts_with('#') {
                return true;
            }
            return !top::is_row(line) && !is_cut(line) && Opening::of(rest).is_some();
        }
        if matches!(line, "Capacity:" | "Allocatable:" | "Allocated resources:" | "Containers:") {
            let is_repeated = self.headings.contains(&line);
            self.headings.push(line);
            return is_repeated;
        }
        // Without a blank line above it, this may be the wrapped end of an event's message.
        let is_its_own = matches!(key_of(line), "Events" | "Message");
        let stands_apart = self.previous.is_empty() || self.previous.ends_with("<none>") || line.starts_with("Error");
        stands_apart && !is_its_own && is_opening_line(line)
    }

    /// A wrapped message may start with a word such as `limits:` too, but goes on in prose.
    fn starts_manifest(&self, line: &str, rest: &str) -> bool {
        if line == "{" || (has_manifest_key(line) && (line.ends_with([':', '}', ']']) || line.starts_with("kind:"))) {
            return true;
        }
        // No terminal wrapped a blank line or a last line, so what looks like YAML below one is YAML.
        let is_at_end =
            self.previous.is_empty() || (self.previous.starts_with("Events:") && self.previous.ends_with('>'));
        let is_json = line.starts_with("{\"");
        let key = key_of(line.trim_start_matches("- "));
        let is_yaml = key.starts_with(char::is_lowercase) && !key.contains(' ') && !vocabulary::is_amount(line);
        (is_json && !self.is_description) || (is_at_end && (is_json || is_yaml) && Opening::of(rest).is_none())
    }
}

/// A volume, a claim and a namespace's quota have a `Name:` too.
fn starts_description(text: &str) -> bool {
    let next = lines(text).nth(1).map_or("", |line| content(line.text));
    // A link keeps nothing between a PersistentVolume's name and its class, but a claim template has no status.
    let has_status = || lines(text).nth(2).is_some_and(|line| key_of(content(line.text)) == "Status");
    let is_nested = matches!(key_of(next), "Optional" | "Scopes")
        || (key_of(next) == "StorageClass" && !has_status())
        || vocabulary::opens_policy_table(next);
    !is_nested && Opening::of(text).is_some_and(|opening| opening.is_sure)
}
