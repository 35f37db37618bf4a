use railod_lodcfg::{Level, LodCfg, Object, Section, SectionName};

use crate::{clean, model};

const FILE: &str = r#"; every key
[Default]
Level = 250, Lod/Café.b3d ; a comment
Level = 600, @standin
KeepLights = false
KeepBogies = true

[Car9]
Same = Car0

[Car0]
Level = 500!, "Lod/far, or; near.csv"
Level = 1500 @none
EngineTiers = false
ScaleWithPreset = false

[Parts]
Interior = Body/Int/*, "Body/a, b/**"
Keep = Body/side led/*
"#;

fn marked(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").into_bytes()
}

#[test]
fn every_key_is_read() {
    let cfg = clean(marked(FILE));
    let levels = vec![model(250.0, "Lod/Café.b3d"), Level::new(600.0, false, Object::StandIn)];
    assert_eq!(
        cfg.for_car(1),
        &Section { levels, keep_lights: false, keep_bogies: true, ..Section::default() }
    );

    let far = Level { fixed: true, ..model(500.0, "Lod/far, or; near.csv") };
    let levels = vec![far, Level::new(1500.0, false, Object::None)];
    assert_eq!(
        cfg.for_car(0),
        &Section { levels, engine_tiers: false, scale_with_preset: false, ..Section::default() }
    );
    assert_eq!(cfg.name_for_car(9), Some(SectionName::Car(0)));

    let patterns: Vec<_> = cfg.parts.patterns().map(|(_, pattern)| pattern.text()).collect();
    assert_eq!(patterns, ["Body/side led/*", "Body/Int/*", "Body/a, b/**"]);
}

#[test]
fn other_ways_of_saving_read_the_same() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{FILE}").encode_utf16().flat_map(bytes).collect()
    };
    let retyped = FILE
        .replace("Level", "LEVEL")
        .replace("Car0", "car 0")
        .replace("false", "False")
        .replace("@none", "@NONE");
    let expected = clean(marked(FILE));
    for bytes in [
        FILE.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        marked(&FILE.replace('\n', "\r\n")),
        marked(&FILE.replace('\n', "\r")),
        marked(&FILE.replace('\n', ",,,\n\n \t")),
        marked(&FILE.replace(" = ", "\t=\u{a0}")),
        marked(&(FILE.replace(" = ", "=") + "\u{1a}")),
        marked(&retyped),
    ] {
        let cfg = clean(bytes);
        assert!((0..10).all(|car| cfg.for_car(car) == expected.for_car(car)));
        assert_eq!(cfg.parts, expected.parts);
    }
}

#[test]
fn a_level_may_be_punctuated_many_ways() {
    for (value, distance, fixed, path) in [
        ("250,a.b3d", 250.0, false, "a.b3d"),
        ("250 a b.b3d", 250.0, false, "a b.b3d"),
        ("2.5e2 ! , a.b3d", 250.0, true, "a.b3d"),
        ("\"250!, a.b3d\"", 250.0, true, "a.b3d"),
        ("250!a.b3d", 250.0, true, "a.b3d"),
        ("0\"@none\"", 0.0, false, "@none"),
        ("250, 323 far.csv", 250.0, false, "323 far.csv"),
        ("250,323.csv", 250.0, false, "323.csv"),
    ] {
        let cfg = clean(format!("[Default]\nLevel = {value}"));
        assert_eq!(cfg.for_car(0).levels, [Level { fixed, ..model(distance, path) }], "{value}");
    }
}

#[test]
fn repeats_continue_and_an_empty_section_still_replaces_the_default() {
    let cfg = clean(
        "[Default]\nLevel=1,a\nKeepBogies=true\n[Car1]\n[Parts]\nKeep=a\n[Default]\nLevel=2,b\nKeepBogies=false\n[Parts]\nKeep=b",
    );
    assert_eq!(
        cfg.for_car(0),
        &Section { levels: vec![model(1.0, "a"), model(2.0, "b")], ..Section::default() }
    );
    assert_eq!(cfg.for_car(1), &Section::default());
    assert_eq!(cfg.parts.keep.len(), 2);
}

#[test]
fn spans_point_into_the_decoded_text() {
    let read = LodCfg::read(&marked(FILE));
    let level = &read.value.for_car(0).levels[0];
    assert_eq!(&read.source.text[level.object_span.range()], "Lod/far, or; near.csv");
    assert_eq!((level.distance_span.line, read.source.column(level.distance_span)), (12, 9));
    assert_eq!(&read.source.text[read.value.parts.keep[0].span().range()], "Body/side led/*");
}

#[test]
fn sections_past_the_train_are_listed_unless_copied() {
    let cfg = clean("[Car0]\nSame = Car7\n[Car2]\n[Car7]");
    assert_eq!(
        cfg.sections_past(2).map(|(car, span)| (car, span.line)).collect::<Vec<_>>(),
        [(2, 3)]
    );
}

#[test]
fn the_encoding_hint_is_for_accents_in_unmarked_files() {
    let hint = |bytes: &[u8], path| LodCfg::read(bytes).source.encoding_hint(path).is_some();
    assert!(hint(FILE.as_bytes(), "CafÃ©.b3d"));
    assert!(!hint(FILE.as_bytes(), "Cafe.b3d") && !hint(&marked(FILE), "Café.b3d"));
}
