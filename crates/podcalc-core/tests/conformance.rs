//! What real Kubernetes answered, replayed through the engine. `tests/conformance/README.md` gives the format.

#[path = "../../../tests/conformance/matcher.rs"]
mod matcher;

use std::path::Path;

fn run(suite: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/conformance/{suite}.jsonl"));
    let cases = std::fs::read_to_string(path).unwrap();
    matcher::check_suite(&cases, |input, options| {
        serde_json::to_value(podcalc_core::analyze(input, &serde_json::from_value(options.clone()).unwrap())).unwrap()
    });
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
