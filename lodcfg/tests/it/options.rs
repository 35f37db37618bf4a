use railod_lodcfg::Options;

#[test]
fn the_preset_comes_from_the_quality_section() {
    for (text, preset, warnings) in [
        ("", "off", 0),
        ("[quality]\nviewingDistance = 600\n[recentlyUsedTrains]\nC:\\trains\\a", "off", 0),
        ("\u{feff}[Quality]\r\nLEVELOFDETAIL=Performance ; fast\r\n", "performance", 0),
        ("[quality]\nlevelOfDetail = off\nlevelOfDetail = Low-end", "lowend", 0),
        ("[display]\nlevelOfDetail = balanced", "off", 1),
        ("[quality]\nlevelOfDetails = balanced", "off", 1),
        ("[quality]\nlevelOfDetail = balenced", "off", 1),
    ] {
        let read = Options::read(text.as_bytes());
        assert_eq!(
            (read.value.level_of_detail, read.diagnostics.len()),
            (preset, warnings),
            "{text}"
        );
    }
}
