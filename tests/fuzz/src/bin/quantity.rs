//! An amount reads back from its canonical spelling.

#![no_main]

use podcalc_core::stages::quantity::parse;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(parsed) = parse(text) {
        let spelled = parsed.quantity.to_string();
        assert_eq!(parse(&spelled).ok().map(|again| again.quantity), Some(parsed.quantity), "{spelled}");
    }
});
