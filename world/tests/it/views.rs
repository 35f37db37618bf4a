//! Several cameras on one world.

use glam::{DVec3, UVec2, Vec3};
use railod_lights::{Light, Shape};
use railod_tiers::Preset;
use railod_world::{Camera, DrawList, Placement, Role, TrainId, ViewId, ViewOptions, World};

use crate::fixtures::*;

/// One car, with a stone and a light beside it.
fn station() -> (World, TrainId) {
    let mut depot = depot(files(), Preset::Balanced);
    let mut world = void(&depot);
    let train = world.add_train(&stock(&mut depot).cars[..1], Placement::default());
    let stone = depot.prop("train/handle.csv".as_ref()).unwrap();
    world.add_object(&stone, Placement::new([3.0, 0.0, 0.0], 0.0), Role::default());
    world.add_light(CENTRE, Light::new(Shape::Point, Vec3::Y * 3.0, 20.0, 1000.0));
    (world, train)
}

fn step(world: &mut World, cameras: &[(ViewId, Camera)], dt: f32) {
    cameras.iter().for_each(|(view, camera)| world.look(*view, camera).unwrap());
    world.update(dt);
    cameras.iter().for_each(|(view, _)| _ = world.draw(*view).unwrap());
}

fn turned_away(distance: f64) -> Camera {
    let position = head_on(distance).position;
    Camera::looking_at(position, position + DVec3::Z, 45_f32.to_radians(), UVec2::new(1280, 720))
}

#[track_caller]
fn assert_same(a: &DrawList, b: &DrawList) {
    assert_eq!((&a.batches, &a.instances, &a.poses), (&b.batches, &b.instances, &b.poses));
    assert_eq!((&a.sprites, &a.lighting.lights), (&b.sprites, &b.lighting.lights));
}

#[test]
fn views_at_100_and_900_metres_each_get_what_they_would_alone() {
    let ((mut both, train), (mut near_alone, _), (mut far_alone, _)) =
        (station(), station(), station());
    let (near, far) = (both.main_view(), both.add_view(ViewOptions::default()).unwrap());
    for _ in 0..600 {
        step(&mut both, &[(near, head_on(100.0)), (far, head_on(900.0))], FRAME);
        assert_same(both.list_of(near).unwrap(), near_alone.frame(&head_on(100.0), FRAME));
        assert_same(both.list_of(far).unwrap(), far_alone.frame(&head_on(900.0), FRAME));
    }
    assert_eq!([near, far].map(|view| both.level_in(view, train, 0).unwrap().level), [0, 3]);
    assert_eq!([near, far].map(|view| both.list_of(view).unwrap().objects), [1, 0]);
}

#[test]
fn views_that_pass_each_other_keep_their_own_fades() {
    let (mut both, _) = station();
    let views = [both.main_view(), both.add_view(ViewOptions::default()).unwrap()];
    let (mut alone, mut changes) = ([station().0, station().0], 0);
    for frame in 0..600 {
        let run = 1.5 * f64::from(frame);
        let cameras = [(views[0], head_on(30.0 + run)), (views[1], head_on(930.0 - run))];
        step(&mut both, &cameras, FRAME);
        for ((view, camera), alone) in cameras.iter().zip(&mut alone) {
            let (a, b) = (both.list_of(*view).unwrap(), alone.frame(camera, FRAME));
            assert_eq!((&a.batches, &a.instances), (&b.batches, &b.instances));
            assert_eq!(both.changes_in(*view).unwrap(), alone.changes());
            changes += alone.changes().len();
        }
    }
    assert_eq!(changes, 6);
}

#[test]
fn a_car_animates_at_the_rate_of_its_nearest_view() {
    let ticks = |other: f64| {
        let (mut world, _) = station();
        let second = world.add_view(ViewOptions::default()).unwrap();
        let cameras = [(world.main_view(), head_on(400.0)), (second, head_on(other))];
        let mut poses: Vec<_> = (0..121)
            .map(|_| {
                step(&mut world, &cameras, FRAME);
                world.list().poses.clone()
            })
            .collect();
        poses.dedup();
        poses.len() - 1
    };
    assert_eq!(ticks(50.0), 120);
    assert!((3..=5).contains(&ticks(900.0)));
}

#[test]
fn a_part_that_reads_the_camera_answers_to_each_view() {
    let car = "[Include]\nbody.csv\n[Object]\nStates = door.csv\nTranslateYFunction = cameraDistance / 100\n";
    let (mut world, _) = one_car(files().with("train/car.animated", car), Preset::Balanced);
    let views = [world.main_view(), world.add_view(ViewOptions::default()).unwrap()];
    for _ in 0..3 {
        step(&mut world, &[(views[0], head_on(30.0)), (views[1], head_on(90.0))], FRAME);
        let lift = |view| (world.list_of(view).unwrap().poses[0].rows[1].w * 100.0).round();
        assert_eq!(views.map(lift), [30.0, 90.0]);
    }
}

#[test]
fn a_shadow_borrows_levels_and_keeps_a_caster_that_is_off_screen() {
    let (mut world, train) = station();
    let main = world.main_view();
    let shadow = world.add_view(ViewOptions::shadow_of(main)).unwrap();
    // From so far, the sun's own choice would be the stand-in.
    let sun = Camera::looking_at(CENTRE + DVec3::Y * 2000.0, CENTRE, 0.8, UVec2::splat(512));
    step(&mut world, &[(main, turned_away(100.0)), (shadow, sun)], FRAME);
    let list = world.list_of(shadow).unwrap();
    assert_eq!(world.list().cars, 0);
    assert_eq!(models(list), ["bogie.csv", "car.animated", "coupler.csv", "handle.csv"]);
    assert_eq!((list.sprites.len(), list.lighting.lights.len()), (0, 0));

    for dt in [1.0, 0.1] {
        step(&mut world, &[(main, turned_away(130.0)), (shadow, sun)], dt);
    }
    assert_eq!(world.level(train, 0).fading_from, Some(0));
    assert_eq!(world.level_in(shadow, train, 0), Ok(world.level(train, 0)));
    assert!(world.list_of(shadow).unwrap().batches.iter().any(|batch| batch.dithered));
}

#[test]
fn a_margin_keeps_what_lies_outside_the_picture() {
    for (margin, kept) in [(0.0, 0), (20.0, 0), (200.0, 1), (f32::INFINITY, 1)] {
        let (mut world, _) = station();
        let view = world.add_view(ViewOptions { margin, ..ViewOptions::default() }).unwrap();
        step(&mut world, &[(view, turned_away(100.0))], FRAME);
        let list = world.list_of(view).unwrap();
        assert_eq!((list.cars, list.objects), (kept, kept), "{margin}");
    }
}

#[test]
fn a_mirror_whose_lender_has_gone_keeps_its_own_levels() {
    let (mut world, train) = station();
    let lender = world.add_view(ViewOptions::default()).unwrap();
    let mirror = world.add_view(ViewOptions::mirror_in(lender)).unwrap();
    step(&mut world, &[(lender, head_on(900.0)), (mirror, head_on(50.0))], FRAME);
    assert_eq!(world.level_in(mirror, train, 0).unwrap().level, 3);
    world.remove_view(lender).unwrap();
    step(&mut world, &[(mirror, head_on(50.0))], FRAME);
    assert_eq!(world.level_in(mirror, train, 0).unwrap().level, 0);
    assert_eq!(world.list_of(mirror).unwrap().objects, 1);
}

#[test]
fn a_cut_settles_cars_scenery_and_lights_at_once() {
    for (from, to) in [(head_on(900.0), head_on(100.0)), (head_on(100.0), head_on(900.0))] {
        let jump = |is_cut: bool| {
            let (mut world, _) = station();
            world.frame(&from, FRAME);
            if is_cut {
                world.cut(world.main_view()).unwrap();
            }
            let list = world.frame(&to, FRAME);
            (list.batches.clone(), list.instances.clone(), list.lighting.lights.clone())
        };
        let (mut fresh, _) = station();
        let list = fresh.frame(&to, FRAME);
        let settled = (list.batches.clone(), list.instances.clone(), list.lighting.lights.clone());
        assert_eq!(jump(true), settled);
        assert_ne!(jump(false), settled);
    }
}
