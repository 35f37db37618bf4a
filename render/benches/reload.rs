//! The time to load and upload a train again after one file is saved, beside loading it afresh.
//!
//! `cargo bench -p railod-render --bench reload [-- TRAIN]`. The train is the sample unless one is named.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ProcessTime;
use glam::DVec3;
use railod_models::{Disk, Files, Loader};
use railod_render::{Camera, Depot, Gpu, Options, Placement, Renderer, TrainOptions, World};
use railod_tiers::Preset;

/// As the command holds them.
const HELD_SIDE: u32 = 256;
/// How many files of each kind are saved, one at a time.
const SAVES: usize = 15;

/// The disk, with one file changed.
#[derive(Clone, Default)]
struct Saved(PathBuf, Vec<u8>);

impl Files for Saved {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.clone()) } else { Disk.read(path) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Disk.list(folder)
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }
}

/// A model gains a box, and an image is turned upside down.
fn edited(path: &Path) -> Option<(&'static str, Saved)> {
    let mut bytes = Disk.read(path).ok()?;
    let extension = path.extension()?.to_str()?.to_lowercase();
    match &*extension {
        "csv" => bytes.extend(b"\nCreateMeshBuilder\nCube,0.1,0.1,0.1\n"),
        "b3d" => bytes.extend(b"\n[MeshBuilder]\nCube 0.1,0.1,0.1\n"),
        "png" => {
            let image = image::load_from_memory(&std::mem::take(&mut bytes)).ok()?.flipv();
            image.write_to(Cursor::new(&mut bytes), image::ImageFormat::Png).ok()?;
        }
        _ => return None,
    }
    Some((if extension == "png" { "an image" } else { "a model" }, Saved(path.into(), bytes)))
}

/// Returns the depot, and the milliseconds until the first frame could be drawn: of CPU, and on the clock.
fn load(
    train: &Path,
    files: Saved,
    earlier: Option<Depot>,
    (gpu, renderer): (&Gpu, &mut Renderer),
) -> Result<(Depot, [f64; 2]), Box<dyn Error>> {
    let start = (ProcessTime::now(), Instant::now());
    let loader = Loader::new(files).holding_textures_within(HELD_SIDE);
    let options = Options::new(Preset::Balanced);
    let mut depot = match &earlier {
        Some(earlier) => Depot::reusing(earlier, loader, options),
        None => Depot::new(loader, options),
    };
    let mut world = World::new(depot.options());
    world.add_train(&depot.train(train, &TrainOptions::default())?.cars, Placement::default());
    let camera = Camera::looking_at(DVec3::new(20.0, 3.0, 20.0), DVec3::ZERO, 0.8, [1280, 720]);
    world.frame(&camera, 0.0);
    renderer.load(world.library())?;
    gpu.wait()?;
    drop(earlier);
    Ok((depot, [start.0.elapsed(), start.1.elapsed()].map(|it| it.as_secs_f64() * 1e3)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let named = std::env::args_os().skip(1).find(|argument| argument != "--bench");
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/train");
    let (train, gpu) = (named.map_or(sample, PathBuf::from), Gpu::headless()?);
    let mut renderer = Renderer::headless(&gpu);
    let mut load =
        |files, earlier: Option<Depot>| load(&train, files, earlier, (&gpu, &mut renderer));

    // The first load also compiles shaders.
    load(Saved::default(), None)?;
    let (mut depot, [afresh, clock]) = load(Saved::default(), None)?;
    println!("afresh: {afresh:.0} ms of CPU, {clock:.0} ms on the clock");
    let edits: Vec<_> = depot.loader().files_read().iter().filter_map(|it| edited(it)).collect();
    for kind in ["a model", "an image"] {
        let edits: Vec<_> = edits.iter().filter(|edit| edit.0 == kind).collect();
        let mut times = Vec::new();
        for (_, saved) in edits.iter().step_by(edits.len().div_ceil(SAVES).max(1)) {
            (depot, _) = load(Saved::default(), Some(depot))?;
            let time;
            (depot, time) = load(saved.clone(), Some(depot))?;
            times.push(time);
        }
        times.sort_by(|a, b| a[0].total_cmp(&b[0]));
        if let Some(([median, clock], [worst, _])) = times.get(times.len() / 2).zip(times.last()) {
            let gain = afresh / median;
            println!(
                "after saving {kind}: {median:.0} ms of CPU, {gain:.1} times less, and {clock:.0} ms on the clock; at worst {worst:.0} ms of CPU"
            );
        }
    }
    Ok(())
}
