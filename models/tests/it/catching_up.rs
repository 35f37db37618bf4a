//! A part that missed frames ends where one that ran them all does.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use railod_models::{Elapsed, Inputs, Motion, Part, Pose, TrainState};

use crate::animated::part;

const KEYS: [&str; 18] = [
    "TranslateZFunction = leftDoors * 0.7",
    "TranslateZFunction = value + (leftDoors - value) * delta * 0.5",
    "TranslateZFunction = value + (leftDoors - value) * 0.01",
    "TranslateZFunction = if[leftDoors > 0.5, min[1, value + delta * 0.5], max[0, value - delta * 0.5]]",
    "TranslateZFunction = if[value < leftDoors, value + delta * 0.25, value]",
    "TranslateZFunction = if[leftDoors > 0.5, min[1, value + 0.001], max[0, value - 0.002]]",
    "TranslateZFunction = value + (leftDoors - value) * delta * 0.02",
    "TranslateZFunction = value * 0.9998 + speed * 0.000005",
    "TranslateZFunction = min[40, value + delta * speed / 50]",
    "TranslateZFunction = if[value > 0.9, 0, value + delta * 0.173]",
    "TranslateZFunction = value + (sin[time] - value) * delta * 2",
    "TranslateZFunction = if[mod[time + 0.003, 20] < 3.11, value + delta * 0.1, value]",
    "RotateXFunction = value + delta * speed / 0.43",
    "RotateXFunction = mod[value + delta * speed / 0.43, 6.2831853]",
    "RotateXFunction = value + delta * speed\nRefreshRate = 0.105",
    "RotateXFunction = leftDoors\nRotateXDamping = 4, 0.7",
    "RotateXFunction = min[1, value + delta * leftDoors * 0.2]\nRotateXDamping = 4, 1",
    "StateFunction = if[value == 0, 1, 0]",
];

/// Frames for which the doors and the speed stay as given.
type Spell = (u64, f64, f64);

/// Runs the formulas in every frame, or only in the last of each spell.
fn pose_after(part: &Part, spells: &[Spell], dt: f64, every_frame: bool) -> Pose {
    let (mut motion, mut train, mut frame) = (Motion::new(part, true, 1), TrainState::default(), 0);
    motion.update(part, &Inputs::new(&train), dt);
    for &(frames, doors, speed) in spells {
        train.set("leftDoors", doors).unwrap();
        train.set("speed", speed).unwrap();
        let at = |frame: u64| Inputs { time: frame as f64 * dt, ..Inputs::new(&train) };
        if every_frame {
            (1..=frames).for_each(|step| motion.update(part, &at(frame + step), dt));
        } else {
            motion.catch_up(
                part,
                &at(frame + frames),
                Elapsed { frames, seconds: frames as f64 * dt },
            );
        }
        frame += frames;
    }
    // A spring looks at its target only now and then, so two may swing out of step until they rest.
    if part.animation.as_ref().is_some_and(|animation| animation.damping[0].is_some()) {
        (0..(8.0 / dt) as u32).for_each(|_| motion.update(part, &Inputs::new(&train), dt));
    }
    motion.pose()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn catching_up_ends_where_every_frame_does(
        keys in select(&KEYS[..]),
        spells in prop::collection::vec((prop_oneof![1_u64..40, 40_u64..20_000], select(vec![0.0, 1.0]), 0.0..40.0), 1..4),
        rate in select(vec![30.0, 60.0, 144.0]),
    ) {
        let part = part(keys);
        let [always, late] = [true, false].map(|every| pose_after(&part, &spells, 1.0 / rate, every));
        prop_assert_eq!(late.state, always.state);
        prop_assert!(late.transform.abs_diff_eq(always.transform, 0.02), "{} is not {}", late.transform, always.transform);
    }
}

#[test]
fn one_long_frame_opens_a_door_and_no_more() {
    let mut train = TrainState::default();
    train.set("leftDoors", 1.0).unwrap();
    for keys in &KEYS[1..6] {
        for seconds in [30.0, 1e7, f64::MAX] {
            let part = part(keys);
            let mut motion = Motion::new(&part, true, 1);
            motion.update(&part, &Inputs::new(&train), seconds);
            let slid = motion.pose().transform.translation.z;
            assert!((slid - 1.0).abs() < 0.01, "{keys}: {slid} after {seconds} s");
        }
    }
}
