//! The text of `kubectl describe` and `kubectl top`.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let opening =
        ["Name:         a\n", "NAME   CPU(cores)   MEMORY(bytes)\n", "POD  NAME  CPU(cores)  MEMORY(bytes)\n"];
    podcalc_fuzz::check(&[opening[text.len() % opening.len()], text].concat(), &Default::default());
});
