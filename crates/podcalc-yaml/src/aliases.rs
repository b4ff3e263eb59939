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
    /// The parse stopped, because it had taken all that there was.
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
    /// Whether the document would parse to the same result with this allowance.
    pub fn is_same_with(self, allowance: AliasAllowance) -> bool {
        if self.ran_out { self.values == allowance.0 } else { self.values <= allowance.0 }
    }
}
