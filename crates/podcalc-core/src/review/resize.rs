//! Writes new requests and limits, for right-sizing.

use super::Fix;
use crate::model::PodSpec;
use crate::simulate::resize::NewAmount;

impl Fix {
    /// `spec` is as it was written, and `amounts` are in the order of its containers.
    pub fn resize(spec: &PodSpec, amounts: &[NewAmount]) -> Option<Self> {
        let mut steps = Vec::new();
        for own in amounts.chunk_by(|a, b| a.container == b.container) {
            let settings: Vec<_> = own.iter().map(|new| (new.side, new.resource, new.quantity.to_string())).collect();
            steps.extend(Self::set("", spec.containers.get(own[0].container)?, &settings)?.steps);
        }
        Some(Self::new("Write these amounts", steps))
    }
}
