//! A simulator's own loop, driven by the draw list, with no GPU.
//!
//! `cargo run -p railod-world --example simulator -- samples/train`

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use railod_models::{Disk, Loader};
use railod_tiers::Preset;
use railod_world::{Camera, Depot, DrawList, Library, Options, Placement, TrainOptions, World};

const STEP: f32 = 1.0 / 60.0;
const SPEED: f64 = 30.0;

/// Stands where a simulator's renderer would. It counts the work instead of drawing it.
#[derive(Default)]
struct Tally {
    uploaded: Arc<Library>,
}

impl Tally {
    fn draw(&mut self, list: &DrawList) -> usize {
        if !Arc::ptr_eq(&self.uploaded, &list.library) {
            self.uploaded = Arc::clone(&list.library);
            println!(
                "upload {} shapes and {} textures",
                self.uploaded.shapes.len(),
                self.uploaded.textures().len()
            );
        }
        // Each batch is one indexed, instanced draw.
        let indices = list.batches.iter().map(|batch| {
            self.uploaded.shapes[batch.shape].groups[batch.group].indices.len()
                * batch.instances.len()
        });
        indices.sum()
    }
}

/// A curve of 2 km radius.
fn track(along: f64) -> DVec3 {
    DVec3::new(1.0 - (along / 2000.0).cos(), 0.0, (along / 2000.0).sin()) * 2000.0
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a train folder")?);
    let options = Options::new(Preset::Balanced).overridden_by(|name| std::env::var_os(name))?;
    let mut depot = Depot::new(Loader::new(Disk), options);
    let stock = depot.train(&folder, &TrainOptions::default())?;
    depot.write_dump()?;
    depot
        .loader()
        .take_diagnostics()
        .iter()
        .for_each(|message| eprintln!("{}: {message}", message.severity));

    let mut world = World::new(depot.options());
    let train = world.add_train(&stock.cars, Placement::default());
    world.set(train, "speed", SPEED)?;

    let mut renderer = Tally::default();
    for frame in 0..40 * 60 {
        let nose = SPEED * f64::from(frame as f32 * STEP);
        world.follow(train, |behind| track(nose - behind))?;
        let camera = Camera::looking_at(
            DVec3::new(-8.0, 2.0, 0.0),
            track(nose),
            45_f32.to_radians(),
            UVec2::new(1280, 720),
        );
        let indices = renderer.draw(world.frame(&camera, STEP));
        for change in world.changes().iter().filter(|change| change.car == 0) {
            println!(
                "{nose:5.0} m: car 0 goes from level {} to {}; the frame has {indices} indices",
                change.from, change.to
            );
        }
    }
    Ok(())
}
