//! Any car, `lod.cfg` and lights, shunted and seen from anywhere, give draw lists whose every index is
//! in range and whose every number is finite.
#![no_main]

use glam::{DVec3, UVec2};
use railod_fuzz::Input;
use railod_tiers::Preset;
use railod_world::{Camera, Depot, DrawList, Options, Placement, Role, TrainOptions, World};

fn check(list: &DrawList) {
    let mut next = 0;
    for batch in &list.batches {
        assert_eq!(std::mem::replace(&mut next, batch.instances.end), batch.instances.start);
        let shape = &list.library.shapes[batch.shape];
        let range = &shape.groups[batch.group].indices;
        let indices = &shape.indices[range.start as usize..range.end as usize];
        let joints = indices.iter().filter_map(|&index| shape.vertices[index as usize].joint);
        let poses = joints.map(|at| at.joint as usize + 1).max().unwrap_or(0);
        for instance in &list.instances[batch.instances.start as usize..next as usize] {
            let [from, to] = instance.dither;
            assert!(
                instance.position.is_finite() && instance.rotation.iter().all(|n| n.is_finite())
            );
            assert!(0.0 <= from && from < to && to <= 1.0, "{instance:?}");
            let poses = &list.poses[instance.first_pose as usize..][..poses];
            assert!(poses.iter().all(|pose| pose.rows.iter().all(|row| row.is_finite())));
        }
    }
    assert_eq!(next as usize, list.instances.len());
    for pane in &list.panes {
        let indices = list.library.shapes[pane.shape].indices.len();
        assert!(pane.instance < next && pane.first_index as usize + 3 <= indices);
    }
    for sprite in &list.sprites {
        assert!(
            sprite.centre.is_finite() && sprite.half_size.is_finite() && sprite.color.is_finite(),
            "{sprite:?}"
        );
    }
    let lighting = &list.lighting;
    assert!(
        lighting.lights.iter().all(|light| light.peak.is_finite() && light.position.is_finite())
    );
    assert!(
        lighting.grid.is_none()
            || lighting.indices.iter().all(|&light| (light as usize) < lighting.lights.len())
    );
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((moves, files)) = data.split_at_checked(64) else { return };
    let mut input = Input::new(moves);
    let names =
        ["train.dat", "extensions.cfg", "car.animated", "body.csv", "lod.cfg", "lights.toml"];
    let mut depot =
        Depot::new(railod_fuzz::loader(&names, files), Options::new(input.pick(&Preset::ALL)));
    let Ok(stock) = depot.train("".as_ref(), &TrainOptions::default()) else { return };

    let mut world = World::new(depot.options());
    world.environment.draw_distance = Some(2000.0);
    world.add_train(&stock.cars[..stock.cars.len().min(4)], Placement::default());
    if let Ok(prop) = depot.prop("car.animated".as_ref()) {
        world.add_object(&prop, Placement::new(DVec3::X * 5.0, 1.0), Role::default());
    }
    for _ in 0..10 {
        let trains: Vec<_> = world.trains().collect();
        let train = input.pick(&trains);
        let car = input.below(world.cars(train).unwrap().len());
        match input.below(6) {
            0 => world.turn(train, car).unwrap(),
            1 => _ = world.uncouple(train, car),
            2 if train != trains[0] => world.couple(trains[0], train).unwrap(),
            3 if train != trains[0] => world.remove_train(train).unwrap(),
            4 => world.set(train, "reverserNotch", input.size(2.0) as f64 - 1.0).unwrap(),
            _ => {}
        }
        let position = DVec3::new(3.0, 2.0, f64::from(input.any::<u8>()) * 5.0);
        let camera = Camera::looking_at(position, DVec3::ZERO, 0.8, UVec2::new(1280, 720));
        check(world.frame(&camera, input.size(1.0)));
    }
});
