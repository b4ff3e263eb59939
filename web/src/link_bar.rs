//! The bar that says that the text came from a link or a lesson, and leads back to the visitor's draft.

use yew::prelude::*;

use crate::controls::button;
use crate::store::Durability;

pub enum Opened {
    Lesson,
    LinkOverDraft,
    LinkWithoutDraft,
}

pub struct Props<'a> {
    /// What could not be read of the address, or of an element's attributes.
    pub error: Option<&'a str>,
    pub opened: Option<Opened>,
    pub draft: Durability,
    pub on_leave: Callback<MouseEvent>,
    /// Makes the open text the draft.
    pub on_keep: Callback<MouseEvent>,
}

/// One element whatever it holds, so that the editor after it is never rebuilt.
pub fn view(props: &Props) -> Html {
    html! {
        <div>
            if let Some(error) = props.error {
                <p class="link-bar bad" role="alert">{ error }</p>
            }
            if let Some(opened) = &props.opened {
                <p class="link-bar">{ content(opened, props) }</p>
            }
        </div>
    }
}

fn content(opened: &Opened, props: &Props) -> Html {
    match opened {
        Opened::Lesson => html! {
            <>
                <span>{ "This is a lesson. " }{ promise("text", props.draft) }</span>
                { link("Leave it", &props.on_leave) }
            </>
        },
        Opened::LinkOverDraft => html! {
            <>
                <span>{ "This came from a link. " }{ promise("draft", props.draft) }</span>
                { link("Back to my draft", &props.on_leave) }
                { link("Replace my draft with this", &props.on_keep) }
            </>
        },
        Opened::LinkWithoutDraft => html! {
            <>
                <span>{ "This came from a link." }</span>
                { link("Keep it as my draft", &props.on_keep) }
            </>
        },
    }
}

fn link(label: &str, onclick: &Callback<MouseEvent>) -> Html {
    button("link acts-once", label, onclick.clone())
}

/// What the bar may promise about the draft, which it calls `noun`.
fn promise(noun: &str, draft: Durability) -> String {
    match draft.risk() {
        None => format!("Your own {noun} is untouched."),
        Some(risk) => format!("Your own {noun} is still here, but this browser will not store it, so {risk} loses it."),
    }
}
