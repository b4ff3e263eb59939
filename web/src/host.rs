//! The JavaScript side: `js/host.ts` and `js/editor.ts`.

use podcalc_core::report::{Location, Severity};
use podcalc_core::view::Notice;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

pub type OnChange = Closure<dyn Fn(bool)>;
/// Takes the answer in JSON, or else why there is none.
pub type OnReply = Closure<dyn Fn(Option<String>, Option<String>)>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &HtmlElement, text: &str, on_change: &OnChange) -> Editor;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, editor: &Editor, options: &str, question: &str, done: &OnReply);
    #[wasm_bindgen(method)]
    pub async fn copy(this: &Host, source: &HtmlElement) -> JsValue;

    pub type Editor;

    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn append(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    fn mark(this: &Editor, marks: &str);
    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32);
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl Editor {
    pub fn mark_notices(&self, notices: &[Notice]) {
        #[derive(Serialize)]
        struct Mark<'a> {
            severity: Severity,
            message: String,
            #[serde(flatten)]
            location: &'a Location,
        }
        let marks = notices.iter().map(|notice| Mark {
            severity: notice.severity,
            message: format!("{} {}", notice.message, notice.hint.as_deref().unwrap_or("")),
            location: &notice.location,
        });
        self.mark(&to_json(&marks.collect::<Vec<_>>()));
    }
}
