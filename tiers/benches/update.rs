//! One frame of level updates, by the number of cars: `cargo bench -p railod-tiers`.

use divan::Bencher;
use glam::Vec3;
use railod_tiers::{CarLod, Fleet, FleetView, Ladder, Preset, View};

const CARS: [usize; 3] = [1_000, 10_000, 100_000];
const DT: f32 = 1.0 / 60.0;

fn main() {
    divan::main();
}

/// Gives each frame's offsets, for cars up to 1,500 m from a camera that moves at 30 m/s.
fn drive(cars: usize) -> impl FnMut() -> Vec<Vec3> {
    let mut travelled = 0.0;
    move || {
        travelled += 30.0 * DT;
        (0..cars)
            .map(|car| Vec3::Z * (3000.0 * (car as f32 * 0.618_034).fract() - 1500.0 - travelled))
            .collect()
    }
}

#[divan::bench(args = CARS, sample_size = 1)]
fn fleet(bencher: Bencher, cars: usize) {
    let (ladders, mut fleet) = ([Ladder::built_in(Preset::Balanced)], Fleet::new(Vec::new()));
    (0..cars).for_each(|_| _ = fleet.push_growing(0));
    bencher.counter(cars).with_inputs(drive(cars)).bench_local_refs(|offsets| {
        divan::black_box(&mut fleet).update(&ladders, offsets, FleetView::default(), DT);
    });
}

#[divan::bench(args = CARS, sample_size = 1)]
fn one_car_at_a_time(bencher: Bencher, cars: usize) {
    let ladder = Ladder::built_in(Preset::Balanced);
    let mut lods = vec![CarLod::new(&ladder, View::at(0.0)); cars];
    bencher.counter(cars).with_inputs(drive(cars)).bench_local_refs(|offsets| {
        for (lod, &offset) in lods.iter_mut().zip(&*offsets) {
            divan::black_box(lod.update(&ladder, View::from_offset(offset), DT));
        }
    });
}
