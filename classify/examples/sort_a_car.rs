//! Builds a car from boxes, and prints what each tier does with its parts.

use glam::{Vec3, vec3};
use railod_classify::{Bounds, Part, State, Triangle, find_lamps, sort};

fn part(path: &str, min: Vec3, max: Vec3, lit: bool) -> Part {
    let triangles = Bounds { min, max }.triangles().map(|triangle| Triangle { lit, ..triangle });
    Part::fixed(path, State::new(triangles.into()))
}

fn main() {
    let parts = [
        part("shell.csv", vec3(-1.5, 1.0, -10.0), vec3(1.5, 3.8, 10.0), false),
        part("benches.csv", vec3(-1.2, 1.2, -9.0), vec3(1.2, 2.2, 9.0), false),
        part("ceiling light.csv", vec3(-0.1, 3.3, -8.0), vec3(0.1, 3.4, 8.0), true),
        part("headlight.csv", vec3(0.7, 1.5, 10.0), vec3(0.9, 1.7, 10.02), true),
        part("Couplers/front.csv", vec3(-0.2, 0.8, 10.0), vec3(0.2, 1.0, 10.6), false),
        part("horn.csv", vec3(0.4, 3.8, 9.0), vec3(0.5, 3.9, 9.4), false),
    ];
    let sorting = sort(&parts, [0.5, 1.0]);
    println!("body: {:.2} m", sorting.body.size());
    for (part, sorted) in parts.iter().zip(&sorting.parts) {
        let tier = sorted
            .hidden_from()
            .map_or("never hidden".into(), |tier| format!("hidden from {tier}"));
        println!("{:20}{:10}{tier:15}{}", part.path, sorted.class.name(), sorted.class);
    }
    if let Some(Bounds { min, max }) = sorting.dark_box {
        println!("dark box: {min:.2} to {max:.2}");
    }
    for lamp in find_lamps(&parts) {
        println!("lamp at {:.2}, radius {:.2} m, facing {}", lamp.centre, lamp.radius, lamp.facing);
    }
}
