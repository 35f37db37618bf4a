//! The time to build a draw list, at three sizes.
//!
//! `cargo bench -p railod-world --bench draw_list [-- TRAIN]`. The train is the sample unless one is named.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use glam::{DVec3, UVec2};
use railod_models::{Disk, Loader};
use railod_tiers::Preset;
use railod_world::{Camera, Depot, Options, Placement, Role, TrainOptions, World};

const FRAMES: u32 = 200;
/// The sizes take turns, and each is judged by its best, as a shared core changes its speed.
const ROUNDS: usize = 3;

/// Spreads things evenly over the view, from `near` to `far`.
fn spot(number: usize, of: usize, near: f64, far: f64) -> Placement {
    let depth = near + (far - near) * number as f64 / of as f64;
    Placement::new(DVec3::new(((number as f64 * 0.618_034).fract() - 0.5) * depth, 0.0, depth), 0.0)
}

/// The median milliseconds of a frame, and the allocations in the same frames run again.
fn measure(world: &mut World) -> (f64, u64) {
    let mut times = Vec::with_capacity(3 * FRAMES as usize);
    let mut sway = || {
        times.clear();
        for frame in 0..FRAMES {
            let position = DVec3::new(
                0.0,
                6.0,
                5.0 * (std::f64::consts::TAU * f64::from(frame) / f64::from(FRAMES)).sin(),
            );
            let camera = Camera::looking_at(
                position,
                DVec3::Z * 500.0,
                45_f32.to_radians(),
                UVec2::new(1280, 720),
            );
            let start = Instant::now();
            std::hint::black_box(world.frame(&camera, 1.0 / 60.0));
            times.push(start.elapsed());
        }
    };
    sway();
    sway();
    let allocations = allocation_counter::measure(sway).count_total;
    times.sort_unstable();
    (times[times.len() / 2].as_secs_f64() * 1e3, allocations)
}

fn main() -> Result<(), Box<dyn Error>> {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples");
    let named = std::env::args_os().skip(1).find(|argument| argument != "--bench");
    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let stock = depot
        .train(&named.map_or(samples.join("train"), PathBuf::from), &TrainOptions::default())?;
    let props = ["tree", "fir", "house", "signal"]
        .map(|name| depot.prop(&samples.join(format!("scenery/{name}.b3d"))));
    let props = props.into_iter().collect::<Result<Vec<_>, _>>()?;

    let world = |cars: usize, objects: usize, near: f64, far: f64| {
        let mut world = World::new(depot.options());
        let trains = cars.div_ceil(stock.cars.len());
        for train in 0..trains {
            let length = stock.cars.len().min(cars - train * stock.cars.len());
            world.add_train(&stock.cars[..length], spot(train, trains, near, far));
        }
        (0..objects).for_each(|n| {
            world.add_object(&props[n % props.len()], spot(n, objects, 30.0, far), Role::default());
        });
        world
    };

    let mut worlds = [(100, 1_000), (1_000, 10_000), (10_000, 100_000)]
        .map(|it| world(it.0, it.1, 200.0, 2800.0));
    let mut results = [(f64::INFINITY, 0); 3];
    for _ in 0..ROUNDS {
        for (world, (best, most)) in worlds.iter_mut().zip(&mut results) {
            let (ms, allocations) = measure(world);
            (*best, *most) = (ms.min(*best), allocations.max(*most));
        }
    }
    for (list, (ms, allocations)) in worlds.iter().map(World::list).zip(results) {
        let (cars, objects, draws) = (list.cars, list.objects, list.draws());
        println!(
            "{cars} cars and {objects} objects drawn: {ms:.3} ms, {draws} draws, {allocations} allocations"
        );
    }
    let [small, large] = [0, 1].map(|size| results[size + 1].0 / results[size].0);
    println!("ten times the work takes {small:.1} times as long, and then {large:.1} times");

    let mut far = world(10_000, 0, 1200.0, 2400.0);
    let (ms, _) = measure(&mut far);
    println!("{} stand-in cars: {:.0} ns each", far.list().cars, ms * 1e6 / far.list().cars as f64);
    Ok(())
}
