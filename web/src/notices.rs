//! What stands under the editor: each problem at its line, and what was read.

use podcalc_core::report::Severity;
use podcalc_view::{FixRequest, Notice, Overview, code, markup};
use yew::prelude::*;

use crate::app::Page;
use crate::store::{Keeping, Saved};
use crate::widgets::{fix_button, lines, prose};

const MAX_LISTED: usize = 100;

/// Advice, which waits until it is asked for.
pub fn is_suggestion(notice: &Notice) -> bool {
    notice.severity == Severity::Info && notice.rule.is_some()
}

pub fn view(page: &Page, overview: &Overview) -> Html {
    let (suggestions, problems): (Vec<_>, Vec<_>) = overview.notices.iter().partition(|notice| is_suggestion(notice));
    html! {
        if !overview.notices.is_empty() {
            <div class="notices">
                { list(page, "Problems", &problems, problems.len()) }
                if overview.suggestions > 0 {
                    <details class="suggestions">
                        <summary>{ if overview.suggestions == 1 { "1 suggestion".into() } else { format!("{} suggestions", overview.suggestions) } }</summary>
                        { list(page, "Suggestions", &suggestions, overview.suggestions) }
                    </details>
                }
            </div>
        }
    }
}

/// `noun` is what the open text is called.
pub fn status(summary: &str, saved: Saved, noun: &str) -> Html {
    let open_text = storage_warning(noun, saved.open_text);
    let earlier_texts = storage_warning("an earlier text (under Examples)", saved.earlier_texts);
    html! {
        <p class="status">
            <span>{ summary }</span>
            if open_text.is_none() && earlier_texts.is_none() {
                <span>{ "Nothing leaves your browser." }</span>
            }
            { open_text }
            { earlier_texts }
        </p>
    }
}

fn storage_warning(noun: &str, keeping: Keeping) -> Option<Html> {
    let warning = format!("This browser will not store {noun}, so {} loses it.", keeping.risk()?);
    Some(html! { <span class="caution">{ warning }</span> })
}

fn list(page: &Page, label: &'static str, notices: &[&Notice], count: usize) -> Html {
    html! {
        <ul aria-label={label}>
            { for notices.iter().take(MAX_LISTED).map(|each| html! { <Item page={page.clone()} notice={(*each).clone()} /> }) }
            if count > notices.len().min(MAX_LISTED) {
                <li>{ "There are more. The command lists them all." }</li>
            }
        </ul>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    notice: Notice,
}

/// A component, so that an edit draws again only the notices that it changed.
#[component]
fn Item(Props { page, notice }: &Props) -> Html {
    let (class, word) = match notice.severity {
        Severity::Error => ("bad", "Error"),
        Severity::Warning => ("caution", "Warning"),
        Severity::Info => ("plain", "Note"),
    };
    let line = notice.location.line;
    html! {
        <li data-lines={lines(&[line])}>
            <button type="button" class={classes!("ref", "place", class)} data-lines={lines(&[line])}>{ word }if line > 0 { { format!(", line {line}") } }</button>
            <span>
                { prose(&notice.message) }
                if let Some(hint) = &notice.hint {
                    { " " }<span class="hint">{ prose(hint) }</span>
                }
            </span>
            if let Some((number, title)) = &notice.fix {
                { " " }{ fix_button(page, FixRequest::Finding(*number), title) }
            }
            if let Some((name, why)) = &notice.rule {
                { " " }<details class="why"><summary>{ "Why?" }</summary>{ " " }{ prose(&markup![why, " To silence it, annotate the object with ", code(format!("podcalc/ignore: {name}")), "."]) }</details>
            }
        </li>
    }
}
