//! A car that has been far away ends where one that was always in full does.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_tiers::Preset;
use railod_world::World;

use crate::fixtures::*;

/// Doors that run at a speed, by a step a frame, and by easing; then a timer, and a wheel.
const FORMULAS: [&str; 6] = [
    "if[leftDoorsTarget & value < 1, value + 0.4 * delta, value]",
    "if[leftDoorsTarget, min[1, value + 0.02], max[0, value - 0.02]]",
    "value + 3 * delta * (leftDoorsTarget - value)",
    "if[leftDoorsTarget, min[1, value + delta / 8], max[0, value - delta / 5]]",
    "if[leftDoorsTarget, value + 0.1 * delta, 0]",
    "value + 0.01 * speed * delta",
];

/// A stretch of time in which nothing is changed.
#[derive(Clone, Copy, Debug)]
struct Leg {
    distance: f64,
    frames: u32,
    doors_open: bool,
    speed: f64,
}

/// Where each formula has put its part, after the legs and then two seconds close by.
fn outcome(preset: Preset, part: &str, dt: f32, legs: &[Leg]) -> Vec<f32> {
    let objects = FORMULAS.iter().enumerate().map(|(index, formula)| {
        format!("[Object]\nStates = {part}\nPosition = 0, 0.00{index}, 0\nTranslateZFunction = {formula}\n")
    });
    let car = "[Include]\nbody.csv\n".to_owned() + &objects.collect::<String>();
    let (mut world, train) = one_car(files().with("train/car.animated", car), preset);
    let run = |world: &mut World, distance, frames| {
        // Real frames are uneven.
        (0..frames).for_each(|frame: u32| {
            world.frame(&head_on(distance), dt * (0.9 + 0.1 * (frame % 3) as f32));
        })
    };
    run(&mut world, legs[0].distance, 1);
    for leg in legs {
        world.set(train, "leftDoorsTarget", leg.doors_open.into()).unwrap();
        world.set(train, "speed", leg.speed).unwrap();
        run(&mut world, leg.distance, leg.frames);
    }
    run(&mut world, 20.0, (2.0 / dt) as u32);
    let mut poses = world.list().poses.clone();
    poses.sort_by(|a, b| a.rows[1].w.total_cmp(&b.rows[1].w));
    poses.iter().map(|pose| pose.rows[2].w).collect()
}

#[test]
fn doors_that_open_out_of_sight_are_open_and_no_more() {
    let away = Leg { distance: 800.0, frames: 30 * 60, doors_open: true, speed: 0.0 };
    let doors = outcome(Preset::Balanced, "door.csv", FRAME, &[away]);
    assert!(doors[..4].iter().all(|open| (open - 1.0).abs() < 0.01), "{doors:?}");
}

fn leg() -> impl Strategy<Value = Leg> {
    let frames = prop_oneof![4 => 1..20_u32, 4 => 20..600_u32, 1 => 600..8000_u32];
    (20.0..1200.0, frames, any::<bool>(), prop_oneof![Just(0.0), 0.0..40.0]).prop_map(
        |(distance, frames, doors_open, speed)| Leg { distance, frames, doors_open, speed },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_time_at_any_level_ends_as_full_detail_does(
        preset in prop::sample::select(&[Preset::Balanced, Preset::Performance, Preset::LowEnd][..]),
        // Body, small part and lamp: each is left out from another level.
        part in prop::sample::select(&["door.csv", "handle.csv", "lamp.csv"][..]),
        dt in 0.007..0.04_f32,
        legs in prop::collection::vec(leg(), 1..8),
    ) {
        let (got, full) = (outcome(preset, part, dt, &legs), outcome(Preset::Off, part, dt, &legs));
        prop_assert_eq!((got.len(), full.len()), (FORMULAS.len(), FORMULAS.len()));
        for (formula, (got, full)) in FORMULAS.iter().zip(got.iter().zip(full)) {
            prop_assert!((got - full).abs() < 0.02, "{formula}: {got}, not {full}");
        }
    }
}
