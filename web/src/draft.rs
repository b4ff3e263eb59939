//! Reads a text that `js/keeping/` stored. `docs/formats.md` gives the formats.

use crate::link::{Link, text_only};

/// The text matters most, so settings that this release does not know cannot take it along.
pub fn parse(stored: &str) -> Option<Link> {
    serde_json::from_str(stored).ok().or_else(|| Some(Link { text: text_only(stored)?, ..Link::default() }))
}

#[cfg(test)]
mod tests {
    use podcalc_core::{CgroupVersion, CpuWeight};

    use super::*;

    #[test]
    fn a_version_1_draft_opens_whole() {
        let draft = parse(include_str!("../../tests/fixtures/draft-v1.json")).unwrap();
        assert_eq!(draft.text, "# café\nlimits:\n  cpu: 500m\n");
        assert_eq!(draft.options.kubernetes.unwrap().to_string(), "1.33");
        assert_eq!((draft.options.cgroup, draft.options.cpu_weight), (CgroupVersion::V1, CpuWeight::Linear));
    }

    #[test]
    fn unknown_options_do_not_cost_the_text() {
        assert_eq!(parse(r#"{"version":9,"text":"a: b","options":{"kubernetes":"2.0"}}"#).unwrap().text, "a: b");
    }
}
