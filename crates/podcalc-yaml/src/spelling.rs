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
            let continues_a_character = matches!(byte, 0x80..=0xBF);
            outline.length += usize::from(!matches!(byte, b'-' | b'_') && !continues_a_character);
            outline.letters |= letter_bit(byte);
        }
        outline
    }

    /// One edit adds at most one letter, and removes at most one. An edit that changes the length does only one of those.
    fn could_be(&self, word: &str, edits: usize) -> bool {
        let mut absent_letters = word.bytes().filter(|byte| letter_bit(*byte) & !self.letters != 0);
        if self.length > word.len() + edits || absent_letters.nth(edits).is_some() {
            return false;
        }
        let word = Self::of(word);
        let extra_letters = (self.letters & !word.letters).count_ones() as usize;
        let missing_letters = (word.letters & !self.letters).count_ones() as usize;
        let (longer_by, shorter_by) =
            (self.length.saturating_sub(word.length), word.length.saturating_sub(self.length));
        extra_letters + shorter_by <= edits && missing_letters + longer_by <= edits
    }
}

/// Zero for anything but a letter. A capital and its small letter differ only in a higher bit.
fn letter_bit(byte: u8) -> u32 {
    u32::from(byte.is_ascii_alphabetic()) << (byte % 32)
}

fn normalized(word: &str) -> String {
    word.to_lowercase().replace(['-', '_'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_rules_out_no_word_that_is_close() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for word in ["limits", "requests", "nodeSelector", "ephemeral-storage"] {
            for _ in 0..3000 {
                let mut letters: Vec<char> = word.chars().collect();
                for _ in 0..rng.u8(1..4) {
                    let (at, letter) =
                        (rng.usize(1..letters.len()), rng.choice("aeszQ-_1é".chars().collect::<Vec<_>>()).unwrap());
                    match rng.u8(..4) {
                        0 => letters.insert(at, letter),
                        1 => letters[at] = letter,
                        2 => letters.swap(at - 1, at),
                        _ => _ = letters.remove(at),
                    }
                }
                let typed = String::from_iter(letters);
                let edits = strsim::osa_distance(&normalized(&typed), &normalized(word));
                assert!(Outline::of(&typed).could_be(word, edits), "{typed} for {word}");
            }
        }
    }
}
