//! The editor, which holds the text. `js/editor.ts` is the other side.

use wasm_bindgen::prelude::*;

/// Takes whether nothing of the old text is left.
pub type OnChange = Closure<dyn Fn(bool)>;

#[wasm_bindgen]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str);
    /// Adds `text` as a further document.
    #[wasm_bindgen(method)]
    pub fn append(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    /// Underlines what [`notices::marks`](crate::notices::marks) gives.
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks: &str);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32);
}
