//! A command or a snippet, with a button that copies it.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::Promise;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Node;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Throws where there is no clipboard, as on plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<Promise, JsValue>;

    type Selection;

    #[wasm_bindgen(js_name = getSelection)]
    fn selection() -> Option<Selection>;
    #[wasm_bindgen(method, js_name = selectAllChildren)]
    fn select_all_children(this: &Selection, node: &Node);
}

pub fn command(text: &str) -> Html {
    html! { <Copyable text={text.to_string()} /> }
}

/// A long text that is there to be copied, not read. `name` tells its button from the others.
pub fn snippet(name: &'static str, text: &str) -> Html {
    html! { <div class="snippet" role="group" aria-label={name}>{ command(text) }</div> }
}

/// Gives the button's next label. Where the clipboard is forbidden, `source` is selected for the visitor to copy.
async fn copy(text: &str, source: &NodeRef) -> &'static str {
    if let Ok(written) = write_text(text)
        && JsFuture::from(written).await.is_ok()
    {
        return "Copied";
    }
    if let Some((selection, node)) = selection().zip(source.get()) {
        selection.select_all_children(&node);
    }
    "Selected"
}

#[derive(Properties, PartialEq)]
struct Props {
    text: AttrValue,
}

/// The last click. Its label holds only while the text is the same.
struct Click {
    text: AttrValue,
    label: &'static str,
}

#[component]
fn Copyable(Props { text }: &Props) -> Html {
    let source = use_node_ref();
    let last_click = use_state(|| None::<Click>);
    let onclick = {
        let (text, source, last_click) = (text.clone(), source.clone(), last_click.setter());
        move |_| {
            let (text, source, last_click) = (text.clone(), source.clone(), last_click.clone());
            spawn_local(async move {
                let label = copy(&text, &source).await;
                last_click.set(Some(Click { text, label }));
            });
        }
    };
    let label = match &*last_click {
        Some(click) if click.text == *text => click.label,
        _ => "Copy",
    };
    html! {
        <div class="command">
            <code ref={source}>{ text }</code>
            <button type="button" {onclick}>{ label }</button>
        </div>
    }
}
