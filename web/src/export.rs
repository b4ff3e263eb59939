//! The Export menu. The engine writes each file.

use podcalc_core::report::Severity;
use podcalc_view::{Overview, Question};
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::host::to_json;

pub struct Format {
    label: &'static str,
    /// What `Analyzer::export` knows it by.
    extension: &'static str,
    to_clipboard: bool,
}

const FORMATS: &[Format] = &[
    Format { label: "Copy as Markdown", extension: "md", to_clipboard: true },
    Format { label: "Download JSON", extension: "json", to_clipboard: false },
    Format { label: "Download CSV", extension: "csv", to_clipboard: false },
];

pub fn menu(page: &Page) -> Html {
    let item = |label: Html, onclick: Callback<MouseEvent>| {
        html! { <button type="button" popovertarget="export" popovertargetaction="hide" {onclick}>{ label }</button> }
    };
    // A browser that refuses to print says so itself.
    let print = Callback::from(|_| drop(gloo::utils::window().print()));
    html! {
        <>
            <button type="button" popovertarget="export">{ "Export" }</button>
            <div id="export" class="menu" popover="auto">
                { for FORMATS.iter().map(|format| item(format.label.into(), page.on(move || Action::Export(format)))) }
                { item(html! { <>{ "Print " }<small>{ "Includes the whole text, Secrets too" }</small></> }, print) }
            </div>
        </>
    }
}

pub fn run(page: &Page, format: &'static Format, question: &Question) {
    let (page, question) = (page.clone(), to_json(question));
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = page.host.export(format.extension, &to_json(&page.options), &question, format.to_clipboard).await;
        page.act.emit(match outcome {
            Ok(copied) if copied.is_truthy() => Action::Exported(Delivery::Copied),
            Ok(_) if format.to_clipboard => Action::Exported(Delivery::DownloadedInstead),
            Ok(_) => Action::Exported(Delivery::Downloaded),
            Err(failure) => {
                Action::Tell(format!("It could not be exported: {}.", failure.as_string().unwrap_or_default()))
            }
        });
    });
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Copied,
    Downloaded,
    /// The browser refused the clipboard.
    DownloadedInstead,
}

/// What to tell the visitor. `overview` is of the exported text, and `is_stale` is whether the screen shows an older one.
pub fn message(delivery: Delivery, overview: Option<&Overview>, is_stale: bool) -> Option<String> {
    let done = match delivery {
        Delivery::Copied => "Copied, ready to paste.",
        Delivery::Downloaded => "Downloaded.",
        Delivery::DownloadedInstead => "This browser refused the clipboard, so it was downloaded.",
    };
    let Some(errors) = overview.and_then(errors_in_words) else {
        return (delivery != Delivery::Downloaded).then(|| done.into());
    };
    let unlike_screen = if is_stale { " It is not the last good result that you see." } else { "" };
    Some(format!("{done} The export leaves out what podcalc could not read, because of {errors}.{unlike_screen}"))
}

fn errors_in_words(overview: &Overview) -> Option<String> {
    let reading_errors = overview.notices.iter().filter(|it| it.severity == Severity::Error && it.rule.is_none());
    let first_line = reading_errors.map(|notice| notice.location.line).filter(|line| *line > 0).min();
    match (overview.errors, first_line) {
        (0, _) => None,
        (1, Some(line)) => Some(format!("the error at line {line}")),
        (1, None) => Some("an error".into()),
        (errors, Some(line)) => Some(format!("{errors} errors, the first at line {line}")),
        (errors, None) => Some(format!("{errors} errors")),
    }
}
