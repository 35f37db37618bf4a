//! Any `.animated` files give bounded parts with finite poses, or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| railod_fuzz::load_and_check(
    &["a.animated", "b.animated", "c.animated"],
    data
));
