//! Pieces to build cars from.

use glam::{Vec3, vec3};
use railod_classify::{Blend, Bounds, Class, Part, State, Triangle, sort};

pub(crate) const BALANCED: [f32; 2] = [0.5, 1.0];

pub(crate) fn cuboid(min: [f32; 3], max: [f32; 3]) -> Vec<Triangle> {
    Bounds { min: min.into(), max: max.into() }.triangles().into()
}

/// An upright or level rectangle that faces along an axis.
pub(crate) fn panel(centre: [f32; 3], facing: Vec3, width: f32, height: f32) -> Vec<Triangle> {
    let right = facing.cross(Vec3::Y).normalize_or(Vec3::X);
    let (right, up) = (right * width / 2.0, right.cross(facing) * height / 2.0);
    let [a, b, c, d] =
        [up - right, up + right, right - up, -right - up].map(|corner| Vec3::from(centre) + corner);
    vec![Triangle::new([a, b, c]), Triangle::new([a, c, d])]
}

pub(crate) fn lit(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|triangle| Triangle { lit: true, ..triangle }).collect()
}

pub(crate) fn blended(blend: Blend, triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles
        .into_iter()
        .map(|triangle| Triangle {
            blend,
            lit: triangle.lit || blend == Blend::Additive,
            ..triangle
        })
        .collect()
}

pub(crate) fn part(path: &str, triangles: Vec<Triangle>) -> Part {
    Part::fixed(path, State::new(triangles))
}

/// 3 m wide and 20 m long, from 1 m to 3.8 m high.
pub(crate) fn shell() -> Vec<Triangle> {
    cuboid([-1.5, 1.0, -10.0], [1.5, 3.8, 10.0])
}

/// The same, with each corner moved.
pub(crate) fn bent_shell(bend: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    shell().into_iter().map(|triangle| Triangle::new(triangle.corners.map(&bend))).collect()
}

pub(crate) fn saloon() -> Part {
    part("Interior/lining.csv", cuboid([-1.45, 1.1, -9.9], [1.45, 3.6, 9.9]))
}

pub(crate) fn near(a: Vec3, b: [f32; 3], within: f32) -> bool {
    a.abs_diff_eq(vec3(b[0], b[1], b[2]), within)
}

pub(crate) fn headlight() -> Part {
    part("headlight.csv", lit(panel([0.8, 1.6, 10.01], Vec3::Z, 0.2, 0.2)))
}

pub(crate) fn class_in_shell(part: Part) -> Class {
    sort(&[self::part("shell.csv", shell()), part], BALANCED).parts[1].class
}
