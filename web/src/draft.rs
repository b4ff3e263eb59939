//! The visitor's text and options, as `js/keeper.ts` stores them. `docs/formats.md` gives the format.

use podcalc_core::Options;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    pub text: String,
    #[serde(default)]
    pub options: Options,
}

/// The `text` of a draft or a link, whatever else it holds.
pub fn text_only(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct TextOnly {
        text: String,
    }
    Some(serde_json::from_str::<TextOnly>(json).ok()?.text)
}

impl Draft {
    pub fn new(text: String, options: Options) -> Self {
        Self { version: VERSION, text, options }
    }

    /// The text matters most, so options that this release does not know cannot take it along.
    pub fn parse(stored: &str) -> Option<Self> {
        serde_json::from_str(stored).ok().or_else(|| Some(Self::new(text_only(stored)?, Options::default())))
    }
}

#[cfg(test)]
mod tests {
    use podcalc_core::{CgroupVersion, CpuWeight};

    use super::*;
    use crate::host::to_json;

    #[test]
    fn a_version_1_draft_opens_whole() {
        let draft = Draft::parse(include_str!("../../tests/fixtures/draft-v1.json")).unwrap();
        assert_eq!(draft.text, "# café\nlimits:\n  cpu: 500m\n");
        assert_eq!(draft.options.kubernetes.unwrap().to_string(), "1.33");
        assert_eq!((draft.options.cgroup, draft.options.cpu_weight), (CgroupVersion::V1, CpuWeight::Linear));
        assert_eq!(Draft::parse(&to_json(&draft)), Some(draft));
    }

    #[test]
    fn unknown_options_do_not_cost_the_text() {
        assert_eq!(Draft::parse(r#"{"version":9,"text":"a: b","options":{"kubernetes":"2.0"}}"#).unwrap().text, "a: b");
    }
}
