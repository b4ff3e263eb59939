//! Decoding, splitting and recovery, and all that follows them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| podcalc_fuzz::check(&podcalc_core::decode(bytes), &Default::default()));
