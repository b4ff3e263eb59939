//! Makes a text fit to put in a link: without its secrets and, if asked, without what changes no answer.

mod lines;
mod outcome;
mod secrets;
#[cfg(test)]
mod tests;
mod tree;
mod trim;

use serde::{Deserialize, Serialize};

use crate::options::Options;
use outcome::Judge;
use secrets::Secrets;

/// Stands where a value was.
const PLACEHOLDER: &str = "\"(left out)\"";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub text: String,
    /// With the release pinned, so that a newer default cannot change the answers.
    pub options: Options,
    pub left_out: LeftOut,
    /// Whether something that was left out had a bearing on the report.
    pub changes_result: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub secrets: usize,
    pub env_values: usize,
    pub annotations: usize,
}

/// With `essentials_only`, everything goes whose removal leaves the report as it was.
pub fn prepare(text: &str, options: &Options, essentials_only: bool) -> Shared {
    let mut judge = Judge::new(text, options);
    let (mut clean, left_out) = secrets::leave_out(text, Secrets::Dropped);
    let mut changes_result = clean != text && !judge.is_unchanged(&clean);
    if changes_result && left_out.secrets > 0 {
        // A quota may count them.
        let (named, _) = secrets::leave_out(text, Secrets::NameOnly);
        changes_result = !judge.is_unchanged(&named);
        if !changes_result || !Judge::new(&named, options).is_unchanged(&clean) {
            clean = named;
        }
    }
    let options = judge.into_options();
    let text = if essentials_only { trim::essentials(&clean, &options) } else { clean };
    Shared { text, options, left_out, changes_result }
}
