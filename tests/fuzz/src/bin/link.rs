//! The JSON inside a link: its text is analysed with its options, and then cleaned for a new link.

#![no_main]

use podcalc_core::Options;
use serde::Deserialize;

/// The fields of a link that reach the engine. `docs/formats.md` gives the format.
#[derive(Deserialize)]
struct Link {
    text: String,
    #[serde(default)]
    options: Options,
}

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(link) = serde_json::from_str::<Link>(json) else { return };
    podcalc_fuzz::check(&link.text, &link.options);
    let shared = podcalc_view::share::prepare(&link.text, &link.options, false);
    podcalc_fuzz::check(&shared.text, &shared.options);
});
