//! A long run, in which everything comes and goes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};
use railod_lights::{Light, Shape};
use railod_mesh::{Material, Mesh, Texture};
use railod_models::Model;
use railod_tiers::Preset;
use railod_world::{Camera, LightAsset, Placement, Prop, Role, ViewOptions};

use crate::fixtures::*;

/// Everything repeats in this many frames, but ever farther along the line.
const ROUND: u32 = 10_000;

/// Keeps the newest few, and returns the one that falls out.
fn newest<T>(queue: &mut VecDeque<T>, keep: usize, new: T) -> Option<T> {
    queue.push_back(new);
    (queue.len() > keep).then(|| queue.pop_front()).flatten()
}

fn texture() -> Arc<Texture> {
    Arc::new(Texture::new(4, 4, vec![[200; 4]; 16]))
}

/// A model and a texture that no world has seen.
fn new_model() -> Arc<Model> {
    let mut mesh = Mesh::default();
    mesh.add_box(Material { day: Some(texture()), ..Material::default() }, [-2.0; 3], [2.0; 3]);
    Arc::new(Model::from_mesh("hut", mesh))
}

#[test]
fn memory_stays_flat_for_100_000_frames() {
    let lights =
        "[[light]]\ncar = 0\ntype = 'point'\nposition = [0, 4, 9]\nradius = 6\nlumens = 900\n";
    let mut depot = depot(files().with("train/lights.toml", lights), Preset::Balanced);
    let (mut world, loaded) = (void(&depot), stock(&mut depot));
    let (vane, mut hut): (Arc<Prop>, Prop) =
        (depot.prop("train/car.animated".as_ref()).unwrap(), depot.prop_of(&new_model()));
    (world.environment.draw_distance, world.clusters) = (Some(1000.0), [2, 2, 2]);
    let (mut trains, mut objects, mut lamps, mut assets, mut views) = Default::default();
    let mut drawn = [0; 3];

    let mut run = |frames: std::ops::Range<u32>| {
        for frame in frames {
            let eye = DVec3::new(0.0, 3.0, 2.56 * f64::from(frame));
            let ahead = |aside, metres| Placement::new(eye + DVec3::new(aside, -3.0, metres), 0.0);
            if frame % 100 == 0 {
                let train = world.add_train(&loaded.cars, ahead(4.0, 800.0));
                world.set(train, "speed", 5.0).unwrap();
                for new in [world.uncouple(train, 1).unwrap(), train] {
                    newest(&mut trains, 6, new)
                        .into_iter()
                        .for_each(|old| world.remove_train(old).unwrap());
                }
                hut = depot.prop_of(&new_model());
                depot.release_unused();
                for new in [world.add_prop_asset(&hut), world.add_train_asset(&loaded.cars)] {
                    newest(&mut assets, 4, new)
                        .into_iter()
                        .for_each(|old| world.remove_asset(old).unwrap());
                }
            }
            if frame % 10 == 0 {
                let prop = if frame % 50 == 0 { &*vane } else { &hut };
                let object = world.add_object(prop, ahead(-9.0, 2000.0), Role::default());
                world.move_object(object, ahead(-9.0, 400.0)).unwrap();
                newest(&mut objects, 16, object)
                    .into_iter()
                    .for_each(|old| world.remove_object(old).unwrap());
            }
            if frame % 25 == 0 {
                let light = Light::new(Shape::Point, Vec3::Y * 4.0, 20.0, 1000.0);
                let light = LightAsset { texture: Some(texture()), ..light.into() };
                let light = world.add_light(ahead(0.0, 200.0).origin, light);
                newest(&mut lamps, 3, light)
                    .into_iter()
                    .for_each(|old| world.remove_light(old).unwrap());
            }
            let camera = Camera::looking_at(eye, eye + DVec3::Z, 0.8, UVec2::new(1280, 720));
            if frame % 500 == 0 {
                let view = world.add_view(ViewOptions::default()).unwrap();
                world.look(view, &camera).unwrap();
                newest(&mut views, 1, view)
                    .into_iter()
                    .for_each(|old| world.remove_view(old).unwrap());
            }
            let list = world.frame(&camera, FRAME);
            let counts = [list.cars, list.objects, list.lighting.lights.len()];
            drawn = std::array::from_fn(|kind| drawn[kind] + counts[kind]);
        }
    };
    run(0..2 * ROUND);
    let rest = allocation_counter::measure(|| run(2 * ROUND..10 * ROUND));

    // A leak of a byte for each thing added would be 15,000.
    assert!(rest.bytes_current < 4096, "grew by {} bytes", rest.bytes_current);
    assert!(rest.bytes_max < 256 * 1024, "rose by {} bytes", rest.bytes_max);
    assert!(drawn.iter().all(|&count| count > 200_000), "{drawn:?}");
    assert!(world.library().shapes.len() < 12 && world.library().textures().len() < 8);
}
