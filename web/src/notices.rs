//! What stands under the editor: each problem at its line, and what was read.

use podcalc_core::report::Severity;
use podcalc_core::view::{Notice, Overview};
use yew::prelude::*;

use crate::widgets::{lines, prose};

/// The editor marks the rest.
const MAX_LISTED: usize = 100;

pub fn view(overview: Option<&Overview>, is_unsaved: bool) -> Html {
    let Some(overview) = overview else { return Html::default() };
    let notices = &overview.notices;
    html! {
        <>
            if !notices.is_empty() {
                <ul class="notices" aria-label="Problems">
                    { for notices.iter().take(MAX_LISTED).map(notice) }
                    if notices.len() > MAX_LISTED {
                        <li>{ format!("{} more are marked in the text.", notices.len() - MAX_LISTED) }</li>
                    }
                </ul>
            }
            <p class="status">
                <span>{ &overview.summary }</span>
                if is_unsaved {
                    <span class="caution">{ "This browser will not store the draft, so a reload loses it." }</span>
                } else {
                    <span>{ "Nothing leaves your browser." }</span>
                }
            </p>
        </>
    }
}

fn notice(notice: &Notice) -> Html {
    let (class, word) = match notice.severity {
        Severity::Error => ("bad", "Error"),
        Severity::Warning => ("caution", "Warning"),
        Severity::Info => ("plain", "Note"),
    };
    let line = notice.location.line;
    html! {
        <li data-lines={lines(&[line])}>
            <button type="button" class={classes!("ref", "place", class)} data-lines={lines(&[line])}>{ format!("{word}, line {line}") }</button>
            <span>
                if notice.is_verbatim { { &notice.message } } else { { prose(&notice.message) } }
                if let Some(hint) = &notice.hint {
                    { " " }<span class="hint">{ prose(hint) }</span>
                }
            </span>
        </li>
    }
}
