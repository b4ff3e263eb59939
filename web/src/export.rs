//! The Export menu. The engine writes each file.

use podcalc_core::view::Question;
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
    let item = |label: &'static str, onclick: Callback<MouseEvent>| {
        html! { <button type="button" popovertarget="export" popovertargetaction="hide" {onclick}>{ label }</button> }
    };
    // A browser that refuses to print says so itself.
    let print = Callback::from(|_| drop(gloo::utils::window().print()));
    html! {
        <>
            <button type="button" popovertarget="export">{ "Export" }</button>
            <div id="export" class="menu" popover="auto">
                { for FORMATS.iter().map(|format| item(format.label, page.on(move || Action::Export(format)))) }
                { item("Print", print) }
            </div>
        </>
    }
}

pub fn run(page: &Page, format: &'static Format, question: &Question) {
    let (page, question) = (page.clone(), to_json(question));
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = page.host.export(format.extension, &to_json(&page.options), &question, format.to_clipboard).await;
        page.act.emit(Action::Tell(match outcome {
            Ok(copied) if copied.is_truthy() => "Copied, ready to paste.".into(),
            Ok(_) if format.to_clipboard => "This browser refused the clipboard, so it was downloaded.".into(),
            Ok(_) => return,
            Err(failure) => format!("It could not be exported: {}.", failure.as_string().unwrap_or_default()),
        }));
    });
}
