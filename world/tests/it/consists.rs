//! Making up trains and placing them.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use railod_tiers::Preset;
use railod_world::{Placement, TrainId, TrainOptions, World, WorldError};

use crate::fixtures::*;

fn origins(world: &World, train: TrainId) -> Vec<f64> {
    world.cars(train).unwrap().map(|(_, at)| (at.origin.z * 1000.0).round() / 1000.0).collect()
}

/// Where the instances of a model stand along the track, in millimetres, from the front.
fn instances(world: &mut World, name: &str) -> Vec<i32> {
    let list = world.frame(&head_on(40.0), 0.0);
    let batch = list
        .batches
        .iter()
        .find(|batch| list.library.shapes[batch.shape].model.path.ends_with(name))
        .unwrap();
    let at =
        |index: u32| ((list.instances[index as usize].position.z + 30.0) * 1000.0).round() as i32;
    let mut places: Vec<_> = batch.instances.clone().map(at).collect();
    places.sort_by_key(|z| -z);
    places
}

#[test]
fn cars_bogies_and_couplers_stand_where_the_files_say() {
    let mut depot = depot(files(), Preset::Balanced);
    let mut world = void(&depot);
    let train = world.add_train(&stock(&mut depot).cars, Placement::default());
    assert_eq!(origins(&world, train), [-10.0, -31.0]);
    assert_eq!(instances(&mut world, "bogie.csv"), [-3000, -16000, -24000, -37000]);
    assert_eq!(instances(&mut world, "coupler.csv"), [-20000]);
    world.turn(train, 1).unwrap();
    assert_eq!(instances(&mut world, "bogie.csv"), [-3000, -16000, -25000, -38000]);
}

#[test]
fn a_car_keeps_its_index_and_levels_in_a_mixed_train() {
    let other = files()
        .with("other/train.dat", "OPENBVE\n#CAR\n40\n2\n")
        .with("other/extensions.cfg", "[Exterior]\n0 = ../train/body.csv\n1 = ../train/body.csv\n")
        .with("other/lod.cfg", "[Car1]\nLevel = 100, @none");
    let mut depot = depot(other, Preset::Balanced);
    let (own, other) =
        (stock(&mut depot), depot.train(Path::new("other"), &TrainOptions::default()).unwrap());
    let mut world = void(&depot);
    let front = world.add_train(&other.cars, Placement::default());
    let rear = world.add_train(&own.cars, Placement::new(DVec3::X * 500.0, 1.0));

    let second = world.uncouple(front, 1).unwrap();
    assert_eq!(origins(&world, second), [-30.3]);
    assert_eq!(world.uncouple(second, 0), Err(WorldError::Coupling));
    world.remove_train(front).unwrap();
    world.couple(second, rear).unwrap();
    assert_eq!(
        world.cars(second).unwrap().map(|(car, _)| car.index).collect::<Vec<_>>(),
        [1, 0, 1]
    );
    assert_eq!(origins(&world, second), [-30.3, -50.6, -71.6]);
    assert_eq!(world.frame(&head_on(150.0), 0.0).cars, 2);
    assert!(!models(world.list()).contains(&"body.csv".into()));
}

#[test]
fn a_stand_in_and_a_custom_model_turn_with_their_car() {
    for cfg in ["", "[Default]\nLevel = 200, body.csv"] {
        let (mut world, train) = one_car(files().with("train/lod.cfg", cfg), Preset::Balanced);
        world.turn(train, 0).unwrap();
        let list = world.frame(&head_on(900.0), 0.0);
        assert_eq!(list.instances.len(), 2);
        for instance in &list.instances {
            assert!(
                (glam::Quat::from_array(instance.rotation) * Vec3::Z)
                    .abs_diff_eq(Vec3::NEG_Z, 1e-5)
            );
        }
    }
}

#[test]
fn on_a_curve_a_car_lies_along_the_line_between_its_axles() {
    let (mut world, train) = one_car(files(), Preset::Off);
    let track = |behind: f64| {
        DVec3::new((behind / 100.0).cos() - 1.0, 0.0, -(behind / 100.0).sin()) * 100.0
    };
    world.follow(train, track).unwrap();
    let (_, placement) = world.cars(train).unwrap().next().unwrap();
    assert!(placement.to_world(Vec3::Z * 7.0).distance(track(3.0)) < 0.01);
    assert!(placement.to_world(Vec3::Z * -6.0).distance(track(16.0)) < 0.01);
}

#[test]
fn a_hundred_kilometres_from_the_origin_nothing_is_lost() {
    let far = DVec3::new(1e5, 0.0, 1e5);
    let (mut world, train) = one_car(files(), Preset::Balanced);
    let near = world.frame(&head_on(30.123), 0.0).instances.clone();
    world.place(train, Placement::new(far, 0.0)).unwrap();
    let camera =
        railod_world::Camera { position: head_on(30.123).position + far, ..head_on(30.123) };
    for (a, b) in near.iter().zip(&world.frame(&camera, 0.0).instances) {
        assert!(a.position.abs_diff_eq(b.position, 1e-5));
    }
}

#[test]
fn picking_finds_the_nearest_part() {
    let (mut world, _) = one_car(files(), Preset::Balanced);
    world.frame(&head_on(30.0), 0.0);
    let part = |x, y| world.pick(Vec2::new(x, y)).map(|hit| (hit.model, hit.part));
    assert_eq!(
        (part(640.0, 340.0), part(640.0, 373.0), part(10.0, 10.0)),
        (Some((0, 0)), Some((0, 4)), None)
    );
}
