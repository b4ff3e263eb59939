//! Diagnostics and findings: the verdict above the answers, and the marks in the editor.

use podcalc_core::report::Severity;
use podcalc_view::{FixRequest, Location, Markup, Notice, Overview, code, markup};
use serde::Serialize;
use yew::prelude::*;

use crate::controls::button;
use crate::json::to_json;
use crate::offers::fix_button;
use crate::widgets::{lines, prose, tone_class};

const MAX_LISTED: usize = 100;
/// More than these would push the answers off the screen, so they are folded away.
const MOST_UNFOLDED: usize = 2;

/// `Mark` in `js/editing/marks.ts` is the other side.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mark<'a> {
    /// Its place among the notices.
    notice: usize,
    severity: Severity,
    message: Markup,
    /// Their titles.
    fixes: Vec<&'a str>,
    file: usize,
    line: u32,
    column: u32,
    end_column: u32,
}

/// What the editor underlines, in JSON. That is all but the suggestions.
pub fn marks(notices: &[Notice]) -> String {
    let marks: Vec<Mark> = notices.iter().enumerate().filter(|(_, notice)| !notice.is_suggestion()).map(mark).collect();
    to_json(&marks)
}

fn mark((index, notice): (usize, &Notice)) -> Mark<'_> {
    let Location { file_index: file, line, column, end_column, .. } = notice.location;
    let message = notice.message_and_hint();
    let fixes = notice.fixes.iter().map(|(_, title)| title.as_str()).collect();
    Mark { notice: index, severity: notice.severity, message, fixes, file, line, column, end_column }
}

/// The worst comes first. It is always there, so that what follows it is never rebuilt.
///
/// `on_more` asks for more suggestions, unless the page has all that it can get.
pub fn view(overview: &Overview, on_fix: &Callback<FixRequest>, on_more: Option<Callback<MouseEvent>>) -> Html {
    let (suggestions, problems): (Vec<_>, Vec<_>) = overview.notices.iter().partition(|notice| notice.is_suggestion());
    let (first, more) = problems.split_at(problems.len().min(MOST_UNFOLDED));
    let tone = match (&overview.all_clear, first.first().map(|notice| notice.severity)) {
        (Some((_, tone)), _) => tone_class(*tone),
        (None, Some(Severity::Error)) => "bad",
        (None, Some(Severity::Warning)) => "caution",
        (None, _) => "plain",
    };
    let is_empty = overview.all_clear.is_none() && overview.notices.is_empty();
    html! {
        <div class={classes!("notices", "problems", tone)} hidden={is_empty}>
            if let Some((verdict, _)) = &overview.all_clear {
                <p class="all-clear">{ verdict }</p>
            }
            if !first.is_empty() {
                { list("Problems", first, first.len(), on_fix, None) }
            }
            if !more.is_empty() {
                <details class="more">
                    <summary>{ format!("{} more", more.len()) }</summary>
                    { list("More problems", more, more.len(), on_fix, None) }
                </details>
            }
            if overview.suggestions > 0 {
                <details class="suggestions">
                    <summary>{ overview.suggestions }{ if overview.suggestions == 1 { " suggestion" } else { " suggestions" } }</summary>
                    { list("Suggestions", &suggestions, overview.suggestions, on_fix, on_more) }
                </details>
            }
        </div>
    }
}

/// Whether the verdict shows this message without a click.
pub fn is_unfolded(overview: &Overview, message: &Markup) -> bool {
    let problems = overview.notices.iter().filter(|notice| !notice.is_suggestion());
    problems.take(MOST_UNFOLDED).any(|notice| notice.message == *message)
}

/// `total` also counts those that the engine left out of `notices`.
fn list(
    label: &'static str,
    notices: &[&Notice],
    total: usize,
    on_fix: &Callback<FixRequest>,
    on_more: Option<Callback<MouseEvent>>,
) -> Html {
    let listed = &notices[..notices.len().min(MAX_LISTED)];
    html! {
        <ul aria-label={label}>
            { for listed.iter().map(|&notice| html! { <Item notice={notice.clone()} {on_fix} /> }) }
            if total > listed.len() {
                if let Some(on_more) = on_more {
                    <li>{ button("link lengthens on-screen", "Show more suggestions", on_more) }</li>
                } else {
                    <li>{ "There are more. The command lists them all." }</li>
                }
            }
        </ul>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    notice: Notice,
    on_fix: Callback<FixRequest>,
}

/// A component, so that an edit draws again only the notices that it changed.
#[component]
fn Item(Props { notice, on_fix }: &Props) -> Html {
    html! {
        <li data-lines={lines(&[notice.location.as_line()])}>
            { place_button(notice.severity, &notice.location) }
            <span>
                { prose(&notice.message) }
                if let Some(hint) = &notice.hint {
                    { notice.gap_before_hint() }<span class="hint">{ prose(hint) }</span>
                }
            </span>
            { for notice.fixes.iter().map(|(request, title)| html! { <>{ " " }{ fix_button(title, *request, on_fix) }</> }) }
            if let Some((name, rationale)) = &notice.rule {
                { " " }{ why(name, rationale) }
            }
        </li>
    }
}

/// What follows a severity. Line 0 stands for the text as a whole.
pub fn place_in_words(location: &Location) -> String {
    match (&location.file, location.line) {
        (_, 0) => String::new(),
        (None, line) => format!(", line {line}"),
        (Some(file), line) => format!(", {file} line {line}"),
    }
}

fn place_button(severity: Severity, location: &Location) -> Html {
    let (class, word) = match severity {
        Severity::Error => ("bad", "Error"),
        Severity::Warning => ("caution", "Warning"),
        Severity::Info => ("plain", "Note"),
    };
    let (label, line) = (format!("{word}{}", place_in_words(location)), location.as_line());
    html! {
        <button type="button" class={classes!("ref", "place", class)} data-lines={lines(&[line])}>{ label }</button>
    }
}

fn why(rule: &str, rationale: &Markup) -> Html {
    let annotation = code(format!("podcalc/ignore: {rule}"));
    let text = markup![rationale, " To silence it, annotate the object with ", annotation, "."];
    html! {
        <details class="why">
            <summary>{ "Why?" }</summary>
            { " " }{ prose(&text) }
        </details>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A mark without one of its columns sends the editor into an endless loop.
    #[test]
    fn a_mark_has_the_field_names_that_the_editor_reads() {
        let mark = Mark {
            notice: 4,
            severity: Severity::Warning,
            message: "m".into(),
            fixes: vec!["f"],
            file: 0,
            line: 1,
            column: 2,
            end_column: 3,
        };
        assert_eq!(
            to_json(&mark),
            r#"{"notice":4,"severity":"warning","message":[{"Words":"m"}],"fixes":["f"],"file":0,"line":1,"column":2,"endColumn":3}"#
        );
    }
}
