//! What a link holds. `js/link.ts` packs it into an address, and `docs/formats.md` gives the format.

use podcalc_core::{Options, Release};
use podcalc_view::files::File;
use podcalc_view::{Baseline, TableSettings, WorkloadId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub text: String,
    /// Where in `text` each file is. One text without a name needs none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    #[serde(default)]
    pub options: Options,
    #[serde(default)]
    pub open: OpenView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenView {
    /// A tab's name, which may be one that only a later release has.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub view: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workload: Option<WorkloadId>,
    /// `kind/namespace/name`. Without it, `workload` counts a live object and its manifest as two.
    #[serde(rename = "workloadName", skip_serializing_if = "Option::is_none")]
    pub workload_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    #[serde(skip_serializing_if = "TableSettings::is_default")]
    pub table: TableSettings,
    #[serde(skip_serializing_if = "Option::is_none", with = "stored_baseline")]
    pub baseline: Option<Baseline>,
}

/// The stored form of a baseline is a type of its own, so that `Baseline` is free to change.
mod stored_baseline {
    use serde::{Deserializer, Serializer};

    use super::{Baseline, Deserialize, Options, Release, Serialize};

    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Stored {
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        options: Option<Options>,
        #[serde(skip_serializing_if = "Option::is_none")]
        release: Option<Release>,
    }

    pub fn serialize<S: Serializer>(baseline: &Option<Baseline>, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = baseline.clone().map(|baseline| match baseline {
            Baseline::Pinned { text, options } => Stored { text: Some(text), options: Some(*options), release: None },
            Baseline::Release(release) => Stored { release: Some(release), ..Stored::default() },
        });
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Baseline>, D::Error> {
        let Stored { text, options, release } = Option::deserialize(deserializer)?.unwrap_or_default();
        let pinned = text.map(|text| Baseline::Pinned { text, options: options.unwrap_or_default().into() });
        Ok(pinned.or(release.map(Baseline::Release)))
    }
}

/// The `text` of a draft or a link, whatever else it holds.
pub fn text_only(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct TextOnly {
        text: String,
    }
    Some(serde_json::from_str::<TextOnly>(json).ok()?.text)
}

impl Link {
    /// The text matters most, so it opens even if the rest does not. Then the second value says why.
    pub fn parse(json: &str) -> (Self, Option<String>) {
        let error = match serde_json::from_str(json) {
            Ok(link) => return (link, None),
            Err(error) => error,
        };
        let text = text_only(json).unwrap_or_default();
        let cause = without_position(&error);
        let message = format!("The settings could not be read, so these answers use the defaults ({cause}).");
        (Self { text, ..Self::default() }, Some(message))
    }
}

/// The visitor never sees the JSON, so a position in it would be taken for one in their text.
pub fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&position).unwrap_or(&message).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_fields_and_views_are_tolerated() {
        let (link, problem) = Link::parse(r#"{"text":"a","new":1,"open":{"view":"later","workload":2,"new":1}}"#);
        assert_eq!(
            (link.open.view.as_str(), link.open.workload.map(podcalc_view::Id::index), problem),
            ("later", Some(2), None)
        );
    }

    #[test]
    fn a_later_column_or_kind_of_baseline_costs_nothing_else() {
        let (link, problem) =
            Link::parse(r#"{"text":"a","open":{"table":{"filter":"web","sort":"later"},"baseline":{"later":1}}}"#);
        assert_eq!(link.open.table, TableSettings { filter: "web".into(), ..TableSettings::default() });
        assert_eq!((link.open.baseline, problem), (None, None));
    }

    #[test]
    fn an_unknown_release_keeps_the_text_and_is_named() {
        let (link, problem) = Link::parse(r#"{"text":"a: b","options":{"kubernetes":"1.99"}}"#);
        assert_eq!(link.text, "a: b");
        let problem = problem.unwrap();
        assert!(problem.contains("1.99") && !problem.contains("at line"), "{problem}");
    }
}
