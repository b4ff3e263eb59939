//! The Share dialog: a link, what it leaves out, and the snippets that embed it.

mod snippets;

use podcalc_core::share::{LeftOut, Shared};
use serde::Deserialize;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::host::{from_json, to_json};
use crate::link::{Link, OpenView};
use crate::widgets::{prose, snippet};

/// Beyond this, some chat tools cut a message or refuse it.
const LONG_LINK: usize = 2000;

#[derive(Deserialize)]
struct Addresses {
    link: String,
    /// Absent where no other page could load it, as from `file://`.
    frame: Option<String>,
    script: Option<String>,
}

struct Prepared {
    shared: Shared,
    addresses: Addresses,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub view: OpenView,
}

async fn prepare(page: &Page, open: OpenView, essentials_only: bool) -> Result<Prepared, String> {
    let shared: Shared = from_json(page.host.share(&to_json(&page.options), essentials_only).await)?;
    let link = Link { text: shared.text.clone(), options: shared.options.clone(), open };
    Ok(Prepared { shared, addresses: from_json(page.host.addresses(&to_json(&link)).await)? })
}

#[component]
pub fn ShareDialog(Props { page, view }: &Props) -> Html {
    let dialog = use_node_ref();
    let essentials_only = use_state(|| false);
    // With the choice that it was made for, so that a link is never shown for the other one.
    let outcome = use_state(|| None::<(bool, Result<Prepared, String>)>);
    use_effect_with(dialog.clone(), |dialog| drop(dialog.cast::<HtmlDialogElement>().map(|it| it.show_modal())));
    use_effect_with(*essentials_only, {
        let (page, view, outcome) = (page.clone(), view.clone(), outcome.clone());
        move |&choice| {
            wasm_bindgen_futures::spawn_local(async move {
                outcome.set(Some((choice, prepare(&page, view, choice).await)));
            });
        }
    });
    let toggle = {
        let essentials_only = essentials_only.clone();
        move |_| essentials_only.set(!*essentials_only)
    };
    let current = outcome.as_ref().filter(|(choice, _)| *choice == *essentials_only).map(|(_, result)| result);
    html! {
        <dialog ref={dialog} class="share" aria-labelledby="share-title" onclose={page.on(|| Action::ShowShare(false))}>
            <form method="dialog">
                <h2 id="share-title">{ "Share" }</h2>
                <button class="quiet" aria-label="Close">{ "×" }</button>
            </form>
            <p class="hint">{ "Nothing is uploaded. The link holds the text, for anyone who has it to read." }</p>
            <div class="link-part" aria-live="polite">
                { match current {
                    None => html! { <p class="hint">{ "Making the link…" }</p> },
                    Some(Err(failure)) => html! { <p class="banner bad">{ format!("The link could not be made: {failure}.") }</p> },
                    Some(Ok(prepared)) => link(page, prepared, *essentials_only),
                } }
            </div>
            <label><input type="checkbox" checked={*essentials_only} onchange={toggle} />{ "Keep only what affects the result" }</label>
            if let Some(Ok(prepared)) = current {
                { embedding(page, prepared, view) }
            }
        </dialog>
    }
}

fn link(page: &Page, Prepared { shared, addresses }: &Prepared, essentials_only: bool) -> Html {
    let length = addresses.link.len();
    let remedy = if essentials_only { "Send the YAML as a file instead." } else { "Tick the box below to shorten it." };
    html! {
        <>
            { snippet(page, "Link", &addresses.link) }
            if let Some(what) = left_out(shared.left_out) {
                <p class="left-out">
                    { format!("Left out: {what}. ") }
                    if shared.changes_result {
                        <span class="caution">{ "That changes what the link shows, so open it first to check." }</span>
                    } else {
                        { "The answers are the same." }
                    }
                </p>
            }
            if length > LONG_LINK {
                <p class="banner caution">{ format!("This link has {length} characters, and some chat tools cut it at {LONG_LINK}. {remedy}") }</p>
            }
            if addresses.frame.is_none() {
                <p class="hint">{ prose("It names a file on this computer. Others put the part from `#` on after the address of their own copy.") }</p>
            }
            <details>
                <summary>{ "See the text that it holds" }</summary>
                <pre tabindex="0">{ &shared.text }</pre>
            </details>
        </>
    }
}

fn left_out(LeftOut { secrets, env_values, annotations }: LeftOut) -> Option<String> {
    let counts = [(secrets, "Secret"), (env_values, "env value"), (annotations, "last-applied annotation")];
    let said = |(number, noun): (usize, &str)| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let parts: Vec<_> = counts.into_iter().filter(|(number, _)| *number > 0).map(said).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn embedding(page: &Page, Prepared { shared, addresses }: &Prepared, open: &OpenView) -> Html {
    html! {
        <>
            if let Some(script) = &addresses.script {
                <h3>{ "In your docs" }</h3>
                { snippet(page, "Element", &snippets::element(script, shared, &open.view)) }
            }
            if let Some(frame) = &addresses.frame {
                <h3>{ "In a wiki that allows no scripts" }</h3>
                { snippet(page, "Frame", &snippets::frame(frame)) }
            }
        </>
    }
}
