//! Where the text is kept. `js/keeping/store.ts` is the other side. All `settings` are a `Link` in JSON.

use wasm_bindgen::prelude::*;

use crate::host::Editor;

/// How long a text lasts.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    Stored = "stored",
    /// Until the tab closes.
    Tab = "tab",
    /// Until a reload.
    Memory = "memory",
}

impl Keeping {
    /// What would lose the text, if anything.
    pub fn risk(self) -> Option<&'static str> {
        match self {
            Self::Stored => None,
            Self::Tab => Some("closing this tab"),
            _ => Some("a reload"),
        }
    }
}

pub type OnSaved = Closure<dyn Fn(Keeping)>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Store;

    /// This tab's draft, or else the latest of any tab, in JSON.
    #[wasm_bindgen(method)]
    pub fn draft(this: &Store) -> Option<String>;
    #[wasm_bindgen(method, js_name = draftKeeping)]
    pub fn draft_keeping(this: &Store) -> Keeping;
    #[wasm_bindgen(method)]
    pub fn start(this: &Store, editor: &Editor, settings: &str, examples: Vec<String>, is_draft: bool, saved: &OnSaved);
    /// Settings that are not urgent are saved with the next edit, or when the page is left.
    #[wasm_bindgen(method, js_name = setSettings)]
    pub fn set_settings(this: &Store, settings: &str, is_urgent: bool);
    /// The old text goes to the list of replaced texts.
    #[wasm_bindgen(method, js_name = replaceText)]
    pub fn replace_text(this: &Store, text: &str, settings: &str);
    /// Empties the editor and the list of replaced texts. Gives whether there is anything to undo.
    #[wasm_bindgen(method)]
    pub fn clear(this: &Store, settings: &str) -> bool;
    #[wasm_bindgen(method, js_name = canUndoClear)]
    pub fn can_undo_clear(this: &Store) -> bool;
    /// Gives the cleared draft in JSON.
    #[wasm_bindgen(method, js_name = undoClear)]
    pub fn undo_clear(this: &Store) -> Option<String>;
    /// Gives an `examples_menu::Earlier` in JSON.
    #[wasm_bindgen(method, js_name = earlierTexts)]
    pub fn earlier_texts(this: &Store) -> Option<String>;
    /// Gives a draft in JSON.
    #[wasm_bindgen(method, js_name = earlierText)]
    pub fn earlier_text(this: &Store, id: f64) -> Option<String>;
    #[wasm_bindgen(method, js_name = keepAsDraft)]
    pub fn keep_as_draft(this: &Store);
}
