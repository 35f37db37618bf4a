//! What holds for every draw list.

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_lights::{Light, Shape};
use railod_tiers::Preset;
use railod_world::{DrawList, Placement, Role, World};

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
    assert_eq!(next as usize, list.instances.len());
    assert!(
        list.sprites.iter().all(|sprite| sprite.color.is_finite() && sprite.centre.is_finite())
    );
}

fn time_step() -> impl Strategy<Value = f32> {
    prop_oneof![8 => 0.0..0.3_f32, 1 => Just(600.0), 1 => Just(f32::NAN), 1 => Just(-1.0)]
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
    fn turning_a_car_twice_changes_nothing(path in prop::collection::vec((0.0..1200.0, 0.0..0.3_f32, any::<bool>()), 1..40)) {
        let (mut turned, mut left) = (yard(2), yard(2));
        for (distance, dt, turn) in path {
            if turn {
                let train = turned.trains().next().unwrap();
                turned.turn(train, 1).unwrap();
                turned.turn(train, 1).unwrap();
            }
            let (a, b) = (turned.frame(&head_on(distance), dt), left.frame(&head_on(distance), dt));
            prop_assert_eq!((&a.batches, &a.instances, &a.poses), (&b.batches, &b.instances, &b.poses));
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
