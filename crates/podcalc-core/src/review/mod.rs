//! A review of what was read, with one file for each rule.

mod memory_unit;

use crate::admission::Pod;
use crate::source::Problem;

#[derive(Debug)]
pub struct Finding {
    /// Stable, because people silence rules by name.
    pub rule: &'static str,
    /// An index into the admitted pods.
    pub pod: Option<usize>,
    pub problem: Problem,
}

pub fn review(pods: &[Pod]) -> Vec<Finding> {
    let of_pod = |(index, pod)| {
        memory_unit::check(pod).into_iter().map(move |problem| Finding {
            rule: memory_unit::NAME,
            pod: Some(index),
            problem,
        })
    };
    pods.iter().enumerate().flat_map(of_pod).collect()
}
