//! The engine for JavaScript. It only converts values: every answer comes from `podcalc-core`.

use podcalc_core::compare::Comparison;
use podcalc_core::view::{Baseline, PanelKind, Question};
use podcalc_core::{Analysis, Options, Source, export};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Analyses `text` once and gives the report. Throws if an option is wrong.
#[wasm_bindgen]
pub fn analyze(text: String, options: JsValue) -> Result<JsValue, JsError> {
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
    text: String,
    options: Options,
    /// It has a cache of its own, which the edits to the main text leave alone.
    of_baseline: podcalc_core::Analyzer,
}

#[wasm_bindgen]
impl Analyzer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, text: String, options: JsValue) -> Result<(), JsError> {
        (self.text, self.options) = (text, read_options(options)?);
        // Freed first, so that a large input is not held twice.
        self.analysis = None;
        self.analysis = Some(self.inner.analyze(&[Source::new(&self.text)], &self.options));
        Ok(())
    }

    pub fn report(&self) -> Result<JsValue, JsError> {
        // Without `json_compatible`, maps become `Map`s, which stringify as `{}`.
        Ok(self.analysis()?.report().serialize(&Serializer::json_compatible())?)
    }

    /// What the page shows, asked and answered in JSON, which crosses a worker's boundary fastest. Not public API.
    pub fn view(&mut self, question: &str) -> Result<String, JsError> {
        let question: Question = serde_json::from_str(question)?;
        let baseline = self.baseline(&question);
        Ok(serde_json::to_string(&self.analysis()?.answer(&question, baseline.as_ref()))?)
    }

    /// The change to the text that a fix comes to, or null. Not public API.
    pub fn fix(&self, request: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.analysis()?.fix(serde_json::from_str(request)?))?)
    }

    /// The text of a file, by its extension. Not public API.
    pub fn export(&mut self, extension: &str, question: &str) -> Result<String, JsError> {
        let question: Question = serde_json::from_str(question)?;
        let baseline = self.baseline(&question).filter(|_| extension == "md");
        let analysis = self.analysis()?;
        if let Some(baseline) = baseline {
            return Ok(export::comparison(&Comparison::between(&baseline.report(), &analysis.report())));
        }
        match extension {
            "md" => Ok(export::markdown(analysis, &question)),
            "csv" => Ok(export::csv(&analysis.report())),
            "json" => Ok(serde_json::to_string(&analysis.report())?),
            _ => Err(JsError::new("there is no such export")),
        }
    }

    fn baseline(&mut self, question: &Question) -> Option<Analysis> {
        let mut on_release = self.options.clone();
        let (text, options) = match question.baseline.as_ref().filter(|_| question.panel == Some(PanelKind::Compare))? {
            Baseline::Pinned { text, options } => (text, &**options),
            Baseline::Release(release) => {
                on_release.kubernetes = Some(*release);
                (&self.text, &on_release)
            }
        };
        Some(self.of_baseline.analyze(&[Source::new(text)], options))
    }

    fn analysis(&self) -> Result<&Analysis, JsError> {
        self.analysis.as_ref().ok_or_else(|| JsError::new("call update first"))
    }
}
