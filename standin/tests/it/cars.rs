//! Cars to test with, and ways to look at them.

use glam::{Vec3, vec3};
use railod_standin::{Camera, Car, LampPoint, Lens, Material, Scene, render};

pub(crate) const MIN: Vec3 = vec3(-1.5, 1.0, -10.0);
pub(crate) const MAX: Vec3 = vec3(1.5, 3.8, 10.0);
pub(crate) const CREAM: Vec3 = vec3(0.8, 0.75, 0.6);
pub(crate) const RED: Vec3 = vec3(0.6, 0.02, 0.02);
pub(crate) const SLATE: Vec3 = vec3(0.08, 0.09, 0.1);
pub(crate) const SEATS: Vec3 = vec3(0.1, 0.7, 0.2);

pub(crate) fn paint(color: Vec3) -> Material {
    Material::plain(color.extend(1.0))
}

pub(crate) fn car<'a>(scene: &'a Scene, lamps: &'a [LampPoint]) -> Car<'a> {
    Car { scene, min: MIN, max: MAX, lamps }
}

/// A cream car with a red stripe, a slate roof and two bogies. Its windows are open, with lit seats between them.
pub(crate) fn coach() -> Scene {
    let mut scene = Scene::default();
    for (color, from, to) in [(CREAM, 1.0, 1.8), (RED, 1.8, 2.2), (SLATE, 3.2, 3.8)] {
        scene.add_box(paint(color), MIN.with_y(from), MAX.with_y(to));
    }
    for z in [-10.0, -5.25, -0.5, 4.25, 9.0] {
        scene.add_box(paint(CREAM), vec3(-1.5, 2.2, z), vec3(1.5, 3.2, z + 1.0));
    }
    scene.add_box(
        Material { emissive: SEATS, ..paint(SEATS) },
        vec3(-0.9, 2.2, -9.0),
        vec3(0.9, 2.8, 9.0),
    );
    for z in [-8.5, 6.0] {
        scene.add_box(paint(Vec3::splat(0.3)), vec3(-1.0, 0.0, z), vec3(1.0, 1.0, z + 2.5));
    }
    scene
}

/// A plain red car whose roof stops 3 m short of its nose.
pub(crate) fn wedge() -> Scene {
    let mut scene = Scene::default();
    scene.add_box(paint(RED), MIN, MAX);
    scene
        .vertices
        .iter_mut()
        .filter(|corner| corner.position.y > 3.0 && corner.position.z > 0.0)
        .for_each(|corner| corner.position.z = 7.0);
    scene
}

/// The colour that one ray finds under `light`, and how far along from `through` it lies.
pub(crate) fn probe(scene: &Scene, through: Vec3, along: Vec3, light: f32) -> Option<(Vec3, f32)> {
    let camera = Camera::new(through, along, Lens::Orthographic(100.0), [1, 1]);
    let frame = render(scene, &camera, |fragment| fragment.lit_by(Vec3::splat(light)));
    frame.triangle[0].map(|_| (frame.values[0], frame.depth[0]))
}

/// The colour on the right flank, under white light.
pub(crate) fn flank(scene: &Scene, y: f32, z: f32) -> Option<Vec3> {
    probe(scene, vec3(0.0, y, z), Vec3::NEG_X, 1.0).map(|(color, _)| color)
}

#[track_caller]
pub(crate) fn assert_color(found: Option<Vec3>, expected: Vec3) {
    assert!(
        found.is_some_and(|found| found.abs_diff_eq(expected, 0.06)),
        "{found:?} is not {expected}"
    );
}
