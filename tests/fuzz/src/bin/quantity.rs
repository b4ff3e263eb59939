//! An amount reads back from its canonical spelling.

#![no_main]

use podcalc_core::stages::quantity::parse_quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(parsed) = parse_quantity(text) else { return };
    let canonical = parsed.quantity.to_string();
    assert_eq!(parse_quantity(&canonical).map(|again| again.quantity), Ok(parsed.quantity), "{canonical}");
});
