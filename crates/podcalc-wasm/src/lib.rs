//! The engine for JavaScript. It only converts values: every answer comes from `podcalc-core`.

use podcalc_core::view::Question;
use podcalc_core::{Analysis, Options, Source, export};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Analyses `text` once and gives the report. Throws if an option is wrong.
#[wasm_bindgen]
pub fn analyze(text: &str, options: JsValue) -> Result<JsValue, JsError> {
    let mut analyzer = Analyzer::default();
    analyzer.update(text, options)?;
    analyzer.report()
}

/// What a link may hold of `text`, in JSON. Not public API.
#[wasm_bindgen]
pub fn share(text: &str, options: JsValue, essentials_only: bool) -> Result<String, JsError> {
    Ok(serde_json::to_string(&podcalc_core::share::prepare(text, &read_options(options)?, essentials_only))?)
}

fn read_options(options: JsValue) -> Result<Options, JsError> {
    let options: Option<Options> =
        serde_wasm_bindgen::from_value(options).map_err(|error| JsError::new(&error.to_string()))?;
    Ok(options.unwrap_or_default())
}

/// Keeps parsed documents between edits, and gives detail on demand.
#[wasm_bindgen]
#[derive(Default)]
pub struct Analyzer {
    inner: podcalc_core::Analyzer,
    analysis: Option<Analysis>,
}

#[wasm_bindgen]
impl Analyzer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, text: &str, options: JsValue) -> Result<(), JsError> {
        let options = read_options(options)?;
        // Freed first, so that a large input is not held twice.
        self.analysis = None;
        self.analysis = Some(self.inner.analyze(&[Source::new(text)], &options));
        Ok(())
    }

    pub fn report(&self) -> Result<JsValue, JsError> {
        // Without `json_compatible`, maps become `Map`s, which stringify as `{}`.
        Ok(self.analysis()?.report().serialize(&Serializer::json_compatible())?)
    }

    /// What the page shows, asked and answered in JSON, which crosses a worker's boundary fastest. Not public API.
    pub fn view(&self, question: &str) -> Result<String, JsError> {
        let question: Question = serde_json::from_str(question)?;
        Ok(serde_json::to_string(&self.analysis()?.answer(&question))?)
    }

    /// The text of a file, by its extension. Not public API.
    pub fn export(&self, extension: &str, question: &str) -> Result<String, JsError> {
        let analysis = self.analysis()?;
        match extension {
            "md" => Ok(export::markdown(analysis, &serde_json::from_str(question)?)),
            "csv" => Ok(export::csv(&analysis.report())),
            "json" => Ok(serde_json::to_string(&analysis.report())?),
            _ => Err(JsError::new("there is no such export")),
        }
    }

    fn analysis(&self) -> Result<&Analysis, JsError> {
        self.analysis.as_ref().ok_or_else(|| JsError::new("call update first"))
    }
}
