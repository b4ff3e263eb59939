//! The JavaScript side: `js/host.ts` and `js/editor.ts`.

use podcalc_core::report::Severity;
use podcalc_view::{Answer, Location, Notice};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::store::Store;

pub type OnChange = Closure<dyn Fn(bool)>;
/// Gives `paper::Problems` in JSON, or null.
pub type OnPrint = Closure<dyn Fn() -> String>;
/// Takes the arguments of [`read_reply`].
pub type OnReply = Closure<dyn Fn(Option<Vec<u8>>, Option<String>, Option<bool>)>;

/// Why the engine gave no answer.
pub enum Failure {
    TooLarge,
    Other(String),
}

/// `answer` is in postcard. Without it, the other two say why there is none.
pub fn read_reply(
    answer: Option<Vec<u8>>,
    failure: Option<String>,
    is_too_large: Option<bool>,
) -> Result<Box<Answer>, Failure> {
    match answer {
        Some(bytes) => postcard::from_bytes(&bytes).map_err(|error| Failure::Other(error.to_string())),
        None if is_too_large == Some(true) => Err(Failure::TooLarge),
        None => Err(Failure::Other(failure.unwrap_or_default())),
    }
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(
        this: &Host,
        parent: &HtmlElement,
        text: &str,
        read_only: bool,
        on_change: &OnChange,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, options: &str, question: &str, done: &OnReply);
    #[wasm_bindgen(method, js_name = isWaiting)]
    pub fn is_waiting(this: &Host) -> bool;
    #[wasm_bindgen(method)]
    pub async fn copy(this: &Host, source: &HtmlElement) -> JsValue;
    /// Gives whether the text was changed.
    #[wasm_bindgen(method)]
    pub async fn fix(this: &Host, options: &str, request: &str) -> JsValue;
    /// Gives the report's value at each JSON pointer, in JSON.
    #[wasm_bindgen(method, catch)]
    pub async fn figures(this: &Host, text: &str, options: &str, pointers: &str) -> Result<JsValue, JsValue>;
    /// Gives a `podcalc_view::share::Shared` in JSON, of `text` or else of the editor's text.
    #[wasm_bindgen(method, catch)]
    pub async fn share(
        this: &Host,
        options: &str,
        include_everything: bool,
        text: Option<String>,
    ) -> Result<JsValue, JsValue>;
    /// Gives the addresses that open a `Link`, in JSON.
    #[wasm_bindgen(method, catch)]
    pub async fn addresses(this: &Host, link: &str) -> Result<JsValue, JsValue>;
    /// Gives whether the file went to the clipboard. Otherwise it was downloaded.
    #[wasm_bindgen(method, catch)]
    pub async fn export(
        this: &Host,
        extension: &str,
        options: &str,
        question: &str,
        copy: bool,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = printInto)]
    pub fn print_into(this: &Host, sheet: &HtmlElement, problems: &OnPrint);
    #[wasm_bindgen(method, getter)]
    pub fn store(this: &Host) -> Store;
    #[wasm_bindgen(method, js_name = leaveLink)]
    pub fn leave_link(this: &Host);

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

/// The host rejects with a sentence, and resolves with JSON.
pub fn from_json<T: DeserializeOwned>(reply: Result<JsValue, JsValue>) -> Result<T, String> {
    let json = reply.map_err(|failure| failure.as_string().unwrap_or_default())?.as_string().unwrap_or_default();
    serde_json::from_str(&json).map_err(|error| error.to_string())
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
        let marks = notices.iter().filter(|notice| !crate::notices::is_suggestion(notice)).map(|notice| Mark {
            severity: notice.severity,
            message: format!("{} {}", notice.message, notice.hint.clone().unwrap_or_default()),
            location: &notice.location,
        });
        self.mark(&to_json(&marks.collect::<Vec<_>>()));
    }
}
