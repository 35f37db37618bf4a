//! The time to load a route and to drive along it, beside the same for one ten times as long.
//!
//! `cargo bench -p railod-world --bench route [-- ROUTE...]`. Without a route, it generates two.

use std::error::Error;
use std::f32::consts::FRAC_PI_4;
use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use railod_models::route::Chance;
use railod_models::{Disk, Files, Loader, MemoryFiles};
use railod_tiers::Preset;
use railod_world::{Depot, Options, World};

/// Metres in a frame: 216 km/h.
const STEP: f64 = 1.0;
const KINDS: usize = 200;
const OBJECTS_A_BLOCK: usize = 25;

fn generated(kilometres: usize) -> Result<MemoryFiles, std::fmt::Error> {
    let (mut files, mut text) = (MemoryFiles::new(), String::from("Options.ObjectVisibility 1\n"));
    for kind in 0..KINDS {
        let size = 0.2 + (kind % 20) as f32 / 4.0;
        let model = format!("CreateMeshBuilder\nCube,{size}\nSetColor,{kind},100,100\n").repeat(2);
        files = files.with(format!("Railway/Object/{kind}.csv"), model);
        writeln!(text, "Structure.FreeObj({kind}) {kind}.csv")?;
    }
    for block in 0..kilometres * 40 {
        let radius = [0, 900, 0, -900][block / 20 % 4];
        write!(text, "\n{}, Track.Curve {radius}", block * 25)?;
        for number in block * OBJECTS_A_BLOCK..(block + 1) * OBJECTS_A_BLOCK {
            write!(
                text,
                ", Track.FreeObj 0;{};{}",
                number * 7 % KINDS,
                (number % 41) as f32 * 3.0 - 60.0
            )?;
        }
    }
    Ok(files.with("Railway/Route/line.csv", text))
}

/// Returns the median microseconds of a frame.
fn drive(name: &str, files: impl Files + 'static, path: &Path) -> Result<f64, Box<dyn Error>> {
    let start = Instant::now();
    let depot = Depot::new(Loader::new(files), Options::new(Preset::Balanced));
    let route = depot.route(path, Chance::First)?;
    let mut world = World::new(depot.options());
    world.set_route(Some(&route));
    let loading = start.elapsed().as_secs_f64();

    let (track, mut times, mut most_draws) = (&route.route.track, Vec::new(), 0);
    for at in (0..)
        .map(|frame| track.start() + f64::from(frame) * STEP)
        .take_while(|&at| at <= track.end())
    {
        let start = Instant::now();
        world.set_track_position(world.main_view(), at)?;
        let list = world.frame(&route.camera(at, FRAC_PI_4, [1280, 720]), 1.0 / 60.0);
        most_draws = most_draws.max(list.draws());
        times.push(start.elapsed().as_secs_f64() * 1e6);
    }
    // The first frame makes every cell in view.
    let first = times.remove(0);
    times.sort_by(f64::total_cmp);
    let [median, rare, worst] = [0.5, 0.999, 1.0].map(|share| {
        times.get((times.len().saturating_sub(1) as f64 * share) as usize).copied().unwrap_or(first)
    });
    println!(
        "{name}: {} objects load in {loading:.2} s; first frame {first:.0} us, then median {median:.1}, \
         1 in 1,000 {rare:.0}, worst {worst:.0}; at most {most_draws} draws",
        route.route.placements.len()
    );
    Ok(median)
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    for path in &paths {
        drive(path, Disk, Path::new(path))?;
    }
    if paths.is_empty() {
        let path = Path::new("Railway/Route/line.csv");
        let (short, long) =
            (drive("50 km", generated(50)?, path)?, drive("500 km", generated(500)?, path)?);
        println!("A frame of the longer takes {:.2} times as long", long / short);
    }
    Ok(())
}
