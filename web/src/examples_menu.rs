//! The Examples menu, which also offers the texts that were replaced or cleared.

use serde::Deserialize;
use yew::prelude::*;

use crate::examples::EXAMPLES;
use crate::store::Store;

#[derive(Clone, Copy)]
pub enum Choice {
    Example(usize),
    /// By its id.
    EarlierText(f64),
    UndoClear,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Earlier {
    texts: Vec<EarlierText>,
    can_undo_clear: bool,
}

#[derive(Deserialize)]
struct EarlierText {
    id: f64,
    title: String,
    about: String,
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
        move |_| {
            earlier.set(store.earlier_texts().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
        }
    };
    html! {
        <>
            <button type="button" popovertarget="examples" onclick={read_earlier}>{ "Examples" }</button>
            <div id="examples" class="menu examples" popover="auto">
                if earlier.can_undo_clear || !earlier.texts.is_empty() {
                    <div role="group" aria-labelledby="earlier-texts">
                        <p id="earlier-texts">{ "Your earlier texts" }</p>
                        if earlier.can_undo_clear {
                            { item(on_choose, Choice::UndoClear, "Bring back what Clear removed", Some("Possible until you close this tab")) }
                        }
                        for text in &earlier.texts {
                            { item(on_choose, Choice::EarlierText(text.id), &text.title, Some(&text.about)) }
                        }
                    </div>
                }
                <div role="group" aria-label="Worked examples">
                    for (index, example) in EXAMPLES.iter().enumerate() {
                        { item(on_choose, Choice::Example(index), example.title, None) }
                    }
                </div>
            </div>
        </>
    }
}

fn item(on_choose: &Callback<Choice>, choice: Choice, title: &str, about: Option<&str>) -> Html {
    html! {
        <button type="button" class="acts-once" popovertarget="examples" popovertargetaction="hide" onclick={on_choose.reform(move |_| choice)}>
            { title }
            if let Some(about) = about {
                { " " }<small>{ about }</small>
            }
        </button>
    }
}
