//! Times the level update for 100,000 cars, beside Bevy and beside the cost of the memory alone.

use std::hint::black_box;
use std::time::Instant;

use bevy_app::{App, TaskPoolPlugin};
use bevy_camera::Camera;
use bevy_camera::visibility::{VisibilityRange, VisibilityRangePlugin, VisibleEntityRanges};
use bevy_transform::components::GlobalTransform;
use glam::Vec3;
use railod_tiers::{CarLod, Fleet, FleetView, Ladder, Preset, View};

const CARS: usize = 100_000;
const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 30.0;
const ROUNDS: usize = 5;
const FRAMES: usize = 120;

/// One frame's work, from the camera's position and the cars' offsets from it.
type Update = Box<dyn FnMut(Vec3, &[Vec3])>;

fn main() {
    // Even in distance and in no order, so that no branch is easy to predict.
    let mut seed = 1u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as f32 / (1 << 24) as f32
    };
    let positions: Vec<Vec3> = (0..CARS)
        .map(|_| {
            let (sin, cos) = (random() * std::f32::consts::TAU).sin_cos();
            Vec3::new(cos, 0.0, sin) * random() * 1500.0
        })
        .collect();

    let ladder = Ladder::built_in(Preset::Balanced);
    let mut contenders = [
        ("Bevy VisibilityRangePlugin", bevy(&ladder, &positions)),
        ("CarLod, a car at a time", one_by_one(&ladder, &positions)),
        ("Fleet", fleet(&ladder)),
        ("Moving the same bytes", bytes_only()),
    ];
    let mut best = [f64::INFINITY; 4];
    for round in 0..ROUNDS {
        for ((_, update), best) in contenders.iter_mut().zip(&mut best) {
            *best = best.min(median_frame(update, &positions, round));
        }
    }

    let fleet = best[2];
    for ((name, _), seconds) in contenders.iter().zip(best) {
        let nanoseconds = seconds * 1e9 / CARS as f64;
        println!("{name:28}{nanoseconds:8.2} ns a car{:8.2} x Fleet's time", seconds / fleet);
    }
}

/// The camera goes out in one round and back in the next.
fn median_frame(update: &mut Update, positions: &[Vec3], round: usize) -> f64 {
    let mut offsets = positions.to_vec();
    let mut times: Vec<f64> = (0..FRAMES)
        .map(|frame| {
            let step = if round.is_multiple_of(2) { frame } else { FRAMES - frame };
            let camera = Vec3::Z * (step as f32 * DT * SPEED);
            for (offset, position) in offsets.iter_mut().zip(positions) {
                *offset = position - camera;
            }
            let start = Instant::now();
            update(camera, black_box(&offsets));
            start.elapsed().as_secs_f64()
        })
        .collect();
    times.sort_by(f64::total_cmp);
    times[FRAMES / 2]
}

fn bevy(ladder: &Ladder, positions: &[Vec3]) -> Update {
    let at = |point: Vec3| GlobalTransform::from_xyz(point.x, point.y, point.z);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), VisibilityRangePlugin));
    let camera = app.world_mut().spawn((Camera::default(), at(Vec3::ZERO))).id();
    let starts: Vec<f32> = ladder.rungs().iter().map(|rung| rung.start).chain([1e9]).collect();
    let mut levels = Vec::new();
    for &position in positions {
        for range in starts.windows(2) {
            let range = VisibilityRange::abrupt(range[0], range[1]);
            levels.push(app.world_mut().spawn((at(position), range)).id());
        }
    }

    app.update();
    let ranges = app.world().resource::<VisibleEntityRanges>();
    let visible = levels.iter().filter(|&&level| ranges.entity_is_in_range_of_view(level, camera));
    assert_eq!(visible.count(), CARS, "Bevy shows one level of each car");

    Box::new(move |position, _| {
        app.world_mut().entity_mut(camera).insert(at(position));
        app.update();
    })
}

fn one_by_one(ladder: &Ladder, positions: &[Vec3]) -> Update {
    let ladder = ladder.clone();
    let place = |(&offset, seed)| CarLod::staggered(&ladder, View::from_offset(offset), seed);
    let mut cars: Vec<CarLod> = positions.iter().zip(0..).map(place).collect();
    Box::new(move |_, offsets| {
        for (car, &offset) in cars.iter_mut().zip(offsets) {
            car.update(&ladder, View::from_offset(offset), DT);
        }
        black_box(&cars);
    })
}

fn fleet(ladder: &Ladder) -> Update {
    let ladders = [ladder.clone()];
    let mut fleet = Fleet::new(Vec::new());
    for _ in 0..CARS {
        fleet.push_growing(0);
    }
    Box::new(move |_, offsets| {
        fleet.update(&ladders, offsets, FleetView::default(), DT);
        black_box(&fleet);
    })
}

/// For each car, `Fleet` reads a 12-byte offset and 12 bytes of limits, and rewrites 12 of clocks.
fn bytes_only() -> Update {
    let (limits, mut clocks) = (vec![Vec3::ONE; CARS], vec![Vec3::ZERO; CARS]);
    Box::new(move |_, offsets| {
        let (clocks, limits): (&mut [f32], &[f32]) =
            (bytemuck::cast_slice_mut(&mut clocks), bytemuck::cast_slice(&limits));
        let offsets: &[f32] = bytemuck::cast_slice(offsets);
        for ((clock, limit), offset) in clocks.iter_mut().zip(limits).zip(offsets) {
            *clock += limit + offset;
        }
        black_box(clocks);
    })
}
