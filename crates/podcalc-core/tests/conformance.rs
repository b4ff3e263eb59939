//! What real Kubernetes answered, replayed through the engine. `tests/conformance/README.md` gives the format.

#[path = "../../../tests/conformance/matcher.rs"]
mod matcher;

use std::path::Path;
use std::{env, fs};

use serde_json::Value;

fn run(suite: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/conformance/{suite}.jsonl"));
    let mut cases = matcher::read_cases(&fs::read_to_string(path).unwrap());
    if let Ok(wanted) = env::var("PODCALC_CASE") {
        cases.retain(|case| case["name"].as_str().unwrap().contains(&wanted));
        assert!(!cases.is_empty(), "the suite {suite} has no case with {wanted:?} in its name");
    }
    matcher::check_cases(&cases, analyze);
}

fn analyze(input: &str, options: &Value) -> Value {
    let options = serde_json::from_value(options.clone()).unwrap();
    serde_json::to_value(podcalc_core::analyze(input, &options)).unwrap()
}

macro_rules! suites {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name));
        }
    )*};
}

include!("../../../tests/conformance/suites.rs");
