use proptest::prelude::*;
use railod_tiers::LevelKind::{Full, Model, StandIn, Tier1, Tier2};
use railod_tiers::{Content, CustomLevel, Ladder, LevelKind, MAX_LEVELS, Preset, Switches};

use crate::{model, seeded};

fn shape(ladder: &Ladder) -> Vec<(LevelKind, f32)> {
    ladder.rungs().iter().map(|rung| (rung.kind, rung.start)).collect()
}

fn custom(preset: Preset, levels: impl IntoIterator<Item = CustomLevel>) -> Ladder {
    Ladder::new(preset, 1.0, Switches::default(), levels)
}

#[test]
fn built_in_ladders_follow_the_table() {
    for (preset, [tier1, tier2, stand_in]) in [
        (Preset::Balanced, [120.0, 300.0, 700.0]),
        (Preset::Performance, [70.0, 160.0, 350.0]),
        (Preset::LowEnd, [45.0, 100.0, 200.0]),
    ] {
        let expected = [(Full, 0.0), (Tier1, tier1), (Tier2, tier2), (StandIn, stand_in)];
        assert_eq!(shape(&Ladder::built_in(preset)), expected);
    }
    assert_eq!(custom(Preset::Off, [model(100.0)]), Ladder::always_full());
}

#[test]
fn presets_read_their_own_names_in_any_case() {
    for preset in Preset::ALL {
        assert_eq!(preset.name().to_uppercase().parse(), Ok(preset));
    }
    assert!("fast".parse::<Preset>().is_err());
}

#[test]
fn tiers_run_up_to_the_first_level_and_the_last_runs_for_ever() {
    let ladder = custom(Preset::Balanced, [model(900.0), model(250.0)]);
    assert_eq!(shape(&ladder), [(Full, 0.0), (Tier1, 120.0), (Model, 250.0), (Model, 900.0)]);
    assert_eq!(ladder.rungs()[2].source, Some(1));
    assert_eq!([119.9, 120.0, 1e9].map(|distance| ladder.level_at(distance)), [0, 1, 3]);
}

#[test]
fn the_later_level_wins_a_tie_after_scaling() {
    let ladder =
        custom(Preset::Performance, [model(200.0), CustomLevel { fixed: true, ..model(120.0) }]);
    assert_eq!(shape(&ladder), [(Full, 0.0), (Tier1, 70.0), (Model, 120.0)]);
    assert_eq!(ladder.rungs()[2].source, Some(1));
}

#[test]
fn the_full_detail_distance_pushes_levels_out_and_the_farthest_of_them_counts() {
    let ladder = custom(Preset::Balanced, [CustomLevel { fixed: true, ..model(50.0) }, model(0.0)]);
    assert_eq!(shape(&ladder), [(Full, 0.0), (Model, 66.667)]);
    assert_eq!((ladder.rungs()[1].source, ladder.rungs()[1].pushed_from), (Some(0), Some(50.0)));
}

#[test]
fn switches_turn_off_tiers_and_scaling() {
    let switches =
        Switches { engine_tiers: false, scale_with_preset: false, ..Switches::default() };
    let ladder =
        |levels: &[CustomLevel]| Ladder::new(Preset::LowEnd, 1.0, switches, levels.to_vec());
    assert_eq!(shape(&ladder(&[model(500.0)])), [(Full, 0.0), (Model, 500.0)]);
    assert_eq!(shape(&ladder(&[model(f32::NAN), model(-1.0)])), [(Full, 0.0), (StandIn, 200.0)]);
}

#[test]
fn lights_and_bogies_follow_the_switches_on_custom_levels_only() {
    let switches = Switches { keep_lights: false, keep_bogies: true, ..Switches::default() };
    let last = |switches, content: Option<Content>| {
        let levels = content.map(|content| CustomLevel { content, ..model(400.0) });
        let rung = *Ladder::new(Preset::Balanced, 1.0, switches, levels).rungs().last().unwrap();
        (rung.lights, rung.bogies)
    };
    assert_eq!(last(switches, None), (true, false));
    assert_eq!(last(switches, Some(Content::StandIn)), (false, true));
    assert_eq!(last(Switches::default(), Some(Content::Model)), (true, false));
    assert_eq!(
        last(Switches { keep_lights: true, ..switches }, Some(Content::None)),
        (false, false)
    );
}

#[test]
fn the_test_scale_reaches_fixed_levels_and_full_detail() {
    let fixed = CustomLevel { fixed: true, ..model(500.0) };
    let ladder = Ladder::new(Preset::Balanced, 0.2, Switches::default(), [fixed]);
    assert_eq!(shape(&ladder), [(Full, 0.0), (Tier1, 24.0), (Tier2, 60.0), (Model, 100.0)]);
    assert_eq!(ladder.full_detail(), 12.0);
}

#[test]
fn overflow_drops_the_farthest_and_says_so() {
    let ladder = |count| custom(Preset::Balanced, (0..count).rev().map(|i| model(70.0 + i as f32)));
    assert!(!ladder(15).is_truncated());
    assert!(ladder(16).is_truncated());
    assert_eq!(shape(&ladder(10_000)), shape(&ladder(15)));
}

#[test]
fn two_levels_need_a_usable_switch() {
    assert_eq!(shape(&Ladder::two_level(30.0)), [(Full, 0.0), (Model, 30.0)]);
    assert_eq!(Ladder::two_level(f32::NAN), Ladder::always_full());
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_ladder_is_ordered(
        preset in prop::sample::select(&Preset::ALL[..]),
        scale in prop_oneof![0.01f32..10.0, prop::num::f32::ANY],
        distances in prop::collection::vec(prop_oneof![0f32..2000.0, prop::num::f32::ANY], 0..30),
    ) {
        let ladder = Ladder::new(preset, scale, Switches::default(), distances.into_iter().map(model));
        let rungs = ladder.rungs();
        prop_assert_eq!((rungs[0].kind, rungs[0].start), (Full, 0.0));
        prop_assert!(rungs.len() <= MAX_LEVELS);
        prop_assert!(rungs.is_sorted_by(|a, b| a.start < b.start && b.start.is_finite()));
        prop_assert!(rungs[1..].iter().all(|rung| rung.start >= ladder.full_detail()));
    }
}
