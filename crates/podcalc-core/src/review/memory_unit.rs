//! Bytes written in `m`, which means thousandths. The API server warns only when a fraction is left.

use crate::admission::Pod;
use crate::quantity::{self, exact};
use crate::source::{Problem, quoted};

pub const NAME: &str = "memory-unit";

pub fn check(pod: &Pod) -> Vec<Problem> {
    let spec = &pod.workload.spec;
    let blocks = spec.containers.iter().map(|container| &container.resources).chain(&spec.resources);
    let amounts =
        blocks.flat_map(|block| block.requests.iter().chain(block.limits.iter())).chain(pod.spec.overhead.iter());
    let problem = |(resource, amount): (&crate::model::Name, &crate::model::Amount)| {
        let typed = amount.typed();
        // kubectl prints 1.1Gi as 1181116006400m, which is no slip.
        let is_tiny = amount.quantity.is_positive() && amount.quantity.value() < 1 << 20;
        let number = typed.strip_suffix('m').filter(|_| is_tiny && quantity::is_in_bytes(resource))?;
        let message =
            format!("{} is {}, because `m` means thousandths.", quoted(&typed), exact(resource, amount.quantity));
        Some(Problem::warning(amount.span, message).hint(format!("Did you mean `{number}Mi`?")))
    };
    amounts.filter_map(problem).collect()
}
