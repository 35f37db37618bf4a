use glam::Vec3;
use proptest::prelude::*;
use railod_tiers::{DrawDistance, Fog, Preset, SceneryLod, SceneryTraits, SceneryView, Settings};

use crate::paths::time_steps;
use crate::seeded;

fn settings(preset: Preset) -> Settings {
    preset.settings().unwrap()
}

/// Balanced, with a focal length of 500 pixels.
fn step(object: &mut SceneryLod, radius: f32, distance: f32, dt: f32) -> f32 {
    let view = SceneryView::new(&settings(Preset::Balanced), 90f32.to_radians(), 1000, dt);
    object.update(&view, Vec3::Z * distance, radius)
}

#[test]
fn small_objects_are_hidden_at_first_sight_unless_near() {
    let first = |(radius, distance)| step(&mut SceneryLod::default(), radius, distance, 0.0);
    let cases = [(1.0, 499.0), (1.0, 501.0), (0.01, 299.0), (0.01, 310.0), (f32::INFINITY, 1e6)];
    assert_eq!(cases.map(first), [1.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn hiding_has_hysteresis_dwell_and_a_fade() {
    let mut object = SceneryLod::default();
    let path = [
        (400.0, 0.0),
        (510.0, 0.1),
        (400.0, 0.175),
        (400.0, 0.3),
        (460.0, 1.0),
        (440.0, 0.1),
        (440.0, 0.175),
        (490.0, 1.0),
    ];
    let coverage = path.map(|(distance, dt)| step(&mut object, 1.0, distance, dt));
    assert_eq!(coverage, [1.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.5, 1.0]);
}

#[test]
fn any_one_trait_exempts() {
    let plain = SceneryTraits::default();
    let traits = [
        plain,
        SceneryTraits { lit: true, ..plain },
        SceneryTraits { signal: true, ..plain },
        SceneryTraits { animated: true, ..plain },
    ];
    assert_eq!(traits.map(SceneryTraits::is_exempt), [false, true, true, true]);
}

#[test]
fn the_cap_pulls_fog_in_or_dissolves() {
    let capped = |route, fog| DrawDistance::new(Some(&settings(Preset::Performance)), route, fog);
    let fog = Some(Fog { start: 400.0, end: 2000.0 });
    assert_eq!(capped(2000.0, fog).fog, Some(Fog { start: 200.0, end: 1000.0 }));
    assert_eq!(capped(2000.0, fog).coverage(990.0), 1.0);
    assert_eq!([900.0, 950.0, 1000.0].map(|at| capped(2000.0, None).coverage(at)), [1.0, 0.5, 0.0]);
    assert_eq!(capped(800.0, fog), DrawDistance { far: 800.0, fog, dissolve_from: None });
    assert_eq!(DrawDistance::new(None, 5000.0, None).far, 5000.0);
}

#[test]
fn mip_bias_grows_from_full_detail_to_tier_1() {
    let bias =
        [0.0, 30.0, 37.5, 45.0, 900.0, f32::NAN].map(|at| settings(Preset::LowEnd).mip_bias_at(at));
    assert_eq!(bias, [0.0, 0.0, 0.5, 1.0, 1.0, 0.0]);
}

#[test]
fn only_low_end_halves_textures() {
    let halvings =
        [2048, 2049, 4096, 8192].map(|side| settings(Preset::LowEnd).texture_halvings(16, side));
    assert_eq!(halvings, [0, 1, 1, 2]);
    assert_eq!(settings(Preset::Performance).texture_halvings(16_384, 16_384), 0);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn near_objects_are_solid_and_every_fade_ends(
        radius in 0f32..2.0,
        path in prop::collection::vec((prop_oneof![9 => 250f32..900.0, 1 => prop::num::f32::ANY], time_steps()), 1..100),
        rest in 250f32..900.0,
    ) {
        let mut object = SceneryLod::default();
        for (distance, dt) in path {
            let coverage = step(&mut object, radius, distance, dt);
            prop_assert!((0.0..=1.0).contains(&coverage));
            prop_assert!(coverage == 1.0 || distance.abs() >= 300.0 || distance.is_nan());
        }
        let settled = (0..60).map(|_| step(&mut object, radius, rest, 1.0 / 60.0)).fold(0.0, |_, last| last);
        let pixels = radius * 500.0 / rest;
        prop_assert!((settled == 1.0 && (pixels > 0.99 || rest < 344.0)) || (settled == 0.0 && pixels < 1.12));
    }
}

#[test]
fn a_state_survives_being_kept_as_a_number() {
    let view = SceneryView::new(&Preset::LowEnd.settings().unwrap(), 0.8, 720, 0.05);
    let mut lod = SceneryLod::from_bits(0);
    assert_eq!(lod, SceneryLod::default());
    for step in 0..400 {
        lod.update(&view, [0.0, 0.0, 300.0 + 290.0 * (step as f32 / 20.0).sin()], 1.0);
        assert_eq!(SceneryLod::from_bits(lod.to_bits()), lod);
    }
    assert!((0.0..=1.0).contains(&SceneryLod::from_bits(u32::MAX).update(&view, [900.0; 3], 1.0)));
}
