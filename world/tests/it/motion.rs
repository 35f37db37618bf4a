//! Animation by level, and lights that follow their car.

use glam::{DVec3, Vec3};
use railod_models::MemoryFiles;
use railod_tiers::Preset;
use railod_world::World;

use crate::fixtures::*;

/// The fixture's door slides a metre a second, so its position is its clock.
fn door(world: &World) -> Option<f32> {
    world.list().poses.iter().map(|pose| pose.rows[2].w).find(|&z| z > 0.0)
}

fn ticks_in_two_seconds(files: MemoryFiles, distance: f64) -> usize {
    let (mut world, _) = one_car(files, Preset::Balanced);
    world.frame(&head_on(distance), 0.0);
    let mut last = door(&world);
    let ticked = |_: &usize| {
        world.frame(&head_on(distance), FRAME);
        std::mem::replace(&mut last, door(&world)) != last
    };
    (0..120).filter(ticked).count()
}

#[test]
fn animations_slow_down_by_tier() {
    assert_eq!(ticks_in_two_seconds(files(), 100.0), 120);
    assert!((29..=31).contains(&ticks_in_two_seconds(files(), 200.0)));
    assert!((3..=5).contains(&ticks_in_two_seconds(files(), 400.0)));
}

#[test]
fn an_animated_level_model_takes_the_rate_of_its_distance() {
    let files = || {
        let far = "[Object]\nStates = body.csv\nTranslateZFunction = value + delta\n";
        files()
            .with("train/lod.cfg", "[Default]\nLevel = 150, far.animated")
            .with("train/far.animated", far)
    };
    assert!((29..=31).contains(&ticks_in_two_seconds(files(), 200.0)));
    assert_eq!(ticks_in_two_seconds(files(), 800.0), 0);
}

#[test]
fn a_stopped_car_catches_up_on_its_return() {
    let (mut world, _) = one_car(files(), Preset::Balanced);
    world.frame(&head_on(50.0), 0.0);
    let before = door(&world).unwrap();
    (0..10).for_each(|_| _ = world.frame(&head_on(900.0), 1.0));
    world.frame(&head_on(50.0), 1.0);
    assert!((door(&world).unwrap() - before - 11.0).abs() < 1e-3);
}

#[test]
fn a_stopped_cars_lamps_follow_the_reverser() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    assert_eq!(world.frame(&head_on(900.0), 0.0).sprites.len(), 1);
    world.set(train, "reversernotch", -1.0).unwrap();
    assert_eq!(world.frame(&head_on(900.0), FRAME).sprites.len(), 0);
    assert_eq!(models(world.list()), ["stand-in"]);
}

#[test]
fn a_distant_lamp_shows_only_from_the_side_that_it_faces() {
    for preset in [Preset::Off, Preset::Balanced] {
        let (mut world, train) = one_car(files(), preset);
        assert_eq!(world.frame(&head_on(900.0), 0.0).sprites.len(), 1);
        world.turn(train, 0).unwrap();
        assert_eq!(world.frame(&head_on(900.0), FRAME).sprites.len(), 0);
    }
}

fn lit_train() -> MemoryFiles {
    let lights = "[[light]]\ncar = 0\ntype = 'spot'\nposition = [0, 1.5, 9.5]\npitch = 90\nradius = 50\nlumens = 3000\n\
        when = 'reverserNotch > 0'\n[[light]]\ncar = 0\ntype = 'point'\nposition = [0, 3, 0]\nradius = 6\nlumens = 900\n";
    files().with("train/lights.toml", lights)
}

#[test]
fn saloon_lights_go_with_the_interior_and_outside_ones_with_the_lamps() {
    let radii = |files, distance| -> Vec<f32> {
        let (mut world, _) = one_car(files, Preset::Balanced);
        let mut radii: Vec<_> =
            world.frame(&head_on(distance), 0.0).lighting.lights.iter().map(|l| l.radius).collect();
        radii.sort_by(f32::total_cmp);
        radii
    };
    assert_eq!(radii(lit_train(), 100.0), [6.0, 50.0]);
    assert_eq!(radii(lit_train(), 200.0), [50.0]);
    assert_eq!(radii(lit_train(), 900.0), [50.0]);
    for cfg in
        ["[Default]\nLevel = 300, @none", "[Default]\nLevel = 300, @standin\nKeepLights = false"]
    {
        assert_eq!(radii(lit_train().with("train/lod.cfg", cfg), 400.0), [0.0; 0]);
    }
}

#[test]
fn a_cars_lights_turn_with_it_and_switch_by_formula() {
    let (mut world, train) = one_car(lit_train(), Preset::Balanced);
    world.turn(train, 0).unwrap();
    let (light, on, _) = world.lights(DVec3::ZERO).next().unwrap();
    assert!(on && light.position.abs_diff_eq(Vec3::new(0.0, 1.5, -19.5), 1e-4));
    assert!(light.direction().abs_diff_eq(Vec3::NEG_Z, 1e-5));
    world.set(train, "reverserNotch", 0.0).unwrap();
    assert_eq!(world.frame(&head_on(200.0), 0.0).lighting.lights.len(), 0);
    world.remove_train(train).unwrap();
    assert_eq!(world.lights(DVec3::ZERO).count(), 0);
}
