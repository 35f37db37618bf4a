use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use railod_models::{Inputs, Motion, Part, Pose, TrainState};

use crate::support::*;

pub(crate) fn part(keys: &str) -> Part {
    let loaded = load(&[
        ("a.animated", format!("[Object]\nStates = q.csv, q.csv, null\n{keys}").as_str()),
        ("q.csv", QUAD),
    ]);
    assert_eq!(loaded.diagnostics, []);
    loaded.model.parts[0].clone()
}

fn settled(part: &Part, inputs: &Inputs) -> Pose {
    let mut motion = Motion::new(part, false, 1);
    motion.settle(part, inputs);
    motion.pose()
}

#[test]
fn includes_flatten_with_their_offsets_and_go_on_past_a_missing_file() {
    let outer = "[Include]\nPosition = 1,0,0\ngone.csv\nSub\\inner.animated\nq.csv\n";
    let inner = "[Object]\nStates = ../q.csv, gone.csv\nPosition = 0,2,0\n";
    let loaded = load(&[("a.animated", outer), ("sub/inner.animated", inner), ("q.csv", QUAD)]);
    let [first, second] = &loaded.model.parts[..] else { panic!("two parts") };
    assert_eq!((first.position, second.position), (Vec3::new(1.0, 2.0, 0.0), Vec3::X));
    assert_eq!(first.included_by, ["a.animated", "sub/inner.animated"].map(PathBuf::from));
    assert!(first.states[1].is_none() && second.animation.is_none());
    assert!(Arc::ptr_eq(&loaded.mesh(), &second.states[0].as_ref().unwrap().mesh));
    assert_says(&loaded.diagnostics, &[(3, "`gone.csv` is not found"), (2, "draws nothing")]);
}

#[test]
fn every_way_of_saving_agrees() {
    let text =
        "[Object]\nStates = q.csv\nPosition = 1, 2, 3\nTranslateXFunction = if[speed > 1, 2, 3]\n";
    for bytes in loose_savings(text) {
        let loaded = load(&[("a.animated", &bytes[..]), ("q.csv", QUAD.as_bytes())]);
        assert_eq!((loaded.diagnostics, loaded.model.parts[0].states.len()), (vec![], 1));
        let pose = settled(&loaded.model.parts[0], &Inputs::new(&TrainState::default()));
        assert_near(pose.transform.translation, [4.0, 2.0, 3.0]);
    }
}

#[test]
fn faulty_keys_are_located() {
    let text = "[Object]\nStates = q.csv\nPosition = 1\nPosition = 5,5,5\nRotateXFuncton = 1\nStateFunction = sped\nRotateXDamping = 1\nStateScript = a.cs\n[Objetc]";
    let loaded = load(&[("a.animated", text), ("q.csv", QUAD)]);
    assert_eq!(loaded.model.parts[0].position, Vec3::X);
    let expected = [
        (3, "3 numbers"),
        (4, "first one counts"),
        (5, "`RotateXFunction`?"),
        (6, "`speed`?"),
        (7, "damping"),
        (8, "never run"),
        (9, "`Object`?"),
    ];
    assert_says(&loaded.diagnostics, &expected);
}

#[test]
fn a_pose_scales_then_rotates_then_moves() {
    let part = part(
        "Position = 0,1,0\nScaleXFunction = 2\nRotateYFunction = pi/2\nRotateZFunction = pi\nTranslateZFunction = 3\nTranslateZDirection = 2,0,0",
    );
    let pose = settled(&part, &Inputs::new(&TrainState::default()));
    assert_near(pose.transform.transform_point3(Vec3::X), [6.0, 1.0, -2.0]);
    assert!(part.animation.unwrap().is_constant());
}

#[test]
fn a_reversed_car_keeps_the_trains_rotation_axes() {
    let train = TrainState::default();
    let pose =
        settled(&part("RotateXFunction = pi/2"), &Inputs { reversed: true, ..Inputs::new(&train) });
    let half_turn = Quat::from_rotation_y(2.0 * FRAC_PI_2);
    assert_near(half_turn * pose.transform.transform_point3(Vec3::Y), Vec3::Z);
}

#[test]
fn states_round_to_even_and_hide_out_of_range() {
    let train = TrainState::default();
    let state =
        |formula| settled(&part(&format!("StateFunction = {formula}")), &Inputs::new(&train)).state;
    assert_eq!(["0.5", "1.5", "3", "-1"].map(state), [Some(0), Some(2), None, None]);
    assert_eq!(
        [true, false].map(|on_train| Motion::new(&part(""), on_train, 0).pose().state),
        [Some(2), Some(0)]
    );
}

#[test]
fn a_shifted_texture_repeats() {
    let part = part("TextureShiftYFunction = -0.25");
    assert_eq!(settled(&part, &Inputs::new(&TrainState::default())).uv_shift, Vec2::new(0.0, 0.75));
    assert_eq!(part.states[0].as_ref().unwrap().mesh.surfaces[0].material.repeat, [false, true]);
}

#[test]
fn refresh_rate_saves_up_time_and_hidden_parts_stand_still() {
    let part =
        part("StateFunction = -headlights\nTranslateXFunction = value + delta\nRefreshRate = 1");
    let (mut motion, mut train) = (Motion::new(&part, true, 0), TrainState::default());
    let mut step = |train: &TrainState, sixteenths| {
        (0..sixteenths).for_each(|_| motion.update(&part, &Inputs::new(train), 1.0 / 16.0));
        motion.pose().transform.translation.x
    };
    assert_eq!([1, 12, 4].map(|frames| step(&train, frames)), [0.0625, 0.0625, 1.0625]);
    train.set("headlights", 1.0).unwrap();
    step(&train, 80);
    assert_eq!(step(&TrainState::default(), 16), 2.0625);
}

#[test]
fn settling_finishes_a_slow_door() {
    let mut train = TrainState::default();
    train.set("leftDoors", 1.0).unwrap();
    let part = part("TranslateZFunction = if[leftDoorsTarget, min[value + 0.1 * delta, 0.7], 0]");
    assert_eq!(settled(&part, &Inputs::new(&train)).transform.translation.z, 0.7);
}

#[test]
fn damping_follows_a_spring() {
    let train = TrainState::default();
    let angles = |ratio: f64| {
        let part = part(&format!("RotateZFunction = 1\nRotateZDamping = 4, {ratio}"));
        let mut motion = Motion::new(&part, false, 0);
        [(); 10_000].map(|()| {
            motion.update(&part, &Inputs::new(&train), 0.001);
            let x = motion.pose().transform.transform_vector3(Vec3::X);
            x.y.atan2(x.x)
        })
    };
    // The spring first looks at its target after 1/4 s. A critical one then has (1 + wt) exp(-wt) to go.
    let half_way = angles(1.0)[750];
    assert!((half_way - (1.0 - 3.0 * (-2.0f32).exp())).abs() < 0.003, "{half_way}");
    for (ratio, overshoots) in [(0.3, true), (1.0, false), (2.0, false)] {
        let angles = angles(ratio);
        assert_eq!(angles.iter().any(|&angle| angle > 1.01), overshoots, "{ratio}");
        assert!(angles[200] == 0.0 && (angles[9999] - 1.0).abs() < 1e-3, "{ratio}");
    }
}

#[test]
fn random_numbers_follow_the_seed() {
    let part = part("TranslateXFunction = random[2, 3]\nTranslateYFunction = random[0, 1, 1]");
    let train = TrainState::default();
    let run = |seed| {
        let mut motion = Motion::new(&part, false, seed);
        [(); 2].map(|()| {
            motion.update(&part, &Inputs::new(&train), 0.1);
            motion.pose().transform.translation
        })
    };
    let [first, second] = run(1);
    assert!((2.0..3.0).contains(&first.x) && first.x != second.x && first.y == second.y);
    assert!(run(1) == [first, second] && run(2)[0].y != first.y);
}
