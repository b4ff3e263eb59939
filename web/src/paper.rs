//! What a print says of itself, and the problems that it lists. `js/paper.ts` lays them out with the text.

use podcalc_core::report::Severity;
use podcalc_view::{Notice, Overview, markup};
use serde::Serialize;
use yew::prelude::*;

use crate::notices::place_in_words;
use crate::widgets::plain_text;

const PREFACE: &str = "This print from podcalc includes the open view, the problems and the whole text, with any \
    Secrets and passwords in it. Sections that are folded on screen are left out.";

const STILL_WORKING: &str = " podcalc was still working, so the answers and problems may be for an earlier text.";

#[derive(Serialize)]
pub struct Problems {
    summary: String,
    listed: Vec<String>,
    note: Option<String>,
}

impl Problems {
    pub fn of(overview: &Overview) -> Self {
        let note = match overview.omitted {
            0 if overview.notices.is_empty() => Some("podcalc found no problem.".into()),
            0 => None,
            omitted => Some(format!("This list leaves out {omitted} more. Download JSON, under Export, has them all.")),
        };
        Self { summary: overview.summary.clone(), listed: overview.notices.iter().map(in_words).collect(), note }
    }
}

fn in_words(notice: &Notice) -> String {
    let word = match notice.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Info if notice.is_suggestion() => "Suggestion",
        Severity::Info => "Note",
    };
    plain_text(&markup![word, place_in_words(&notice.location), ": ", notice.message_and_hint()])
}

/// `is_waiting` is whether the answers on screen are still those from before the last change.
pub fn preface(is_waiting: bool) -> Html {
    html! {
        <p class="on-paper preface">
            { PREFACE }
            if is_waiting {
                <strong>{ STILL_WORKING }</strong>
            }
        </p>
    }
}
