use proptest::prelude::*;
use railod_lodcfg::SectionName::{Car, Default};
use railod_lodcfg::{Level, Object, Parts, Pattern, Section, WriteError, Writer};

use crate::{clean, model, seeded};

fn section(levels: Vec<Level>) -> Section {
    Section { levels, ..Section::default() }
}

#[test]
fn the_file_is_laid_out_for_people() {
    let levels = vec![model(250.0, "Lod/a, b.csv"), Level::new(600.5, true, Object::None)];
    let mut writer = Writer::new();
    writer.comment("Title\n[Car3]\n");
    writer
        .section(
            Default,
            &Section { keep_bogies: true, ..section(levels) },
            &["near", "far\n[Car3]"],
        )
        .unwrap();
    writer.same(Car(1), Default).unwrap();
    writer.parts(&Parts { small: vec![Pattern::new("a/*").unwrap()], ..Parts::default() }).unwrap();
    let expected = "\
; Title
; [Car3]

[Default]
Level = 250, \"Lod/a, b.csv\"  ; near
Level = 600.5!, @none        ; far [Car3]
KeepBogies = true

[Car1]
Same = Default

[Parts]
Small = a/*
";
    assert_eq!(String::from_utf8(writer.finish().unwrap()).unwrap(), expected);
}

#[test]
fn what_cannot_be_said_is_refused() {
    let mut writer = Writer::new();
    let mut write = |level| writer.section(Car(0), &section(vec![level]), &[]);
    for name in ["", " ", "a\"b", "a\nb"] {
        assert_eq!(write(model(1.0, name)), Err(WriteError::Name(name.into())));
    }
    assert_eq!(write(model(1.0, "a.s")), Err(WriteError::Shape("a.s".into())));
    assert_eq!(write(model(-1.0, "a")), Err(WriteError::Distance(-1.0)));
    assert_eq!(write(model(1.0, "a")), Ok(()));
    assert_eq!(write(model(1.0, "a")), Err(WriteError::Repeated(Car(0))));
    writer.same(Car(1), Car(1)).unwrap();
    assert_eq!(writer.finish(), Err(WriteError::NotCopyable(Car(1))));
}

const NAME: &str = "[ ,;@!=\\[\\]m0-9é車./\\\\]{0,6}[m5é@,][ ,;m]{0,2}";

fn sections() -> impl Strategy<Value = Section> {
    let object = prop_oneof![4 => NAME.prop_map(Object::Model), 1 => Just(Object::StandIn), 1 => Just(Object::None)];
    let level = (prop::num::f32::POSITIVE | prop::num::f32::NORMAL, any::<bool>(), object);
    let levels = prop::collection::vec(
        level.prop_map(|(at, fixed, object)| Level::new(at, fixed, object)),
        0..4,
    );
    (levels, any::<[bool; 4]>()).prop_map(
        |(levels, [keep_lights, keep_bogies, engine_tiers, scale_with_preset])| Section {
            levels,
            keep_lights,
            keep_bogies,
            engine_tiers,
            scale_with_preset,
        },
    )
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn what_is_written_reads_back_the_same(
        [default, own] in prop::array::uniform2(sections()),
        [lamp, keep, interior, small] in prop::array::uniform4(prop::collection::vec(NAME.prop_map(|name| Pattern::new(&name).unwrap()), 0..3)),
        comment in "[\\[\\]a=\"\r\n\0é]{0,12}",
    ) {
        let parts = Parts { lamp, keep, interior, small };
        let mut writer = Writer::new();
        writer.comment(&comment);
        writer.same(Car(2), Car(1))?;
        writer.section(Default, &default, &[&comment])?;
        writer.section(Car(1), &own, &[])?;
        writer.parts(&parts)?;

        let cfg = clean(writer.finish()?);
        prop_assert_eq!([0, 1, 2].map(|car| cfg.for_car(car)), [&default, &own, &own]);
        prop_assert_eq!(cfg.parts, parts);
    }
}
