//! Draws a train to a PNG file.
//!
//! `cargo run -p railod-render --example picture -- samples/train train.png`

use std::error::Error;
use std::path::PathBuf;

use glam::{DVec3, UVec2};
use railod_models::{Disk, Loader};
use railod_render::{Camera, Depot, Gpu, Options, Placement, Renderer, TrainOptions, World};
use railod_tiers::Preset;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [train, out] = &arguments[..] else {
        return Err("name a train folder and a PNG file".into());
    };

    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let mut world = World::new(depot.options());
    world.add_train(&depot.train(train, &TrainOptions::default())?.cars, Placement::default());

    let size = UVec2::new(1280, 720);
    let camera = Camera::looking_at(
        DVec3::new(10.0, 3.0, 10.0),
        DVec3::new(0.0, 2.0, -12.0),
        45_f32.to_radians(),
        size,
    );
    let picture = Renderer::headless(&Gpu::headless()?).picture(world.frame(&camera, 0.0))?;
    Ok(image::save_buffer(
        out,
        picture.pixels.as_flattened(),
        size.x,
        size.y,
        image::ColorType::Rgb8,
    )?)
}
