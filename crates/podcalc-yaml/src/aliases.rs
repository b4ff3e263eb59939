//! The limit on what aliases expand to.
//!
//! Without aliases a value takes at least a byte, so each document may hold as many values as it has bytes. That is
//! ample for ordinary anchors. What a document holds beyond that comes out of one allowance for the whole input.

/// How many more values aliases may still add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AliasAllowance(usize);

/// What parsing one document took of the allowance.
#[derive(Clone, Copy, Debug, Default)]
pub struct AliasCost {
    pub(super) values: usize,
    /// Parsing stopped, because it had used up the allowance.
    pub(super) ran_out: bool,
}

impl AliasAllowance {
    pub const WHOLE_INPUT: Self = Self(100_000);
    pub const NONE: Self = Self(0);

    pub(super) fn values(self) -> usize {
        self.0
    }

    pub fn spend(&mut self, cost: AliasCost) {
        self.0 = self.0.saturating_sub(cost.values);
    }
}

impl AliasCost {
    /// Whether the document that had this cost would parse to the same result with `allowance`.
    pub fn is_same_with(self, allowance: AliasAllowance) -> bool {
        if self.ran_out { self.values == allowance.0 } else { self.values <= allowance.0 }
    }
}

/// Whether a `*name` stands where a value starts. It may also say so of text inside a string, which is the safe side.
pub(crate) fn has_alias(text: &str) -> bool {
    for (at, _) in text.match_indices('*') {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let starts_value = before.ends_with([' ', '[', ',']) && before.trim_end().ends_with([':', '-', '[', ',']);
        if starts_value && after.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            return true;
        }
    }
    false
}
