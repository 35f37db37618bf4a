//! Scenery that fades out, and the draw distance.

use std::path::Path;

use glam::DVec3;
use railod_tiers::{Fog, Preset};
use railod_world::{Placement, Role, World};

use crate::fixtures::*;

const TWO_LEVELS: &str = "Component0 Fine\nRoot\nSphere\nRadius 5\nEndSphere\nEndComponent\n\
    Component1 Coarse\nRoot\nPolygon\nNumVerts 3\nData\n0 0 0\n0 5 0\n0 0 5\nEndPolygon\nEndComponent\n";

/// Objects at the first car's centre.
fn with(preset: Preset, objects: &[(&str, Role)]) -> World {
    let files = files()
        .with("stone.csv", cube("0.1,0.1,0.1", "0,0,0", ""))
        .with("signal.csv", cube("0.1,0.1,0.1", "0,0,0", ""))
        .with("lamp.csv", cube("0.1,0.1,0.1", "0,0,0", "SetEmissiveColor,255,200,0"))
        .with("vane.animated", "[Object]\nStates = stone.csv\nRotateYFunction = time\n")
        .with("house.csv", cube("5,5,5", "0,0,0", ""))
        .with("two.mdl", TWO_LEVELS);
    let mut depot = depot(files, preset);
    let mut world = void(&depot);
    for &(name, role) in objects {
        world.add_object(&depot.prop(Path::new(name)).unwrap(), Placement::new(CENTRE, 0.0), role);
    }
    world
}

#[test]
fn only_small_plain_objects_are_hidden() {
    let (plain, signal) = (Role::default(), Role { signal: true, ..Role::default() });
    let objects = [
        ("stone.csv", plain),
        ("signal.csv", signal),
        ("lamp.csv", plain),
        ("vane.animated", plain),
        ("house.csv", plain),
    ];
    assert_eq!(with(Preset::Balanced, &objects).frame(&head_on(290.0), 0.0).objects, 5);
    assert_eq!(with(Preset::Off, &objects).frame(&head_on(600.0), 0.0).objects, 5);
    let mut world = with(Preset::Balanced, &objects);
    assert_eq!(
        models(world.frame(&head_on(600.0), 0.0)),
        ["house.csv", "lamp.csv", "signal.csv", "vane.animated"]
    );
}

#[test]
fn an_object_fades_out_rather_than_popping() {
    let mut world = with(Preset::Balanced, &[("stone.csv", Role::default())]);
    world.frame(&head_on(290.0), 0.0);
    let shares: Vec<f32> = (0..60)
        .filter_map(|_| Some(world.frame(&head_on(600.0), FRAME).instances.first()?.dither[1]))
        .collect();
    assert!((20..=23).contains(&shares.len()) && shares.is_sorted_by(|a, b| a > b), "{shares:?}");
}

#[test]
fn the_cap_pulls_fog_in_or_dissolves_objects() {
    let mut world = with(Preset::LowEnd, &[("house.csv", Role::default())]);
    world.environment = railod_world::Environment {
        draw_distance: Some(2000.0),
        ground: None,
        ..Default::default()
    };
    let share = world.frame(&head_on(680.0), 0.0).instances[0].dither[1];
    assert!(share > 0.1 && share < 0.9);
    assert_eq!(world.frame(&head_on(720.0), 0.0).objects, 0);

    world.environment.fog = Some(Fog { start: 700.0, end: 1400.0 });
    let list = world.frame(&head_on(680.0), 0.0);
    assert_eq!(
        (list.environment.fog, list.instances[0].dither),
        (Some(Fog { start: 350.0, end: 700.0 }), [0.0, 1.0])
    );
}

#[test]
fn a_two_level_model_switches_with_hysteresis_and_a_fade() {
    let mut world =
        with(Preset::Off, &[("two.mdl", Role { switch: Some(100.0), ..Role::default() })]);
    let fine = world.frame(&head_on(99.0), 0.0).triangles;
    world.frame(&head_on(101.0), 1.0);
    assert_eq!(world.frame(&head_on(101.0), 0.1).triangles, fine + 1);
    assert_eq!(world.frame(&head_on(92.0), 1.0).triangles, 1);
    world.frame(&head_on(89.0), 1.0);
    assert_eq!(world.frame(&head_on(89.0), 1.0).triangles, fine);
}

#[test]
fn what_is_out_of_view_is_not_drawn() {
    let mut world = with(Preset::Off, &[("house.csv", Role::default())]);
    let away = railod_world::Camera::looking_at(
        DVec3::Z * 20.0,
        DVec3::Z * 30.0,
        1.0,
        glam::UVec2::splat(100),
    );
    assert_eq!(world.frame(&away, 0.0).batches, []);
}

#[test]
fn scenery_far_along_the_line_changes_nothing_here() {
    let mut depot = depot(files(), Preset::Balanced);
    let house = depot.prop(Path::new("train/body.csv")).unwrap();
    let seen = |kilometres: i32| {
        let mut world = void(&depot);
        world.environment.draw_distance = Some(1000.0);
        for number in -kilometres * 50..kilometres * 50 {
            let at = Placement::new([9.0, 0.0, 20.0 * f64::from(number)], 0.0);
            world.add_object(&house, at, Role::default());
        }
        world.frame(&head_on(30.0), 0.0).instances.clone()
    };
    assert!((48..=52).contains(&seen(2).len()));
    assert_eq!(seen(200), seen(2));
}

#[test]
fn an_object_that_is_nowhere_does_not_hide_its_neighbours() {
    let mut depot = depot(files(), Preset::Balanced);
    let (mut world, house) = (void(&depot), depot.prop(Path::new("train/body.csv")).unwrap());
    for height in [0.0, f64::INFINITY, f64::NAN] {
        world.add_object(&house, Placement::new([5.0, height, 5.0], 0.0), Role::default());
        assert_eq!(world.frame(&head_on(60.0), FRAME).objects, 1, "{height}");
    }
}
