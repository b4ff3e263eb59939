//! Where the text is kept. `js/keeping/store.ts` is the other side. All `settings` are a `Link` in JSON.

use wasm_bindgen::prelude::*;

use crate::editor::Editor;

/// How long a text lasts.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Stored = "stored",
    /// Until the tab closes.
    Tab = "tab",
    /// Until a reload.
    Memory = "memory",
    /// A reload loses the cluster's file, and nothing else.
    AllButCluster = "all-but-cluster",
}

impl Durability {
    /// What would lose the text, if anything.
    pub fn risk(self) -> Option<&'static str> {
        match self {
            Self::Stored => None,
            Self::Tab => Some("closing this tab"),
            _ => Some("a reload"),
        }
    }
}

/// How long the visitor's texts last.
#[derive(Clone, Copy, PartialEq)]
pub struct Saved {
    pub open_text: Durability,
    pub earlier_texts: Durability,
}

/// Takes the fields of [`Saved`].
pub type OnSaved = Closure<dyn Fn(Durability, Durability)>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Store;

    /// This tab's draft, or else the latest of any tab, in JSON.
    #[wasm_bindgen(method)]
    pub fn draft(this: &Store) -> Option<String>;
    #[wasm_bindgen(method, js_name = draftDurability)]
    pub fn draft_durability(this: &Store) -> Durability;
    #[wasm_bindgen(method)]
    pub fn start(
        this: &Store,
        editor: &Editor,
        settings: &str,
        built_in_texts: Vec<String>,
        is_draft: bool,
        saved: &OnSaved,
    );
    /// Settings that are not urgent are saved with the next edit, or when the page is left.
    #[wasm_bindgen(method, js_name = setSettings)]
    pub fn set_settings(this: &Store, settings: &str, is_urgent: bool);
    /// The old text goes to the list of replaced texts. Gives how long it lasts there, if it went there.
    #[wasm_bindgen(method, js_name = replaceText)]
    pub fn replace_text(this: &Store, text: &str, settings: &str) -> Option<Durability>;
    /// The same for a text with an index of its files, in JSON.
    #[wasm_bindgen(method, js_name = replaceText)]
    pub fn replace_files(this: &Store, text: &str, settings: &str, files: &str) -> Option<Durability>;
    #[wasm_bindgen(method, js_name = closeFile)]
    pub fn close_file(this: &Store, index: usize);

    #[wasm_bindgen(method, js_name = keepFile)]
    pub fn keep_file(this: &Store, name: &str) -> bool;
    /// What the editor started with, as a draft in JSON.
    #[wasm_bindgen(method)]
    pub fn opening(this: &Store) -> Option<String>;
    /// Empties the editor, and with the draft the list of replaced texts too. Gives what went, if anything did.
    #[wasm_bindgen(method)]
    pub fn clear(this: &Store, settings: &str) -> Option<Cleared>;
    #[wasm_bindgen(method, js_name = lastCleared)]
    pub fn last_cleared(this: &Store) -> Option<Cleared>;
    /// Gives the cleared draft in JSON.
    #[wasm_bindgen(method, js_name = undoClear)]
    pub fn undo_clear(this: &Store) -> Option<String>;
    #[wasm_bindgen(method, js_name = earlierTexts)]
    pub fn earlier_texts(this: &Store) -> Vec<EarlierText>;
    /// Gives a draft in JSON.
    #[wasm_bindgen(method, js_name = earlierText)]
    pub fn earlier_text(this: &Store, id: f64) -> Option<String>;
    #[wasm_bindgen(method, js_name = keepAsDraft)]
    pub fn keep_as_draft(this: &Store);

    /// A text in the list of replaced texts.
    pub type EarlierText;

    #[wasm_bindgen(method, getter)]
    pub fn id(this: &EarlierText) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &EarlierText) -> String;
    /// Its length, and when it was replaced.
    #[wasm_bindgen(method, getter)]
    pub fn about(this: &EarlierText) -> String;
    /// Whether it outlasts a reload.
    #[wasm_bindgen(method, getter, js_name = isStored)]
    pub fn is_stored(this: &EarlierText) -> bool;

    /// What one use of Clear removed.
    pub type Cleared;

    /// False if the editor was blank or held an example.
    #[wasm_bindgen(method, getter, js_name = hadText)]
    pub fn had_text(this: &Cleared) -> bool;
    #[wasm_bindgen(method, getter, js_name = earlierTexts)]
    pub fn earlier_texts(this: &Cleared) -> u32;
    /// Whether its Undo outlasts a reload.
    #[wasm_bindgen(method, getter, js_name = isStored)]
    pub fn is_stored(this: &Cleared) -> bool;
}
