//! The text of `kubectl describe` and `kubectl top`.

#![no_main]

/// A fuzzer would take long to find one of these by itself.
const OPENING_LINES: [&str; 3] =
    ["Name:         a\n", "NAME   CPU(cores)   MEMORY(bytes)\n", "POD  NAME  CPU(cores)  MEMORY(bytes)\n"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let opening = OPENING_LINES[text.len() % OPENING_LINES.len()];
    podcalc_fuzz::check(&format!("{opening}{text}"), &Default::default());
});
