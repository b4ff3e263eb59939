//! What a link holds. `js/link.ts` packs it into an address, and `docs/formats.md` gives the format.

use podcalc_core::Options;
use podcalc_core::view::Question;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub text: String,
    #[serde(default)]
    pub options: Options,
    #[serde(default)]
    pub open: OpenView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct OpenView {
    /// A tab's name, which may be one that only a later release has.
    pub view: String,
    pub question: Question,
}

/// Apart from `Question`, which is free to change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    view: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    workload: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
}

impl From<Stored> for OpenView {
    fn from(Stored { view, workload, node }: Stored) -> Self {
        let mut open = Self { view, ..Self::default() };
        (open.question.workload, open.question.node) = (workload, node);
        open
    }
}

impl From<OpenView> for Stored {
    fn from(OpenView { view, question }: OpenView) -> Self {
        Self { view, workload: question.workload, node: question.node }
    }
}

impl Link {
    /// The text matters most, so it opens even if the rest does not. Then the second value says why.
    pub fn parse(json: &str) -> (Self, Option<String>) {
        serde_json::from_str(json).map(|link| (link, None)).unwrap_or_else(|error| {
            let text = crate::draft::text_only(json).unwrap_or_default();
            let said = error.to_string();
            let cause = said.split(" at line ").next().unwrap_or_default();
            let problem = format!("The settings could not be read, so these answers use the defaults ({cause}).");
            (Self { text, ..Self::default() }, Some(problem))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_fields_and_views_are_tolerated() {
        let (link, problem) = Link::parse(r#"{"text":"a","new":1,"open":{"view":"later","workload":2,"new":1}}"#);
        assert_eq!((link.open.view.as_str(), link.open.question.workload, problem), ("later", Some(2), None));
    }

    #[test]
    fn an_unknown_release_keeps_the_text_and_is_named() {
        let (link, problem) = Link::parse(r#"{"text":"a: b","options":{"kubernetes":"1.99"}}"#);
        assert_eq!(link.text, "a: b");
        assert!(problem.unwrap().contains("1.99"));
    }
}
