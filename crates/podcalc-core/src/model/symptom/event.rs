//! An Event of `v1` or `events.k8s.io`, or one that was rebuilt from printed text.

use podcalc_yaml::WarningEvent;

use super::{
    Eviction, Evidence, Field, InvolvedObject, KernelKill, Name, Quantity, Refusal, Symptom, Trouble, Unschedulable,
    keep_message, unread_message, whole_number, word, word_after,
};

const TIME_FIELDS: [&str; 4] = ["series.lastObservedTime", "lastTimestamp", "deprecatedLastTimestamp", "eventTime"];
const COUNT_FIELDS: [&str; 3] = ["series.count", "count", "deprecatedCount"];

pub fn read(event: Field<'_>) -> Option<Symptom> {
    let field = event.peek("note").if_set().unwrap_or(event.peek("message"));
    // The scheduler says this of a pod that was deleted while it waited.
    if unread_message(field).starts_with("skip schedule deleting pod") {
        return None;
    }
    let reason = word(event.peek("reason")).unwrap_or("");
    let (cause, message) = cause(reason, field).or_else(|| unexplained_warning(event, reason, field))?;
    let object = event.peek("regarding").if_set().unwrap_or(event.peek("involvedObject"));
    let subject = InvolvedObject::read(object, word(object.peek("kind")).unwrap_or(""));
    let date = TIME_FIELDS.iter().find_map(|path| date_as_number(word(event.peek_at(path))?));
    Some(Symptom {
        message,
        time: date.or_else(|| Some(-1 - age_in_seconds(word(event.peek("age"))?)?)),
        times: COUNT_FIELDS.iter().find_map(|path| whole_number(event.peek_at(path))).unwrap_or(1),
        ..Symptom::new(subject, cause, Evidence::Event, field.span())
    })
}

fn cause(reason: &str, field: Field<'_>) -> Option<(Trouble, Option<Name>)> {
    let message = unread_message(field);
    let cause = match reason {
        "Scheduled" => return Some((Trouble::Scheduled, None)),
        "SuccessfulCreate" => return Some((Trouble::Created, None)),
        "FailedCreate" => return Some(refusal(field)),
        "FailedScheduling" => Trouble::Unschedulable(Unschedulable::parse(message)),
        "Evicted" => Trouble::Evicted(Eviction::parse(message)),
        _ => cause_by_words(message, reason.is_empty())?,
    };
    Some((cause, keep_message(field)))
}

fn unexplained_warning(event: Field<'_>, reason: &str, field: Field<'_>) -> Option<(Trouble, Option<Name>)> {
    let event_type = event.peek("type");
    if word(event_type) != Some("Warning") {
        return None;
    }
    let warning = WarningEvent::of_message(unread_message(field));
    // Any other message can quote anything, so it stays out of links.
    let message = if warning == WarningEvent::Other { None } else { keep_message(field) };
    let span = event.peek("reason").if_set().unwrap_or(event_type).span();
    Some((Trouble::Unexplained(Box::new(warning.diagnostic(reason, span))), message))
}

/// Other events repeat the scheduler's and the kubelet's words, so those count only in a message that stands alone.
fn cause_by_words(message: &str, stands_alone: bool) -> Option<Trouble> {
    if let Some(kill) = kernel_kill(message) {
        return Some(Trouble::KernelKill(kill));
    }
    let refusal = Refusal::parse(message);
    if !matches!(refusal, Refusal::Other) {
        return Some(Trouble::Refused(refusal));
    }
    if !stands_alone {
        return None;
    }
    if message.contains("available to schedule")
        || message.contains("nodes are available")
        || message.contains("unbound")
    {
        return Some(Trouble::Unschedulable(Unschedulable::parse(message)));
    }
    let eviction = Eviction::parse(message);
    eviction.resource.is_some().then_some(Trouble::Evicted(eviction))
}

/// A webhook's refusal can quote anything, so only the messages that podcalc knows are kept.
pub fn refusal(field: Field<'_>) -> (Trouble, Option<Name>) {
    let refusal = Refusal::parse(unread_message(field));
    let message = if matches!(refusal, Refusal::Other) { None } else { keep_message(field) };
    (Trouble::Refused(refusal), message)
}

fn kernel_kill(message: &str) -> Option<KernelKill> {
    let is_at_limit = message.starts_with("Memory cgroup out of memory")
        || message.starts_with("killed as a result of limit of ")
        || message.contains("=CONSTRAINT_MEMCG");
    let is_of_node = ["Out of memory: Kill", "System OOM", "oom-kill:"].iter().any(|start| message.starts_with(start));
    if !is_at_limit && !is_of_node {
        return None;
    }
    let process = match message.split_once(",task=") {
        Some((_, task)) => task.split(',').next(),
        None => word_after(message, "victim process:").or_else(|| message.split_once('(')?.1.split(')').next()),
    };
    let kibibytes = word_after(message, "anon-rss:").and_then(|rss| rss.strip_suffix("kB")?.parse::<u64>().ok());
    let usage = kibibytes.map(|kibibytes| Quantity::from_bytes(i128::from(kibibytes) * 1024));
    Some(KernelKill { process: process.map(Name::from), is_at_limit, usage })
}

/// `2024-05-01T10:20:30Z` as 20240501102030.
fn date_as_number(date: &str) -> Option<i64> {
    date.chars().filter(char::is_ascii_digit).take(14).collect::<String>().parse().ok()
}

/// Reads an age such as `2m57s`.
fn age_in_seconds(age: &str) -> Option<i64> {
    let mut seconds: i64 = 0;
    for part in age.split_inclusive(char::is_alphabetic).take(3) {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let (_, length) =
            [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("y", 31_536_000)].into_iter().find(|it| it.0 == unit)?;
        seconds += i64::from(number.parse::<u32>().ok()?) * length;
    }
    Some(seconds)
}
