//! The short cut through simple YAML says what serde_yaml says.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    podcalc_core::readers_agree(text);
});
