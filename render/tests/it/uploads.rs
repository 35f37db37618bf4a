//! What goes to the GPU, when, and that it leaves again.

use std::sync::Arc;

use glam::UVec2;
use railod_models::MemoryFiles;
use railod_render::mesh::{Material, Mesh, Texture};
use railod_render::{GpuError, ObjectId, Options, Placement, Renderer, World};
use railod_tiers::{Preset, Settings};

use crate::fixtures::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
/// A texture of 256 texels a side with its mip maps, and a box.
const CRATE_BYTES: u64 = 349_524 + 24 * 88 + 36 * 4;

/// A box with a texture of its own. At the origin it fills the picture.
fn add_crate(world: &mut World, color: [u8; 4], z: f64) -> ObjectId {
    let day = Some(Arc::new(Texture::new(256, 256, vec![color; 256 * 256])));
    let mut mesh = Mesh::default();
    mesh.add_box(Material { day, ..Material::default() }, [-1.0; 3], [1.0; 3]);
    add_mesh(world, mesh, Placement::new([0.0, 0.0, z], 0.0))
}

fn studio() -> (World, Renderer) {
    let mut world = void(&depot(MemoryFiles::new(), Preset::Off));
    world.environment.sky = STUDIO;
    (world, Renderer::headless(&GPU))
}

/// Draws a frame as a game would, and returns the bytes that it uploaded.
fn frame(world: &mut World, renderer: &mut Renderer) -> u64 {
    let before = renderer.uploaded_bytes();
    let target = renderer.target(UVec2::splat(64)).unwrap().create_view(&Default::default());
    renderer.draw(world.frame(&facing(10.0), FRAME), &target).unwrap();
    renderer.uploaded_bytes() - before
}

fn middle(world: &mut World, renderer: &mut Renderer) -> [u8; 3] {
    renderer.picture(world.frame(&facing(10.0), FRAME)).unwrap().at(32, 32)
}

#[test]
fn only_what_is_new_is_uploaded() {
    let (mut world, mut renderer) = studio();
    let red = add_crate(&mut world, RED, 0.0);
    assert!(frame(&mut world, &mut renderer) >= CRATE_BYTES);
    assert_eq!(frame(&mut world, &mut renderer), 0);
    add_crate(&mut world, GREEN, 3.0);
    assert_eq!(frame(&mut world, &mut renderer), CRATE_BYTES);
    assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);
    world.remove_object(red).unwrap();
    assert_eq!(frame(&mut world, &mut renderer), 0);
    assert_color(middle(&mut world, &mut renderer), [0.0, 0.5, 0.0]);
}

#[test]
fn no_frame_passes_the_cap_and_all_arrives_in_the_end() {
    let (mut world, mut renderer) = studio();
    frame(&mut world, &mut renderer);
    renderer.upload_cap = 5 * CRATE_BYTES / 2;
    (0..10).for_each(|number| _ = add_crate(&mut world, GREEN, number.into()));
    let sent: Vec<u64> = (0..5).map(|_| frame(&mut world, &mut renderer)).collect();
    assert_eq!(sent, [2 * CRATE_BYTES; 5]);
    assert!(renderer.is_loaded());

    renderer.upload_cap = 0;
    add_crate(&mut world, RED, -1.0);
    assert_eq!((0..2).map(|_| frame(&mut world, &mut renderer)).sum::<u64>(), CRATE_BYTES);
    assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);
}

#[test]
fn streaming_reuses_memory_and_removing_gives_it_back() {
    let (mut world, mut renderer) = studio();
    add_crate(&mut world, RED, 0.0);
    frame(&mut world, &mut renderer);
    let at_first = renderer.resident_bytes();
    let mut crates: Vec<_> = (0..24).map(|_| add_crate(&mut world, GREEN, 5.0)).collect();
    renderer.load(world.library()).unwrap();
    let full = renderer.resident_bytes();
    assert!((25 * CRATE_BYTES..45 * CRATE_BYTES).contains(&full), "{full}");

    for number in 0..72 {
        world.remove_object(crates[number % 24]).unwrap();
        crates[number % 24] = add_crate(&mut world, GREEN, 5.0);
        assert_eq!(frame(&mut world, &mut renderer), CRATE_BYTES);
        assert_eq!(renderer.resident_bytes(), full);
    }
    crates.into_iter().for_each(|object| world.remove_object(object).unwrap());
    assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);
    assert_eq!(renderer.resident_bytes(), at_first);
}

#[test]
fn running_out_of_memory_halves_the_textures_and_later_frames_are_drawn() {
    let (mut world, mut renderer) = studio();
    renderer.texture_memory_cap = 4 * CRATE_BYTES;
    add_crate(&mut world, RED, 0.0);
    frame(&mut world, &mut renderer);
    assert_eq!(renderer.texture_side_cap(), None);
    (0..8).for_each(|_| _ = add_crate(&mut world, GREEN, 5.0));
    frame(&mut world, &mut renderer);
    assert_eq!(renderer.texture_side_cap(), Some(128));
    assert!(renderer.is_loaded() && renderer.texture_bytes() <= 4 * CRATE_BYTES);
    assert!(renderer.notes().last().unwrap().contains("128 pixels"));
    assert_eq!(frame(&mut world, &mut renderer), 0);
    assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);

    let mut starved = Renderer::headless(&GPU);
    starved.texture_memory_cap = 1000;
    assert_eq!(starved.load(world.library()), Err(GpuError::OutOfMemory));
    starved.texture_memory_cap = u64::MAX;
    assert_color(middle(&mut world, &mut starved), [0.5, 0.0, 0.0]);
    assert_eq!(starved.texture_side_cap(), None);
}

#[test]
fn textures_keep_their_texels_as_the_atlas_grows_round_them() {
    let (mut world, mut renderer) = studio();
    let mut crates = Vec::new();
    for number in 0..14 {
        crates.push(add_crate(&mut world, [RED, GREEN][number % 2], number as f64));
        if number >= 6 {
            renderer.load(world.library()).unwrap();
        }
    }
    let own = world.library().texture_bytes();
    assert!((own..own * 3 / 2).contains(&renderer.texture_bytes()));
    for (number, object) in crates.into_iter().enumerate() {
        let color = [[0.5, 0.0, 0.0], [0.0, 0.5, 0.0]][number % 2];
        assert_color(middle(&mut world, &mut renderer), color);
        world.remove_object(object).unwrap();
    }
}

#[test]
fn a_new_texture_cap_or_a_new_world_replaces_what_was_there() {
    let (mut world, mut renderer) = studio();
    add_crate(&mut world, RED, 0.0);
    frame(&mut world, &mut renderer);
    let full = renderer.resident_bytes();
    let settings = Settings { texture_size_cap: Some(64), ..Preset::Balanced.settings().unwrap() };
    world.set_options(&Options::with_settings(settings));
    assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);
    assert!(renderer.resident_bytes() < full / 10);

    let (mut other, _) = studio();
    add_crate(&mut other, GREEN, 0.0);
    assert_color(middle(&mut other, &mut renderer), [0.0, 0.5, 0.0]);
}

#[test]
fn empty_meshes_and_textures_do_no_harm() {
    let (mut world, mut renderer) = studio();
    add_crate(&mut world, RED, 0.0);
    add_mesh(&mut world, Mesh::default(), Placement::default());
    for (width, height) in [(0, 0), (0, 7), (7, 0), (1, 1), (1, 300)] {
        let day =
            Some(Arc::new(Texture::new(width, height, vec![GREEN; (width * height) as usize])));
        let mut mesh = Mesh::default();
        mesh.add_box(Material { day, ..Material::default() }, [-1.0; 3], [1.0; 3]);
        add_mesh(&mut world, mesh, Placement::new([0.0, 0.0, 5.0], 0.0));
        assert_color(middle(&mut world, &mut renderer), [0.5, 0.0, 0.0]);
    }
}
