//! Any CSV file gives a sound mesh or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| railod_fuzz::load_and_check(&["a.csv"], data));
