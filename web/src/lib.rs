//! The page. It lays out what the engine says, and does no Kubernetes arithmetic of its own.

mod answers;
mod app;
mod draft;
mod examples;
mod files;
mod host;
mod notices;
mod results;
mod table;
mod toolbar;
mod widgets;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn mount(parent: web_sys::Element, host: host::Host) {
    yew::Renderer::<app::App>::with_root_and_props(parent, app::Props { host }).render();
}
