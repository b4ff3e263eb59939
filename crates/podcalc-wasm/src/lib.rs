//! The engine for JavaScript. It only converts values: every answer comes from `podcalc-core`.

mod yaml;

use podcalc_core::stages::node::instances;
use podcalc_core::{Analysis, Options};
use podcalc_view::compare::Earlier;
use podcalc_view::files::{File, Input};
use podcalc_view::{PanelKind, Question, editing, export};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Quicker than the default, which takes a sixth of an analysis.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Analyses `text` once and gives the report. Throws if an option is wrong.
#[wasm_bindgen]
pub fn analyze(text: String, options: JsValue) -> Result<JsValue, JsError> {
    let mut analyzer = Analyzer::default();
    analyzer.update(text.into_bytes(), JsValue::UNDEFINED, options)?;
    analyzer.report()
}

/// What a link may hold of `text`. Not public API.
#[wasm_bindgen]
pub fn share(text: &str, files: JsValue, options: JsValue, include_everything: bool) -> Result<JsValue, JsError> {
    to_js(&podcalc_view::share::prepare_files(text, &read_files(files)?, &read_options(options)?, include_everything))
}

/// Whether an answer has needed the list of instance types, and has not had it. Not public API.
#[wasm_bindgen(js_name = missesInstances)]
pub fn misses_instances() -> bool {
    instances::is_missed()
}

/// Takes the text of `instances.csv`. An earlier `Analyzer` may keep answers from without it. Not public API.
#[wasm_bindgen(js_name = supplyInstances)]
pub fn supply_instances(csv: String) {
    instances::supply(csv);
}

fn read_files(files: JsValue) -> Result<Vec<File>, JsError> {
    Ok(from_js::<Option<Vec<File>>>(files)?.unwrap_or_default())
}

fn read_options(options: JsValue) -> Result<Options, JsError> {
    Ok(from_js::<Option<Options>>(options)?.unwrap_or_default())
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| JsError::new(&error.to_string()))
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    // Without `json_compatible`, maps become `Map`s, which stringify as `{}`.
    Ok(value.serialize(&Serializer::json_compatible())?)
}

/// Keeps parsed documents between edits, and gives detail on demand.
#[wasm_bindgen]
#[derive(Default)]
pub struct Analyzer {
    inner: podcalc_core::Analyzer,
    analysis: Option<Analysis>,
    input: Input,
    options: Options,
    /// The baseline has a cache of its own, which edits to the main text leave alone.
    of_baseline: podcalc_core::Analyzer,
}

#[wasm_bindgen]
impl Analyzer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The cluster's text, for each later `update` whose index starts with the cluster. Not public API.
    #[wasm_bindgen(js_name = setCluster)]
    pub fn set_cluster(&mut self, text: Vec<u8>) -> Result<(), JsError> {
        self.input.set_cluster(String::from_utf8(text)?);
        Ok(())
    }

    /// Takes UTF-8, because the glue copies a string one character at a time.
    pub fn update(&mut self, text: Vec<u8>, files: JsValue, options: JsValue) -> Result<(), JsError> {
        (self.input.text, self.options) = (String::from_utf8(text)?, read_options(options)?);
        self.input.files = read_files(files)?;
        // Freed first, so that a large input is not held twice.
        self.analysis = None;
        let (cluster, workloads) = self.input.sources();
        self.analysis = Some(self.inner.analyze(&[cluster, workloads].concat(), &self.options));
        Ok(())
    }

    pub fn report(&self) -> Result<JsValue, JsError> {
        to_js(&self.analysis()?.report())
    }

    /// What the page shows, in postcard, whose reader is a fraction of the size of one for JSON. Not public API.
    pub fn view(&mut self, question: JsValue) -> Result<Vec<u8>, JsError> {
        let question: Question = from_js(question)?;
        let baseline = self.baseline(&question);
        Ok(postcard::to_allocvec(&podcalc_view::answer(self.analysis()?, &question, baseline.as_ref()))?)
    }

    /// The change to the text that a fix comes to, or null. Not public API.
    pub fn fix(&self, request: JsValue) -> Result<JsValue, JsError> {
        to_js(&podcalc_view::fix(self.analysis()?, from_js(request)?))
    }

    /// The change to the text that adds a node pool, or why there is none. Not public API.
    #[wasm_bindgen(js_name = addPool)]
    pub fn add_pool(&self, form: JsValue) -> Result<JsValue, JsError> {
        to_js(&podcalc_view::add_pool(self.analysis()?, &from_js(form)?))
    }

    /// What the editor says about these lines. Not public API.
    pub fn notes(&self, lines: &[u32]) -> Result<JsValue, JsError> {
        to_js(&editing::notes(self.analysis()?, lines))
    }

    /// Every object and its line. Not public API.
    pub fn outline(&self) -> Result<JsValue, JsError> {
        to_js(&editing::outline(self.analysis()?))
    }

    /// The text of a file, by its extension. Not public API.
    pub fn export(&mut self, extension: &str, question: JsValue) -> Result<String, JsError> {
        let question: Question = from_js(question)?;
        match extension {
            "md" => {
                let baseline = self.baseline(&question);
                Ok(export::markdown(self.analysis()?, &question, baseline.as_ref()))
            }
            "csv" => Ok(export::csv(self.analysis()?)),
            _ => Err(JsError::new("there is no such export")),
        }
    }

    fn baseline(&mut self, question: &Question) -> Option<Earlier> {
        let is_comparing = question.panel == Some(PanelKind::Compare) || question.view.as_deref() == Some("compare");
        if !is_comparing {
            return None;
        }
        let (cluster, workloads) = self.input.sources();
        Some(Earlier::of(question.baseline.as_ref()?, &cluster, &workloads, &self.options, &mut self.of_baseline))
    }

    fn analysis(&self) -> Result<&Analysis, JsError> {
        self.analysis.as_ref().ok_or_else(|| JsError::new("call update first"))
    }
}
