//! A pattern on the first line, and a path on the rest. Case and the kind of slash never matter,
//! and a literal pattern matches its own path.
#![no_main]

use railod_lodcfg::Pattern;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let (pattern, path) = text.split_once('\n').unwrap_or((&text, ""));
    if let Ok(pattern) = Pattern::new(pattern) {
        let respelt = path.to_ascii_uppercase().replace('/', "\\");
        assert_eq!(pattern.matches(path), pattern.matches(&respelt));
    }
    // With a slash at its end, a pattern means what is in that folder.
    if let Ok(literal) = Pattern::literal(path.trim_end_matches(['/', '\\'])) {
        assert!(literal.matches(path));
    }
});
