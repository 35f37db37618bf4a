//! The Rust side of `scripts/bench-bindings`, which sets it beside `csharp/Program.cs`.
//!
//! For each number of cars, prints the median nanoseconds of an update and how many reports it made.

use std::time::Instant;

use railod_world::glam::Vec3;
use railod_world::tiers::{Fleet, FleetView, Ladder, Preset, Zoom};

const FRAMES: usize = 4000;

fn main() {
    for cars in [100, 10_000] {
        let (ladders, mut fleet) = ([Ladder::built_in(Preset::Balanced)], Fleet::new(Vec::new()));
        (0..cars).for_each(|_| _ = fleet.push_growing(0));
        let (mut offsets, mut changes) = (vec![Vec3::ZERO; cars], Vec::with_capacity(cars));
        let (mut times, mut reports) = (Vec::with_capacity(FRAMES), 0);
        for frame in 0..FRAMES {
            // Cars lie up to 1,500 m from a camera that moves at 30 m/s.
            for (car, offset) in offsets.iter_mut().enumerate() {
                offset.z = ((car * 3709 + frame) % 6000) as f32 / 2.0 - 1500.0;
            }
            let start = Instant::now();
            let view =
                FleetView { zoom: Zoom::from_fov(std::hint::black_box(0.8)), occupied: None };
            changes.clear();
            fleet.update_reporting(&ladders, &offsets, view, 1.0 / 60.0, |car, it| {
                changes.push((car, it))
            });
            times.push(start.elapsed());
            reports += std::hint::black_box(&changes).len();
        }
        times.sort();
        println!("{cars} {} {reports}", times[FRAMES / 2].as_nanos());
    }
}
