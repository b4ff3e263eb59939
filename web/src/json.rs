//! JSON, in which structured values cross to JavaScript and back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Reads the outcome of a promise, which resolves with JSON or rejects with a sentence.
pub fn from_json<T: DeserializeOwned>(reply: Result<JsValue, JsValue>) -> Result<T, String> {
    let json = string_in(reply.map_err(string_in)?);
    serde_json::from_str(&json).map_err(|error| error.to_string())
}

pub fn string_in(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}
