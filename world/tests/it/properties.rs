//! What holds for every draw list.

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_lights::{Light, Shape};
use railod_tiers::Preset;
use railod_world::{Camera, DrawList, Lens, Options, Placement, Role, ViewOptions, World};

use crate::fixtures::*;

fn yard(trains: usize) -> World {
    let mut depot = depot(files(), Preset::Balanced);
    let (stock, prop) = (stock(&mut depot), depot.prop("train/handle.csv".as_ref()).unwrap());
    let mut world = void(&depot);
    for train in 0..trains {
        let at = DVec3::new(0.0, 0.0, -1500.0 * train as f64 / trains as f64);
        world.add_train(&stock.cars, Placement::new(at, 0.0));
        world.add_object(&prop, Placement::new(at, 0.0), Role::default());
        world.add_light(at, Light::new(Shape::Point, glam::Vec3::Y, 20.0, 1000.0));
    }
    world
}

fn assert_sound(list: &DrawList) {
    let mut next = 0;
    for batch in &list.batches {
        assert_eq!(std::mem::replace(&mut next, batch.instances.end), batch.instances.start);
        let shape = &list.library.shapes[batch.shape];
        let indices = &shape.groups[batch.group].indices;
        let vertices = shape.indices[indices.start as usize..indices.end as usize]
            .iter()
            .map(|&i| shape.vertices[i as usize]);
        let last_joint = vertices.filter_map(|vertex| vertex.joint).map(|at| at.joint).max();
        for instance in
            &list.instances[batch.instances.start as usize..batch.instances.end as usize]
        {
            let [from, to] = instance.dither;
            assert!(instance.position.is_finite() && 0.0 <= from && from < to && to <= 1.0);
            assert!(batch.dithered || instance.dither == [0.0, 1.0]);
            assert!(last_joint.is_none_or(|joint| ((instance.first_pose + joint) as usize) < list.poses.len()));
        }
    }
    let paned = list.batches.iter().flat_map(|it| it.far_instances().end..it.instances.end);
    assert!(list.panes.iter().all(|pane| paned.clone().any(|instance| instance == pane.instance)));
    assert_eq!(next as usize, list.instances.len());
    assert!(
        list.sprites.iter().all(|sprite| sprite.color.is_finite() && sprite.centre.is_finite())
    );
}

fn time_step() -> impl Strategy<Value = f32> {
    prop_oneof![8 => 0.0..0.3_f32, 1 => Just(600.0), 1 => Just(f32::NAN), 1 => Just(-1.0)]
}

/// Mostly sensible ones.
fn camera() -> impl Strategy<Value = Camera> {
    (0.0..1200.0, 0..16).prop_map(|(distance, kind)| {
        let plain = head_on(distance);
        match kind {
            0 => Camera { position: DVec3::NAN, ..plain },
            1 => Camera { position: DVec3::INFINITY, ..plain },
            2 => Camera { size: glam::UVec2::ZERO, ..plain },
            3 => Camera { lens: Lens::Perspective(0.0), ..plain },
            4 => Camera { lens: Lens::Perspective(f32::NAN), ..plain },
            5 => Camera { lens: Lens::Orthographic(20.0), ..plain },
            _ => plain,
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn lists_stay_sound_while_trains_are_shunted(steps in prop::collection::vec((0.0..1200.0, time_step(), 0..8, 0..9_usize), 1..60)) {
        let mut world = yard(4);
        for (distance, dt, action, pick) in steps {
            let trains: Vec<_> = world.trains().collect();
            let (train, other) = (trains[pick % trains.len()], trains[(pick + 1) % trains.len()]);
            let car = pick % world.cars(train).unwrap().len();
            match action {
                0 => world.turn(train, car).unwrap(),
                1 => _ = world.uncouple(train, car),
                2 if train != other => world.couple(train, other).unwrap(),
                3 if train != other => world.remove_train(train).unwrap(),
                4 => world.occupy(Some((train, car))).unwrap(),
                _ => {}
            }
            assert_sound(world.frame(&head_on(distance), dt));
        }
    }

    #[test]
    fn lists_stay_sound_whatever_comes_between_an_update_and_a_draw(
        steps in prop::collection::vec((0..14, 0..60_usize, camera(), time_step()), 1..150),
    ) {
        let glass = cube("1,1,1", "0,0,0", "SetColor,0,90,0,100");
        let mut depot = depot(files().with("glass.csv", glass), Preset::Off);
        let props = ["glass.csv", "train/car.animated"].map(|name| depot.prop(name.as_ref()).unwrap());
        let (loaded, mut world) = (stock(&mut depot), yard(2));
        let (mut views, mut objects) = (vec![world.main_view()], Vec::new());
        let mut trains: Vec<_> = world.trains().collect();
        for (action, pick, camera, dt) in steps {
            // Ids are never forgotten, so many of these calls are refused.
            let (view, train) = (views[pick % views.len()], trains[pick % trains.len()]);
            let there = Placement::new(camera.position - DVec3::Z * 20.0, pick as f32);
            match action {
                0 => views.extend(world.add_view(ViewOptions::default())),
                1 => views.extend(world.add_view(ViewOptions::mirror_in(view))),
                2 => _ = world.remove_view(view),
                3 => _ = world.cut(view),
                4 => trains.push(world.add_train(&loaded.cars[..pick % 3], there)),
                5 => _ = world.remove_train(train),
                6 => objects.push(world.add_object(&props[pick % 2], there, Role::default())),
                7 => _ = objects.get(pick % 4).map(|&object| world.remove_object(object)),
                8 => world.set_options(&Options::new(Preset::ALL[pick % Preset::ALL.len()])),
                9 => world.environment.draw_distance = [None, Some(600.0)][pick % 2],
                10 | 11 => _ = world.look(view, &camera),
                _ => world.update(dt),
            }
            for &view in &views {
                world.draw(view).into_iter().for_each(assert_sound);
                let hit = world.pick_in(view, [640.0, 360.0]).ok().flatten();
                prop_assert!(hit.is_none_or(|hit| world.cars(hit.train).is_ok()));
            }
        }
    }

    #[test]
    fn a_list_keeps_nothing_of_the_last(path in prop::collection::vec((-1500.0..600.0, 0.0..0.3_f32), 1..30)) {
        let mut world = yard(12);
        for (distance, dt) in path {
            let (main, camera) = (world.main_view(), head_on(distance));
            let new = world.add_view(ViewOptions::mirror_in(main)).unwrap();
            world.look(new, &camera).unwrap();
            world.frame(&camera, dt);
            world.draw(new).unwrap();
            let (a, b) = (world.list(), world.list_of(new).unwrap());
            prop_assert_eq!((&a.batches, &a.instances), (&b.batches, &b.instances));
            world.remove_view(new).unwrap();
        }
    }

    #[test]
    fn turning_a_car_twice_changes_nothing(path in prop::collection::vec((0.0..1200.0, 0.0..0.3_f32, any::<bool>()), 1..40)) {
        let (mut turned, mut left) = (yard(2), yard(2));
        for (distance, dt, turn) in path {
            if turn {
                let train = turned.trains().next().unwrap();
                turned.turn(train, 1).unwrap();
                turned.turn(train, 1).unwrap();
            }
            let (a, b) = (turned.frame(&head_on(distance), dt), left.frame(&head_on(distance), dt));
            prop_assert_eq!((&a.batches, &a.instances, a.poses.len()), (&b.batches, &b.instances, b.poses.len()));
            // Turning makes formulas catch up in two goes, which rounds differently.
            for (a, b) in a.poses.iter().zip(&b.poses) {
                let is_alike = a.rows.iter().zip(b.rows).all(|(a, b)| a.abs_diff_eq(b, 1e-3));
                prop_assert!(is_alike && a.state == b.state, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn ten_times_the_trains_take_no_more_draws() {
    let draws = |trains| yard(trains).frame(&head_on(30.0), 0.0).draws();
    assert_eq!(draws(400), draws(40));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut world = yard(40);
    let mut sway = || {
        (0..240).for_each(|frame| {
            _ = world.frame(&head_on(60.0 + 30.0 * (f64::from(frame) / 120.0 - 1.0).abs()), FRAME)
        })
    };
    sway();
    sway();
    assert_eq!(allocation_counter::measure(sway).count_total, 0);
}
