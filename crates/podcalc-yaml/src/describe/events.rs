//! A row of events, from `kubectl describe`, `kubectl get events` or `kubectl events`.
//!
//! Rows are told by their own shape, because people filter them with grep, which loses the header.

use super::reported_line;

/// The reasons that say something about resources, or that such a problem is over.
const REASONS: [&str; 8] = [
    "FailedScheduling",
    "Scheduled",
    "FailedCreate",
    "SuccessfulCreate",
    "Evicted",
    "OOMKilling",
    "SystemOOM",
    "ReplicaSetCreateError",
];
/// The oldest layout has this many words before the type.
const MOST_WORDS_BEFORE_TYPE: usize = 9;

/// Each part is a slice of the text, and is empty if the text does not have it.
#[derive(Clone, Copy, Default)]
pub struct Event<'a> {
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    /// `Normal` or `Warning`.
    pub event_type: &'a str,
    pub reason: &'a str,
    pub age: &'a str,
    pub count: &'a str,
    pub message: &'a str,
    /// All of a row's last column, with whatever stands around the message.
    pub last_column: &'a str,
}

impl Event<'_> {
    pub fn is_about_resources(&self) -> bool {
        REASONS.contains(&self.reason) || reported_line::find(self.message).is_some()
    }

    /// The scheduler and the kubelet write these messages themselves. A controller's may quote a webhook.
    pub fn has_own_words(&self) -> bool {
        !matches!(self.reason, "FailedCreate" | "ReplicaSetCreateError")
    }
}

pub fn is_header(line: &str) -> bool {
    if let Some(rest) = line.strip_prefix("Events:") {
        return matches!(rest.trim(), "" | "<none>");
    }
    let starts_like_one = ["LAST SEEN ", "NAMESPACE ", "Type "].iter().any(|start| line.starts_with(start));
    starts_like_one && (line.contains(" REASON ") || (line.contains(" Reason ") && line.contains(" From ")))
}

pub fn row(line: &str) -> Option<Event<'_>> {
    let words: Vec<&str> = line.split_whitespace().take(2 * MOST_WORDS_BEFORE_TYPE).collect();
    let type_at = words.iter().take(MOST_WORDS_BEFORE_TYPE).position(|word| matches!(*word, "Warning" | "Normal"))?;
    let (before, [event_type, reason, after @ ..]) = words.split_at(type_at) else { return None };
    let mut event = Event { event_type, reason, ..Event::default() };
    let mut rest = after;
    if let [age, ..] = after
        && is_age(age)
    {
        // `kubectl describe` prints the age, perhaps `(x4 over 65s)`, and then the source, as in `kubelet, node-1`.
        event.age = age;
        event.count = after.get(1).and_then(|word| word.strip_prefix("(x")).unwrap_or("");
        rest = after.get(if event.count.is_empty() { 1 } else { 4 }..)?;
        rest = rest.get(if rest.first()?.ends_with(',') { 2 } else { 1 }..)?;
    } else {
        let age_at = before.iter().position(|word| is_age(word))?;
        event.age = before[age_at];
        event.count = before.get(age_at + 1).and_then(|word| word.strip_prefix("(x")).unwrap_or("");
        event.namespace = if age_at == 1 { before[0] } else { "" };
        if let Some((kind, name)) = after.first()?.split_once('/')
            && kind.starts_with(char::is_alphabetic)
        {
            (event.kind, event.name, rest) = (kind, name, &after[1..]);
        }
    }
    let from_message = rest.first().map_or("", |word| &line[word.as_ptr().addr() - line.as_ptr().addr()..]);
    event.last_column = from_message;
    event.message = reported_line::find(line).map_or(from_message, |found| found.message);
    Some(event)
}

fn is_age(word: &str) -> bool {
    let is_duration = word.starts_with(|c: char| c.is_ascii_digit())
        && word.ends_with(['s', 'm', 'h', 'd', 'y'])
        && word.bytes().all(|byte| byte.is_ascii_digit() || b"smhdy".contains(&byte));
    is_duration || matches!(word, "<unknown>" | "<invalid>")
}
