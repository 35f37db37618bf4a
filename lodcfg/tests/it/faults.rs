use proptest::prelude::*;
use railod_lodcfg::{
    LodCfg, MAX_DIAGNOSTICS, MAX_FILE_BYTES, MAX_PATTERNS, Object, Section, Severity,
};

use crate::{model, seeded};

/// The settings, and the underlined text, message and suggestion of the only diagnostic.
fn one_fault(text: &str) -> (LodCfg, String, String, Option<&'static str>) {
    let read = LodCfg::read(text.as_bytes());
    let [fault] = &read.diagnostics[..] else { panic!("{text}: {:?}", read.diagnostics) };
    (
        read.value,
        read.source.text[fault.span.range()].into(),
        fault.message.clone(),
        fault.suggestion,
    )
}

#[test]
fn a_bad_line_is_ignored_and_underlined() {
    for (line, underlined, cause, suggestion) in [
        ("Level = far, a.b3d", "far", "not a number", None),
        ("Level = inf, a.b3d", "inf", "not a number", None),
        ("Level = 250m, a.b3d", "250m", "not a number", None),
        ("Level = 250 m, a.b3d", "250 m", "not a number", None),
        ("Level = 1,500, @none", "1,500", "not a number", None),
        ("Level = 1 500, @none", "1 500", "not a number", None),
        ("Level = 250,5 a.b3d", "250,5", "not a number", None),
        ("Level =\u{a0}5, a.b3d", "Â", "read as Windows-1252", None),
        ("Level = -5, a.b3d", "-5", "negative", None),
        ("Level = 250,", "250", "names no model", None),
        ("Levle = 250, a.b3d", "Levle", "unknown key", Some("Level")),
        ("KeepLights = flase", "flase", "not true or false", Some("false")),
        ("Keep = a", "Keep", "belongs in [Parts]", None),
        ("Level 250, a.b3d", "Level 250, a.b3d", "expected", None),
        ("[Defualt]\nLevel = 250, a.b3d", "Defualt", "unknown section", Some("Default")),
        ("[Car-1]", "Car-1", "unknown section", None),
        ("[Parts]\nLevel = 1, a", "Level", "belongs in [Default]", None),
    ] {
        let (cfg, text, message, meant) = one_fault(&format!("[Default]\n{line}"));
        assert_eq!(
            (cfg.for_car(0), text.as_str(), meant),
            (&Section::default(), underlined, suggestion)
        );
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert!(one_fault("Level = 1, a").2.contains("no section"));
}

#[test]
fn a_doubtful_object_is_kept_or_becomes_the_stand_in() {
    for (object, expected) in [
        ("car.S", Object::StandIn),
        ("@nnoe", Object::StandIn),
        ("a, b.csv", Object::Model("a, b.csv".into())),
        ("\"a.csv ; comment", Object::Model("a.csv".into())),
        ("\"a.csv\" extra", Object::Model("a.csv".into())),
    ] {
        assert_eq!(
            one_fault(&format!("[Default]\nLevel = 9, {object}")).0.for_car(0).levels[0].object,
            expected
        );
    }
}

#[test]
fn a_broken_same_falls_back() {
    let file = |car1| {
        format!("[Default]\nLevel=1,d\n[Car2]\nSame=Car3\n[Car3]\nLevel=3,c\n[Car1]\n{car1}")
    };
    for same in ["Same = Car8", "Same = Car1", "Same = Car2", "Same = Parts", "Same ="] {
        assert_eq!(one_fault(&file(same)).0.for_car(1).levels, [model(1.0, "d")]);
    }
    assert_eq!(
        one_fault(&file("Same = Car8\nLevel=5,own")).0.for_car(1).levels,
        [model(5.0, "own")]
    );
    assert_eq!(
        one_fault(&file("Level=5,own\nSame = [Car3]")).0.for_car(1).levels,
        [model(3.0, "c")]
    );
}

#[test]
fn a_replaced_level_gets_a_note() {
    let notes = LodCfg::read(b"[Default]\r\n  Level=5,a\r\nLevel=5.0,b").diagnostics;
    assert_eq!(notes[0].severity, Severity::Note);
    assert_eq!(notes[0].to_string(), "2:9: line 3 has the same distance, and replaces this level");
}

#[test]
fn limits_are_named() {
    assert!(one_fault(&" ".repeat(MAX_FILE_BYTES + 1)).2.contains("limit of 1048576 bytes"));
    assert!(one_fault("[\0D\0").2.contains("UTF-16"));
    assert!(
        one_fault(&format!("[Parts]\nKeep = {}", "**a".repeat(9000))).2.contains("limit of 127")
    );
    let (cfg, _, message, _) = one_fault(&format!("[Parts]\nKeep = {}", "a,".repeat(100_000)));
    assert!(cfg.parts.keep.len() == MAX_PATTERNS && message.contains("limit of 4096"));
    assert_eq!(
        LodCfg::read("x\n".repeat(100_000).as_bytes()).diagnostics.len(),
        MAX_DIAGNOSTICS + 1
    );
}

fn files() -> impl Strategy<Value = Vec<u8>> {
    let words = [
        "[Default]\n",
        "[Car1]\n",
        "[Parts]\n",
        "\nLevel=",
        "\nSame=",
        "\nKeep=",
        "Car1",
        "25",
        "[",
        "]",
        "!",
        ",",
        "\"",
        ";",
        "@",
        "*",
        " ",
        "é",
        "\r",
        "\u{1b}",
        "m",
    ];
    let text = prop::collection::vec(prop::sample::select(words.to_vec()), 0..60);
    prop_oneof![
        4 => text.prop_map(|words| format!("\u{feff}{}", words.concat()).into_bytes()),
        1 => prop::collection::vec(1..=255u8, 0..200),
    ]
}

proptest! {
    #![proptest_config(seeded(2048))]

    #[test]
    fn any_file_gives_sound_levels_and_located_messages(bytes in files()) {
        let read = LodCfg::read(&bytes);
        for fault in &read.diagnostics {
            let before = read.source.text[..fault.span.end].replace("\r\n", "\n");
            prop_assert_eq!(before.split(['\r', '\n']).count(), fault.span.line);
            prop_assert!(!fault.message.contains(char::is_control));
        }
        for level in read.value.sections().flat_map(|(_, section)| &section.levels) {
            prop_assert_eq!(read.source.text[level.distance_span.range()].parse(), Ok(level.distance));
            prop_assert!((0.0..f32::INFINITY).contains(&level.distance));
        }
    }
}
