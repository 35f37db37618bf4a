//! What holds along any camera path.

use proptest::prelude::*;
use railod_tiers::{CarLod, DWELL, HYSTERESIS, Ladder, Preset, Switches, View};

use crate::{model, seeded};

pub(crate) fn ladders() -> impl Strategy<Value = Ladder> {
    let preset = prop::sample::select(&Preset::ALL[..]);
    let distances = prop::collection::vec(0f32..1500.0, 0..5);
    prop_oneof![
        5 => (preset, distances, any::<bool>()).prop_map(|(preset, distances, engine_tiers)| {
            let switches = Switches { engine_tiers, ..Switches::default() };
            Ladder::new(preset, 1.0, switches, distances.into_iter().map(model))
        }),
        1 => (1f32..800.0).prop_map(Ladder::two_level),
    ]
}

pub(crate) fn time_steps() -> impl Strategy<Value = f32> {
    let odd = prop::sample::select(&[0.0, 0.5, 600.0, -1.0, f32::NAN, f32::INFINITY][..]);
    prop_oneof![9 => 0f32..0.2, 1 => odd]
}

/// Distance, whether the car is occupied, and the time step.
fn paths() -> impl Strategy<Value = Vec<(f32, bool, f32)>> {
    let distance = prop_oneof![5 => 0f32..1600.0, 4 => 0f32..200.0, 1 => prop::num::f32::ANY];
    prop::collection::vec((distance, prop::bool::weighted(0.03), time_steps()), 1..150)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn changes_keep_the_dwell_except_for_the_always_rules(ladder in ladders(), path in paths()) {
        let mut car = CarLod::new(&ladder, View::at(path[0].0));
        let (mut level, mut since_change) = (car.frame().level, f32::INFINITY);
        for (distance, occupied, dt) in path {
            let frame = car.update(&ladder, View::at(distance).occupied(occupied), dt);
            since_change += dt.max(0.0);
            let always = occupied || (distance < ladder.full_detail() && ladder.full_detail() > 0.0);
            prop_assert!(!always || (frame.level, frame.fade) == (0, 1.0));
            prop_assert_eq!(frame.changed_from, (frame.level != level).then_some(level));
            if frame.level != level {
                prop_assert!(always || since_change >= DWELL);
                (level, since_change) = (frame.level, 0.0);
            }
            prop_assert!(since_change < ladder.fade_time() + 1e-4 || frame.fading_from.is_none());
        }
    }

    #[test]
    fn every_frame_is_valid_and_shows_each_pixel_once(ladder in ladders(), path in paths()) {
        let mut car = CarLod::new(&ladder, View::at(path[0].0));
        for (distance, occupied, dt) in path {
            let frame = car.update(&ladder, View::at(distance).occupied(occupied), dt);
            prop_assert!((0.0..=1.0).contains(&frame.fade) && frame.elapsed.is_finite());
            prop_assert!(frame.draws().all(|(level, _)| level < ladder.rungs().len()));
            for threshold in [0.0, 0.3, frame.fade.min(0.99), 0.999] {
                prop_assert_eq!(frame.draws().filter(|(_, dither)| dither.covers(threshold)).count(), 1);
            }
        }
    }

    #[test]
    fn the_level_is_right_once_the_camera_rests(ladder in ladders(), path in paths(), rest in 0f32..1600.0) {
        let mut car = CarLod::new(&ladder, View::at(path[0].0));
        for (distance, occupied, dt) in path {
            car.update(&ladder, View::at(distance).occupied(occupied), dt);
        }
        for _ in 0..60 {
            car.update(&ladder, View::at(rest), 1.0 / 60.0);
        }
        let frame = car.frame();
        prop_assert_eq!((frame.fading_from, frame.fade), (None, 1.0));
        prop_assert!((ladder.level_at(rest)..=ladder.level_at(rest / HYSTERESIS)).contains(&frame.level));
    }

    #[test]
    fn wobbling_about_a_boundary_changes_the_level_at_most_once(
        preset in prop::sample::select(&Preset::ALL[1..]),
        boundary in 1usize..4,
        // In whole millionths: proptest can fail an assertion of its own on so narrow a range of floats.
        wobbles in prop::collection::vec((960_000..1_040_000, time_steps()), 1..200),
    ) {
        let ladder = Ladder::built_in(preset);
        let view = |wobble: i32| View::at(ladder.rungs()[boundary].start * wobble as f32 / 1e6);
        let mut car = CarLod::new(&ladder, view(wobbles[0].0));
        let changes = wobbles.iter().filter_map(|&(wobble, dt)| car.update(&ladder, view(wobble), dt).changed_from);
        prop_assert!(changes.count() <= 1);
    }

    #[test]
    fn animations_lose_no_time(ladder in ladders(), path in prop::collection::vec((0f32..1600.0, 0f32..0.3), 1..150)) {
        let mut car = CarLod::new(&ladder, View::at(path[0].0));
        let mut behind = 0.0;
        for (distance, dt) in path.into_iter().chain([(0.0, 1.0)]) {
            behind += dt;
            behind -= car.update(&ladder, View::at(distance), dt).elapsed;
        }
        prop_assert!(behind.abs() < 1e-4, "{behind}");
    }
}
