//! The Examples menu, which also offers the texts that were replaced or cleared.

use yew::prelude::*;

use crate::controls::send;
use crate::examples::{EXAMPLES, Example};
use crate::store::{Cleared, EarlierText, Store};

#[derive(Clone, Copy)]
pub enum Choice {
    Example(&'static Example),
    /// By its id.
    EarlierText(f64),
    UndoClear,
}

#[derive(Default)]
struct Earlier {
    texts: Vec<EarlierText>,
    cleared: Option<Cleared>,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub on_choose: Callback<Choice>,
}

/// Buttons, because a closed `select` would replace the text at every arrow key.
#[component]
pub fn ExamplesMenu(Props { store, on_choose }: &Props) -> Html {
    let earlier = use_state(Earlier::default);
    // Read as the menu opens, because other tabs change the list too.
    let read_earlier = {
        let (store, earlier) = (store.clone(), earlier.clone());
        move |_| earlier.set(Earlier { texts: store.earlier_texts(), cleared: store.last_cleared() })
    };
    html! {
        <>
            <button type="button" popovertarget="examples" onclick={read_earlier}>{ "Examples" }</button>
            <div id="examples" class="menu examples" popover="auto">
                if earlier.cleared.is_some() || !earlier.texts.is_empty() {
                    { earlier_group(&earlier, on_choose) }
                }
                <div role="group" aria-label="Worked examples">
                    for example in EXAMPLES {
                        { item(example.title, None, send(on_choose, Choice::Example(example))) }
                    }
                </div>
            </div>
        </>
    }
}

fn earlier_group(earlier: &Earlier, on_choose: &Callback<Choice>) -> Html {
    html! {
        <div role="group" aria-labelledby="earlier-texts">
            <p id="earlier-texts">{ "Your earlier texts" }</p>
            if let Some(cleared) = &earlier.cleared {
                { undo_clear_item(cleared, on_choose) }
            }
            for text in &earlier.texts {
                { earlier_text_item(text, on_choose) }
            }
        </div>
    }
}

fn undo_clear_item(cleared: &Cleared, on_choose: &Callback<Choice>) -> Html {
    let about = if cleared.is_stored() { "Possible until you close this tab" } else { "Possible until a reload" };
    item("Bring back what Clear removed", Some(about), send(on_choose, Choice::UndoClear))
}

fn earlier_text_item(text: &EarlierText, on_choose: &Callback<Choice>) -> Html {
    // The warning comes first, because a narrow menu cuts the line short.
    let warning = if text.is_stored() { "" } else { "A reload loses it. " };
    let about = format!("{warning}{}", text.about());
    item(&text.title(), Some(&about), send(on_choose, Choice::EarlierText(text.id())))
}

fn item(title: &str, about: Option<&str>, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="acts-once" popovertarget="examples" popovertargetaction="hide" {onclick}>
            { title }
            if let Some(about) = about {
                { " " }<small>{ about }</small>
            }
        </button>
    }
}
