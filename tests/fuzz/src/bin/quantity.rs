//! An amount reads back from its canonical spelling.

#![no_main]

use podcalc_core::parse_quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(parsed) = parse_quantity(text) {
        let spelled = parsed.quantity.to_string();
        assert_eq!(parse_quantity(&spelled).ok().map(|again| again.quantity), Some(parsed.quantity), "{spelled}");
    }
});
