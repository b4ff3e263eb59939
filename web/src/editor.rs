//! The editor, which holds the text. `js/editor.ts` is the other side.

use wasm_bindgen::prelude::*;

/// Takes whether nothing of the old text is left.
pub type OnChange = Closure<dyn Fn(bool)>;
/// Takes the place of a notice among all, and that of one of its fixes.
pub type OnFix = Closure<dyn Fn(usize, usize)>;

#[wasm_bindgen]
extern "C" {
    pub type Editor;

    /// Of all files, the cluster's included.
    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    /// The same object for as long as no file has changed.
    #[wasm_bindgen(method, getter)]
    pub fn document(this: &Editor) -> JsValue;
    #[wasm_bindgen(method, js_name = workloadsText)]
    pub fn workloads_text(this: &Editor) -> String;
    /// A `Link` in JSON, with only the text and its files.
    #[wasm_bindgen(method, js_name = savedTexts)]
    pub fn saved_texts(this: &Editor) -> String;
    /// A list of `FileTab` in JSON.
    #[wasm_bindgen(method)]
    pub fn tabs(this: &Editor) -> String;
    #[wasm_bindgen(method, js_name = showTab)]
    pub fn show_tab(this: &Editor, index: usize);
    /// Without a name, the file gets one.
    #[wasm_bindgen(method, js_name = addFile)]
    pub fn add_file(this: &Editor, name: &str, text: &str);
    /// Replaces the workloads, and leaves the cluster.
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = rewriteFirstFile)]
    pub fn rewrite_first_file(this: &Editor, text: &str);
    /// Adds `text` as a further document.
    #[wasm_bindgen(method)]
    pub fn append(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    /// Underlines what [`notices::marks`](crate::notices::marks) gives.
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks: &str);
    #[wasm_bindgen(method, js_name = sendFixesTo)]
    pub fn send_fixes_to(this: &Editor, on_fix: &OnFix);
    /// While this is false there are no hints, and no tooltips on fields.
    #[wasm_bindgen(method, js_name = allowExplaining)]
    pub fn allow_explaining(this: &Editor, is_allowed: bool);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32);
}
