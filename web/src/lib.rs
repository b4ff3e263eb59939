//! The page. It lays out what the engine says, and does no Kubernetes arithmetic of its own.
//!
//! `app` holds all the state. A view is a plain function of its data and callbacks. It is a Yew component only if it
//! has state of its own or must skip being drawn again, because each component type adds several kB to the download.

mod answers;
mod app;
mod bars;
mod boxes;
mod chart;
mod controls;
mod copyable;
mod draft;
mod editor;
mod examples;
mod examples_menu;
mod export;
mod file_tabs;
mod files;
mod host;
mod json;
mod lessons;
mod link;
mod link_bar;
mod notices;
mod offers;
mod panels;
mod paper;
mod reported;
mod results;
mod setup;
mod share;
mod starter_form;
mod status;
mod store;
mod summary;
mod tab;
mod table;
mod tabs;
mod toolbar;
mod what_ifs;
mod widgets;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub struct Mounted(yew::AppHandle<app::App>);

/// `setup` is a `Setup` in JSON.
#[wasm_bindgen]
pub fn mount(parent: web_sys::Element, host: host::Host, setup: &str) -> Result<Mounted, JsError> {
    let props = app::Props { host, setup: serde_json::from_str(setup)? };
    Ok(Mounted(yew::Renderer::<app::App>::with_root_and_props(parent, props).render()))
}

#[wasm_bindgen]
impl Mounted {
    pub fn unmount(self) {
        self.0.destroy();
    }
}
