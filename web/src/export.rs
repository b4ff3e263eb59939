//! The Export menu. The engine writes each file.

use podcalc_core::report::Severity;
use podcalc_view::Overview;
use yew::prelude::*;

use crate::controls::send;
use crate::host::Host;
use crate::json::string_in;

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

pub fn menu(on_export: &Callback<&'static Format>) -> Html {
    let print_label = html! { <>{ "Print " }<small>{ "Includes the whole text, Secrets too" }</small></> };
    // A browser that refuses to print says so itself.
    let on_print = Callback::from(|_| _ = gloo::utils::window().print());
    html! {
        <>
            <button type="button" popovertarget="export">{ "Export" }</button>
            <div id="export" class="menu" popover="auto">
                { for FORMATS.iter().map(|format| item(format.label.into(), send(on_export, format))) }
                { item(print_label, on_print) }
            </div>
        </>
    }
}

fn item(label: Html, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" popovertarget="export" popovertargetaction="hide" {onclick}>{ label }</button> }
}

/// `options` and `question` are in JSON.
pub async fn run(host: &Host, format: &Format, options: &str, question: &str) -> Result<Delivery, String> {
    match host.export(format.extension, options, question, format.to_clipboard).await {
        Ok(copied) if copied.is_truthy() => Ok(Delivery::Copied),
        Ok(_) if format.to_clipboard => Ok(Delivery::DownloadedInstead),
        Ok(_) => Ok(Delivery::Downloaded),
        Err(failure) => Err(string_in(failure)),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Copied,
    Downloaded,
    /// The browser refused the clipboard.
    DownloadedInstead,
}

/// What to tell the visitor. `overview` is of the exported text. `is_stale` is whether the screen shows an older one.
pub fn message(outcome: Result<Delivery, String>, overview: Option<&Overview>, is_stale: bool) -> Option<String> {
    let delivery = match outcome {
        Ok(delivery) => delivery,
        Err(failure) => return Some(format!("It could not be exported: {failure}.")),
    };
    let done = match delivery {
        Delivery::Copied => "Copied, ready to paste.",
        Delivery::Downloaded => "Downloaded.",
        Delivery::DownloadedInstead => "This browser refused the clipboard, so it was downloaded.",
    };
    let Some(errors) = overview.and_then(errors_in_words) else {
        // The browser shows a download itself.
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
