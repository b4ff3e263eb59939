//! How equally full a node's resources are. Upstream: `pkg/scheduler/framework/plugins/noderesources/balanced_allocation.go`.

use super::framework::MAX_NODE_SCORE;

/// 100 × (1 - the standard deviation of the shares). Each share is from 0 to 1.
#[doc(alias = "balancedResourceScorer")]
pub fn balance(shares: impl Iterator<Item = f64> + Clone) -> i64 {
    let mut rest = shares.clone();
    let (Some(first), Some(second)) = (rest.next(), rest.next()) else { return MAX_NODE_SCORE };
    if rest.next().is_none() {
        return balance_of_two([first, second]);
    }
    let count = shares.clone().count() as f64;
    let mean = shares.clone().sum::<f64>() / count;
    let squares: f64 = shares.map(|share| (share - mean) * (share - mean)).sum();
    from_deviation((squares / count).sqrt())
}

/// Upstream has a formula of its own for two resources, which rounds differently.
#[inline]
pub fn balance_of_two([first, second]: [f64; 2]) -> i64 {
    from_deviation(((first - second) / 2.0).abs())
}

#[inline]
fn from_deviation(deviation: f64) -> i64 {
    truncate((1.0 - deviation) * MAX_NODE_SCORE as f64)
}

/// `score as i64`, in steps that a processor can take for several nodes at once. The cast's range check prevents that.
#[inline]
fn truncate(score: f64) -> i64 {
    /// From here on floats are 1 apart, so adding it rounds to a whole number and leaves that in the low bits.
    const FIRST_WITHOUT_FRACTION: f64 = (1_u64 << 52) as f64;
    let shifted = score + FIRST_WITHOUT_FRACTION;
    let nearest = shifted.to_bits() as i64 - FIRST_WITHOUT_FRACTION.to_bits() as i64;
    let was_rounded_up = shifted - FIRST_WITHOUT_FRACTION > score;
    nearest - i64::from(was_rounded_up)
}

/// The share of a resource that is requested. On an overfull node it is 1.
#[inline]
pub fn share(requested: f64, allocatable: f64) -> f64 {
    let share = requested / allocatable;
    // Unlike `f64::min`, this spends nothing on the NaN that a share never is.
    if share < 1.0 { share } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncating_equals_the_cast_at_and_beside_every_whole_and_half_score() {
        for halves in 1..=200 {
            let score = f64::from(halves) / 2.0;
            for score in [score.next_down(), score, score.next_up()] {
                assert_eq!(truncate(score), score as i64, "{score}");
            }
        }
    }
}
