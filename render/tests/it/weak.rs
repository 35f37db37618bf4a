//! What is done for a weak computer.

use std::collections::HashSet;

use glam::{DVec3, UVec2, Vec3};
use railod_lights::{Light, Shape};
use railod_models::{Loader, MemoryFiles};
use railod_render::{Camera, Depot, Gpu, GpuError, Options, Placement, Renderer, Role, Sky};
use railod_tiers::Preset;

use crate::fixtures::*;

#[test]
fn edges_are_smoothed_as_the_preset_or_the_host_says() {
    let mut world = stand(MemoryFiles::new(), panel(0.0, 1.0, "Rotate,0,0,1,20"), Preset::Off);
    let mut renderer = Renderer::headless(&GPU);
    let mut shades = |preset, anti_aliasing| {
        world.set_options(&Options::new(preset));
        renderer.anti_aliasing = anti_aliasing;
        let picture = renderer.picture(world.frame(&facing(10.0), 0.0)).unwrap();
        HashSet::<_>::from_iter(picture.pixels).len()
    };
    assert_eq!(Preset::ALL.map(|preset| shades(preset, None)), [5, 5, 2, 2]);
    assert_eq!([shades(Preset::Off, Some(false)), shades(Preset::LowEnd, Some(true))], [2, 5]);
}

#[test]
fn no_fade_light_or_lamp_compiles_anything_after_the_first_frame() {
    let (mut world, _) = one_car(files(), Preset::Balanced);
    world.environment.sky = Sky::NIGHT;
    world.add_light(CENTRE + DVec3::Z * 12.0, Light::new(Shape::Point, Vec3::ZERO, 6.0, 40.0));
    let mut renderer = Renderer::headless(&GPU);
    let size = UVec2::splat(64);
    let target = renderer.target(size).unwrap().create_view(&Default::default());
    let away = Camera::looking_at(DVec3::Z * 3000.0, DVec3::Z * 4000.0, 0.8, size);
    renderer.draw(world.frame(&away, FRAME), &target).unwrap();
    assert!(world.list().batches.is_empty() && world.list().lighting.grid.is_none());
    let compiled = renderer.pipeline_count();

    let mut seen = [false; 3];
    for distance in [1500.0, 1500.0, 500.0, 500.0, 200.0, 200.0, 30.0, 30.0] {
        let list = world.frame(&Camera { size, ..head_on(distance) }, 0.2);
        let is_fading = list.batches.iter().any(|batch| batch.dithered);
        let now = [is_fading, list.lighting.grid.is_some(), !list.sprites.is_empty()];
        seen = std::array::from_fn(|it| seen[it] || now[it]);
        renderer.draw(list, &target).unwrap();
    }
    assert_eq!((seen, renderer.pipeline_count()), ([true; 3], compiled));
}

#[test]
fn a_texture_that_is_held_small_is_drawn_as_if_it_were_whole() {
    let stripes = png(64, 64, |x, y| [255 * (x % 2) as u8, 4 * y as u8, 0, 255]);
    let model = panel(0.0, 1.0, "LoadTexture,t.png\nSetDecalTransparentColor,0,80,0");
    let [whole, small] = [64, 8].map(|side| {
        let files = MemoryFiles::new().with("t.png", stripes.clone()).with("a.csv", model.clone());
        let loader = Loader::new(files).holding_textures_within(side);
        let mut depot = Depot::new(loader, Options::default());
        let mut world = void(&depot);
        world.environment.sky = STUDIO;
        let prop = depot.prop("a.csv".as_ref()).unwrap();
        world.add_object(&prop, Placement::default(), Role::default());
        assert_eq!(world.library().textures()[0].0.width, side);
        picture(world.frame(&facing(10.0), 0.0))
    });
    assert!(
        whole.pixels == small.pixels && whole.at(10, 40)[0].abs_diff(whole.at(11, 40)[0]) > 150
    );
}

#[test]
fn work_that_a_driver_fails_goes_to_the_next_adapter_and_other_failures_do_not() {
    let mut tried = Vec::new();
    let refused = Gpu::headless_with(|gpu| -> Result<(), _> {
        tried.push(gpu.notes().iter().filter(|note| note.contains("a crash")).count());
        Err(GpuError::Driver("a crash".into()))
    });
    assert_eq!(tried, Vec::from_iter(0..tried.len()));
    assert_eq!(refused.unwrap_err().to_string().matches("a crash").count(), tried.len().max(1));
    let too_wide = Gpu::headless_with(|_| Err::<(), _>(GpuError::PictureSize(1)));
    assert_eq!(too_wide, Err(GpuError::PictureSize(1)));
}
