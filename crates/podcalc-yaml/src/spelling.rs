//! Which known word a mistyped one stands for.

/// A word may have one mistake for each so many letters.
const LETTERS_PER_EDIT: usize = 4;
const MOST_EDITS: usize = 2;

/// The known word that `typed` most likely stands for. Case, dashes and underscores do not count as mistakes.
pub fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    if let Some(same) = known.iter().find(|word| **word == typed) {
        return Some(same);
    }
    let typed_outline = Outline::of(typed);
    let mut best: Option<(usize, &str)> = None;
    for &word in known {
        let allowed_edits = (word.len() / LETTERS_PER_EDIT).min(MOST_EDITS);
        if !typed_outline.could_be(word, allowed_edits) {
            continue;
        }
        let edits = strsim::osa_distance(&normalized(typed), &normalized(word));
        if edits <= allowed_edits && best.is_none_or(|best| (edits, word) < best) {
            best = Some((edits, word));
        }
    }
    best.map(|(_, word)| word)
}

/// A word's length and its set of letters. Every key of a pod is checked, and these rule most words out cheaply.
struct Outline {
    length: usize,
    /// One bit for each letter of the alphabet.
    letters: u32,
}

impl Outline {
    fn of(word: &str) -> Self {
        let mut outline = Self { length: 0, letters: 0 };
        for byte in word.bytes() {
            if !matches!(byte, b'-' | b'_') {
                outline.length += 1;
            }
            if byte.is_ascii_alphabetic() {
                outline.letters |= 1 << (byte.to_ascii_lowercase() - b'a');
            }
        }
        outline
    }

    /// One edit adds at most one letter, and removes at most one.
    fn could_be(&self, word: &str, edits: usize) -> bool {
        if self.length > word.len() + edits {
            return false;
        }
        let word = Self::of(word);
        let extra_letters = (self.letters & !word.letters).count_ones() as usize;
        let missing_letters = (word.letters & !self.letters).count_ones() as usize;
        extra_letters <= edits && missing_letters <= edits && word.length <= self.length + edits
    }
}

fn normalized(word: &str) -> String {
    word.to_lowercase().replace(['-', '_'], "")
}
