//! Small pieces of English that messages share. Code stands between backticks.

use std::fmt::Display;

/// `1 pod`, `2 pods`.
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let plural = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// Arithmetic on extreme amounts stops at the end of its type, so the digits of a larger result may be wrong.
/// JavaScript holds every integer up to this.
pub const LARGEST_EXACT: i128 = 9_000_000_000_000_000;

/// A computed number, or its size in words if its digits cannot be trusted.
pub fn number(number: i128) -> String {
    if number > LARGEST_EXACT {
        return "over 9e15".into();
    }
    if number < -LARGEST_EXACT {
        return "under -9e15".into();
    }
    number.to_string()
}

/// `a, b and c`, cut short after six.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > 6 {
        let more = format!("{} more", items.len() - 5);
        items.truncate(5);
        items.push(more);
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The user's text as code, on one line and of bounded length.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut shown = String::from("`");
    for c in text.chars().take(LONGEST) {
        match c {
            '`' => shown.push('\''),
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "…`" } else { "`" }
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    if let Some(same) = known.iter().find(|word| **word == typed) {
        return Some(same);
    }
    let plain = |word: &str| word.to_lowercase().replace(['-', '_'], "");
    let length = |word: &str| word.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).count();
    // An edit brings one letter in and takes one out at most, which rules out most words cheaply.
    let letters =
        |word: &str| word.bytes().filter(u8::is_ascii_alphabetic).fold(0_u32, |set, letter| set | 1 << (letter % 32));
    let (typed_letters, typed_length) = (letters(typed), length(typed));
    let near = known.iter().filter_map(|word| {
        let allowed = (word.len() / 4).min(2);
        let strays =
            |word: u32| (typed_letters & !word).count_ones().max((word & !typed_letters).count_ones()) as usize;
        let is_near = typed_length <= word.len() + allowed
            && strays(letters(word)) <= allowed
            && length(word) <= typed_length + allowed;
        let distance = is_near.then(|| strsim::osa_distance(&plain(typed), &plain(word)))?;
        (distance <= allowed).then_some((distance, *word))
    });
    near.min().map(|(_, word)| word)
}
