//! Any `options.cfg` gives a preset that `railod-tiers` knows, and located messages.
#![no_main]

use railod_lodcfg::Options;
use railod_tiers::Preset;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let read = Options::read(data);
    assert!(read.value.level_of_detail.parse::<Preset>().is_ok());
    for diagnostic in &read.diagnostics {
        assert!(read.source.text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        assert!(!diagnostic.message.contains(char::is_control), "{diagnostic:?}");
    }
});
