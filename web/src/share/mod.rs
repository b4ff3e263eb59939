//! The Share dialog: a link, what it leaves out, and the snippets that embed it.

mod prepare;
mod snippets;

use podcalc_core::Options;
use podcalc_view::share::Shared;
use podcalc_view::{code, markup};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::host::Host;
use crate::link::OpenView;
use crate::widgets::{prose, snippet};
use prepare::{Prepared, prepare};

/// Beyond this, some chat tools cut a message or refuse it.
const LONG_LINK: usize = 2000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub options: Options,
    pub view: OpenView,
    /// The open workload, as the element's attribute names it.
    pub workload: Option<String>,
    /// The screen shows the last good result.
    pub is_stale: bool,
    pub on_close: Callback<()>,
}

#[component]
pub fn ShareDialog(Props { host, options, view, workload, is_stale, on_close }: &Props) -> Html {
    let dialog = use_node_ref();
    let everything = use_state(|| false);
    // With the choice that it was made for, so that a link is never shown for the other one.
    let outcome = use_state(|| None::<(bool, Result<Prepared, String>)>);
    use_effect_with(dialog.clone(), |dialog| drop(dialog.cast::<HtmlDialogElement>().map(|it| it.show_modal())));
    use_effect_with(*everything, {
        let (host, options, view, outcome) = (host.clone(), options.clone(), view.clone(), outcome.clone());
        move |&choice| {
            wasm_bindgen_futures::spawn_local(async move {
                outcome.set(Some((choice, prepare(&host, &options, view, choice).await)));
            });
        }
    });
    let toggle = {
        let everything = everything.clone();
        move |_| everything.set(!*everything)
    };
    let current = outcome.as_ref().filter(|(choice, _)| *choice == *everything).map(|(_, result)| result);
    html! {
        <dialog ref={dialog} class="share" aria-labelledby="share-title" onclose={on_close.reform(|_| ())}>
            <form method="dialog">
                <h2 id="share-title">{ "Share" }</h2>
                <button class="quiet" aria-label="Close">{ "×" }</button>
            </form>
            <p class="hint">{ "Nothing is uploaded. The link holds the text, for anyone who has it to read." }</p>
            <label><input type="checkbox" checked={*everything} onchange={toggle} />{ "Include everything, even Secrets and passwords" }</label>
            <div class="link-part" aria-live="polite">
                { rule(*everything) }
                if *is_stale {
                    <p class="banner caution">{ "The text has an error, so the link will not show the last good result that you see." }</p>
                }
                { match current {
                    None => html! { <p class="hint">{ "Making the link…" }</p> },
                    Some(Err(failure)) => html! { <p class="banner bad">{ format!("The link could not be made: {failure}.") }</p> },
                    Some(Ok(prepared)) => link(host, prepared),
                } }
            </div>
            if let Some(Ok(prepared)) = current {
                { embedding(host, prepared, workload.as_deref()) }
            }
        </dialog>
    }
}

fn rule(includes_everything: bool) -> Html {
    if includes_everything {
        return html! {
            <p class="rule banner bad">{ "Nothing is left out. Anyone who gets this link can read every Secret, password and comment in your text, and you cannot take a link back." }</p>
        };
    }
    html! {
        <p class="rule">
            { prose(&markup!["The link keeps only the values that podcalc reads: names, labels, images, amounts and scheduling rules. It leaves out Secrets and every other value, such as ", code("env"), ", ", code("args"), ", ConfigMap data, annotations, custom resources and text that did not parse. "]) }
            <strong>{ "Comments stay, so check them before you share." }</strong>
        </p>
    }
}

fn link(host: &Host, Prepared { addresses, text, baseline, .. }: &Prepared) -> Html {
    let length = addresses.link.len();
    html! {
        <>
            { snippet(host, "Link", &addresses.link) }
            { left_out("Left out", text) }
            { for baseline.iter().map(|baseline| left_out("Left out of the pinned baseline", baseline)) }
            if length > LONG_LINK {
                <p class="banner caution">{ format!("This link has {length} characters, and some chat tools cut it at {LONG_LINK}. If yours does, send the YAML as a file.") }</p>
            }
            if addresses.frame.is_none() {
                <p class="hint">{ prose(&markup!["It names a file on this computer. Others put the part from ", code("#"), " on after the address of their own copy."]) }</p>
            }
            { preview("See the text that it holds", text) }
            { for baseline.iter().map(|baseline| preview("See the pinned baseline that it holds", baseline)) }
        </>
    }
}

fn left_out(label: &str, shared: &Shared) -> Html {
    let Some(what) = shared.left_out.summary() else { return Html::default() };
    html! {
        <p class="left-out">
            { format!("{label}: {what}. ") }
            if shared.changes_result {
                <span class="caution">{ "That changes what the link shows, so open it first to check." }</span>
            } else {
                { "The answers are the same." }
            }
        </p>
    }
}

fn preview(summary: &'static str, shared: &Shared) -> Html {
    html! { <details><summary>{ summary }</summary><pre tabindex="0">{ &shared.text }</pre></details> }
}

fn embedding(host: &Host, Prepared { link, addresses, .. }: &Prepared, workload: Option<&str>) -> Html {
    html! {
        <>
            if let Some(script) = &addresses.script {
                <h3>{ "In your docs" }</h3>
                { snippet(host, "Element", &snippets::element(script, link, workload)) }
            }
            if let Some(frame) = &addresses.frame {
                <h3>{ "In a wiki that allows no scripts" }</h3>
                { snippet(host, "Frame", &snippets::frame(frame)) }
            }
        </>
    }
}
