//! Any `lod.cfg` gives sound levels and located messages, and reads back the same once written.
#![no_main]

use railod_lodcfg::{LodCfg, MAX_DIAGNOSTICS, Writer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let read = LodCfg::read(data);
    assert!(read.diagnostics.len() <= MAX_DIAGNOSTICS + 1);
    for diagnostic in &read.diagnostics {
        assert!(read.source.text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        assert!(!diagnostic.message.contains(char::is_control), "{diagnostic:?}");
    }
    let mut levels = read.value.sections().flat_map(|(_, section)| &section.levels);
    assert!(levels.all(|level| (0.0..f32::INFINITY).contains(&level.distance)));

    // The writer may refuse what it cannot say, but must not say anything else.
    let mut writer = Writer::new();
    let sections =
        read.value.sections().try_for_each(|(name, section)| writer.section(name, section, &[]));
    let written =
        sections.and_then(|()| writer.parts(&read.value.parts)).and_then(|()| writer.finish());
    if let Ok(bytes) = written {
        let again = LodCfg::read(&bytes).value;
        assert_eq!(Vec::from_iter(again.sections()), Vec::from_iter(read.value.sections()));
        assert_eq!(again.parts, read.value.parts);
    }
});
