//! Changing some cars' levels in a file that a person wrote.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use railod_lodcfg::{Level, LodCfg, Object, Override, Pattern, Revision, Section};

const NOT_SETTINGS: [&str; 4] = ["; Köln", "Levle = 1, x.csv", "[Parts]", "Keep = a/*"];
#[rustfmt::skip]
const SETTINGS: [&str; 16] = [
    "[Default]", "[Car0]", "[car 1] ; cab", "[Car2]", "[Car3", "Same = Car0", "Same = \"[Car1]\"", "Same = Default",
    "Same = Car2", "Level = 300, a.csv", "level=900!,@none ; gone", "Level = 500, @standin", "Level = far, b.csv",
    "KeepLights = no", "KeepBogies = 1", "",
];

/// The old settings, with a new model in place of the old ones.
fn rebaked(old: &Section) -> Section {
    let words = old.levels.iter().filter(|level| !matches!(level.object, Object::Model(_)));
    let model = Level::new(85.0, false, Object::Model("new.b3d".into()));
    Section { levels: [model].into_iter().chain(words.cloned()).collect(), ..old.clone() }
}

fn revised(text: &str, cars: &[usize]) -> String {
    let old = LodCfg::read(text.as_bytes());
    let mut revision = Revision::of(&old);
    cars.iter().for_each(|&car| revision.set_car(car, rebaked(old.value.for_car(car)), Vec::new()));
    let mut text = old.source.text.clone();
    revision.edits().unwrap().into_iter().rev().for_each(|(at, new)| text.replace_range(at, &new));
    format!("\u{feff}{text}")
}

#[test]
fn a_lamp_is_added_once_and_those_listed_stay() {
    let old = LodCfg::read(b"[Parts]\nLamp = tail.csv ; red");
    let mut revision = Revision::of(&old);
    let added = ["tail.csv", "head.csv", "head.csv"]
        .map(|path| revision.add_pattern(Override::Lamp, &Pattern::new(path).unwrap()));
    assert_eq!(added, [false, true, false]);
    let mut text = old.source.text.clone();
    revision.edits().unwrap().into_iter().rev().for_each(|(at, new)| text.replace_range(at, &new));
    assert!(text.starts_with(&old.source.text));
    assert_eq!(
        Vec::from_iter(crate::clean(text).parts.lamp.iter().map(Pattern::text)),
        ["tail.csv", "head.csv"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn only_the_chosen_cars_change_and_other_lines_stay(
        lines in prop::collection::vec(select([&SETTINGS[..], &NOT_SETTINGS].concat()), 0..24),
        ending in select(vec!["\n", "\r\n", "\r"]),
        cars in prop::sample::subsequence(vec![0, 1, 2, 3], 0..=4),
    ) {
        let old = format!("\u{feff}{}", lines.join(ending));
        let new = revised(&old, &cars);
        let [before, after] = [&old, &new].map(|text| LodCfg::read(text.as_bytes()).value);
        for car in 0..5 {
            let own = before.for_car(car);
            let wanted = if cars.contains(&car) { rebaked(own) } else { own.clone() };
            prop_assert_eq!(after.for_car(car), &wanted, "car {} of {}", car, new);
        }
        prop_assert_eq!(after.parts, before.parts);
        for line in NOT_SETTINGS {
            prop_assert_eq!(new.matches(line).count(), old.matches(line).count());
        }
    }
}
