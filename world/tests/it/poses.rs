//! Cant, tilt, and poses from a host's own physics.

use glam::{DVec3, Quat, Vec3};
use railod_tiers::Preset;
use railod_world::{CarPose, Placement, TrackPoint, World};

use crate::fixtures::*;

/// Where each instance of a model is drawn, from the front.
fn drawn(world: &mut World, name: &str) -> Vec<Placement> {
    let list = world.frame(&head_on(40.0), 0.0);
    let is_it = |shape| list.library.shapes[shape].model.path.ends_with(name);
    let batch = list.batches.iter().find(|batch| is_it(batch.shape)).unwrap();
    let placements =
        batch.instances.clone().map(|at| list.instances[at as usize]).map(|it| {
            Placement::rotated(list.camera.position + it.position.as_dvec3(), it.rotation)
        });
    let mut placements: Vec<_> = placements.collect();
    placements.sort_by(|a, b| b.origin.z.total_cmp(&a.origin.z));
    placements
}

#[track_caller]
fn assert_at(drawn: &[Placement], expected: &[Placement]) {
    assert_eq!(drawn.len(), expected.len());
    for (a, b) in drawn.iter().zip(expected) {
        let gap = |point| a.to_world(point).distance(b.to_world(point));
        assert!(Vec3::AXES.into_iter().all(|axis| gap(axis) < 1e-4), "{a:?}, not {b:?}");
    }
}

/// In radians, to the right.
fn lean(placement: &Placement) -> f32 {
    (placement.rotation * Vec3::Y).x.asin()
}

#[test]
fn the_body_each_bogie_and_the_coupler_stand_where_the_host_says() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    let body = Placement::heading([0.1, 0.05, -10.0], [0.02, 0.01, 1.0], 0.2);
    let bogies = [
        Placement::heading([0.3, 0.0, -3.0], [0.1, 0.0, 1.0], 0.08),
        Placement::heading([0.2, 0.0, -16.0], [-0.1, 0.0, 1.0], 0.06),
    ];
    let coupler = Placement::new([0.4, 0.0, -20.5], -0.3);
    world.pose(train, 0, &CarPose { body, bogies: Some(bogies), coupler: Some(coupler) }).unwrap();
    assert_at(&drawn(&mut world, "car.animated"), &[body]);
    assert_at(&drawn(&mut world, "bogie.csv"), &bogies);
    assert_at(&drawn(&mut world, "coupler.csv"), &[coupler]);
}

#[test]
fn bogies_and_lights_follow_a_tilted_body_even_on_a_turned_car() {
    let lights =
        "[[light]]\ncar = 0\ntype = 'point'\nposition = [0, 4, 9]\nradius = 6\nlumens = 900\n";
    let (mut world, train) = one_car(files().with("train/lights.toml", lights), Preset::Balanced);
    let body = Placement::heading([0.0, 0.0, -10.0], DVec3::Z, 0.15);
    let turned = |z: f32| Placement {
        origin: body.to_world(Vec3::Z * z),
        rotation: body.rotation * Quat::from_rotation_y(std::f32::consts::PI),
    };
    world.turn(train, 0).unwrap();
    world.pose(train, 0, &CarPose { body, ..CarPose::default() }).unwrap();
    assert_at(&drawn(&mut world, "car.animated"), &[turned(0.0)]);
    assert_at(&drawn(&mut world, "bogie.csv"), &[turned(6.0), turned(-7.0)]);
    let (light, ..) = world.lights(DVec3::ZERO).next().unwrap();
    let expected = Vec3::new(4.0 * 0.15_f32.sin(), 4.0 * 0.15_f32.cos(), -19.0);
    assert!(light.position.abs_diff_eq(expected, 1e-4), "{}", light.position);
}

#[test]
fn on_a_ramp_of_cant_each_bogie_leans_as_its_own_track_does() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    let ramp =
        |behind: f64| TrackPoint { position: DVec3::NEG_Z * behind, cant: behind as f32 / 200.0 };
    world.follow(train, ramp).unwrap();
    let mut leans = |name| -> Vec<f32> {
        drawn(&mut world, name).iter().map(|at| (lean(at) * 1000.0).round()).collect()
    };
    assert_eq!((leans("bogie.csv"), leans("car.animated")), (vec![15.0, 80.0], vec![50.0]));
}
