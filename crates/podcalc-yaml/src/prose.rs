//! Small pieces of English that messages share.

use std::fmt::Display;

use crate::{Markup, code, markup};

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
pub fn listed(items: impl IntoIterator<Item = impl Into<Markup>>) -> Markup {
    list_of(items.into_iter().map(Into::into).collect())
}

fn list_of(mut items: Vec<Markup>) -> Markup {
    const MOST_LISTED: usize = 6;
    if items.len() > MOST_LISTED {
        let more = markup![items.len() - (MOST_LISTED - 1), " more"];
        items.truncate(MOST_LISTED - 1);
        items.push(more);
    }
    let Some(last) = items.pop() else { return Markup::default() };
    if items.is_empty() {
        return last;
    }
    markup![Markup::join(items, ", "), " and ", last]
}

/// The user's text as code, on one line and of bounded length.
pub fn quoted(text: &str) -> Markup {
    const LONGEST: usize = 80;
    let mut shown = String::new();
    for c in text.chars().take(LONGEST) {
        if c == '`' {
            // In plain text, a backtick would seem to end the code.
            shown.push('\'');
        } else if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    code(shown)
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
