//! Times choosing and clustering the nearest 3,648 of 100,000 lights, beside doing so by a full sort.

use std::hint::black_box;
use std::time::Instant;

use glam::{Quat, Vec2, Vec3};
use railod_lights::{
    Budget, Candidate, ClusterGrid, Cone, Frustum, Light, LightState, PreparedLight, Selector,
    Shape,
};

const LIGHTS: usize = 100_000;
const FRAMES: usize = 200;
const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 30.0;

/// Lights in no order, along 20 km of line 100 m wide.
fn route() -> Vec<Light> {
    let mut seed = 1u32;
    let mut random = |from: f32, to: f32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        from + (to - from) * (seed >> 8) as f32 / (1 << 24) as f32
    };
    let size = Vec2::new(2.0, 1.0);
    let shapes = [
        Shape::Point,
        Shape::Spot,
        Shape::Line { length: 10.0 },
        Shape::Area { size },
        Shape::Circle { radius: 0.5 },
        Shape::Projected { size },
    ];
    (0..LIGHTS)
        .map(|_| {
            let position =
                Vec3::new(random(-50.0, 50.0), random(1.0, 6.0), random(-10_000.0, 10_000.0));
            Light::new(shapes[random(0.0, 6.0) as usize], position, random(5.0, 15.0), 5000.0)
                .aimed(random(0.0, 6.0), random(2.6, 3.1), 0.0)
                .with_cone(Cone::from_degrees(20.0, 50.0))
        })
        .collect()
}

/// The squared distances' bits above the indices, in order: the fastest sort that `std` offers.
fn sort_all(candidates: &[Candidate], order: &mut Vec<u64>) {
    order.clear();
    order.extend(
        candidates.iter().zip(0..).map(|(light, index)| {
            u64::from(light.position.length_squared().to_bits()) << 32 | index
        }),
    );
    order.sort_unstable();
}

/// The nearest lights of each kind that reach the view, from the sorted order.
fn take_nearest(order: &[u64], lights: &[Light], frustum: &Frustum, chosen: &mut Vec<usize>) {
    let mut taken = [0; 6];
    chosen.clear();
    for index in order.iter().map(|&rank| rank as u32 as usize) {
        let (light, kind) = (&lights[index], lights[index].shape.kind());
        let in_front = light.position.z > -light.reach();
        if taken[kind as usize] < Budget::MAX.of(kind) && in_front && frustum.is_reached_by(light) {
            taken[kind as usize] += 1;
            chosen.push(index);
            if chosen.len() == Budget::MAX.total() {
                break;
            }
        }
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let mut lights = route();
    let frustum = Frustum::new(Quat::IDENTITY, 45f32.to_radians(), 16.0 / 9.0, 2000.0);
    let grid = ClusterGrid::new(&frustum, [16, 9, 24], 4.0);
    let (mut selector, mut states) = (Selector::new(), vec![LightState::default(); LIGHTS]);
    let (mut offsets, mut indices) = (vec![0; grid.cluster_count() + 1], vec![0; 1 << 20]);
    let (mut order, mut sorted, mut prepared) =
        (Vec::new(), Vec::new(), Vec::<PreparedLight>::new());

    let mut frames = Vec::new();
    for _ in 0..FRAMES {
        lights.iter_mut().for_each(|light| light.position.z -= SPEED * DT);
        let candidates: Vec<_> = lights.iter().map(|light| Candidate::new(light, true)).collect();
        let mut copy = candidates.clone();
        let distance = |light: &Candidate| light.position.length_squared();
        frames.push([
            milliseconds(|| {
                selector.select(
                    &Budget::MAX,
                    &frustum,
                    &candidates,
                    &mut states,
                    |i| lights[i],
                    DT,
                );
            }),
            milliseconds(|| {
                prepared.clear();
                prepared
                    .extend(selector.chosen().iter().map(|light| lights[light.index].prepared()));
            }),
            milliseconds(|| {
                black_box(grid.assign(&prepared, &mut offsets, &mut indices)).expect("room enough");
            }),
            milliseconds(|| sort_all(&candidates, &mut order)),
            milliseconds(|| take_nearest(&order, &lights, &frustum, &mut sorted)),
            milliseconds(|| {
                black_box(&mut copy).sort_by(|a, b| distance(a).total_cmp(&distance(b)))
            }),
        ]);
        assert_eq!((prepared.len(), sorted.len()), (Budget::MAX.total(), Budget::MAX.total()));
    }

    let [choose, prepare, cluster, sort, take, plain_sort] = std::array::from_fn(|step| {
        let mut times: Vec<f64> = frames.iter().map(|frame| frame[step]).collect();
        times.sort_by(f64::total_cmp);
        times[FRAMES / 2]
    });
    println!("Medians of {FRAMES} frames, in ms");
    println!("choose {choose:.3}, prepare {prepare:.3}, cluster {cluster:.3}");
    println!("{} entries in {} clusters", offsets[grid.cluster_count()], grid.cluster_count());
    println!("taking the nearest from a sorted list {take:.3}");
    for (name, sort) in [("packed keys, sort_unstable", sort), ("lights, sort_by", plain_sort)] {
        println!("A full sort of {name}: {sort:.3}");
        println!("  over choosing:                {:.1}x", sort / choose);
        println!("  over choosing and clustering: {:.1}x", sort / (choose + cluster));
        println!("  with taking, over choosing:   {:.1}x", (sort + take) / choose);
    }
}
