//! The dark, half-clear sheet that authors lay on the ground under a car.

use glam::{Vec2, Vec3, Vec3Swizzles};
use railod_mesh::{Blend, Bounds, Camera, Lens, Material, Mesh, Triangle, render};

use crate::quads::Quads;

/// A shadow lies no higher over the rails than this.
const HIGHEST: f32 = 0.25;
/// The cosine from the vertical within which a sheet lies on the ground.
const LEVEL: f32 = 0.99;
/// Pixels across and along the car. Only sums are taken of them, so few will do.
const SIZE: [usize; 2] = [32, 192];
/// How far a shadow may reach beyond its car's box, in metres.
const MARGIN: f32 = 1.0;
/// A smaller one, in square metres, is hidden by the car from afar.
const SMALLEST: f32 = 2.0;
/// One with less alpha would not show.
const FAINTEST: f32 = 0.05;
/// The sheet stays glass, so that it blends with the track and writes no depth.
const DARKEST: f32 = 0.95;

/// Whether a triangle is part of a shadow on the ground: level glass near the rails.
pub fn is_shadow(triangle: &Triangle) -> bool {
    triangle.blend == Blend::Glass
        && triangle.bounds().max.y < HIGHEST
        && triangle.normal().y.abs() > LEVEL
}

/// Adds one even rectangle with the same middle, spread and darkness as `shadow`.
pub(super) fn add(model: &mut Mesh, shadow: &Mesh, car: Bounds) -> Option<()> {
    let (min, max) = (car.min - MARGIN, car.max + MARGIN);
    let scale = (Vec2::from_array(SIZE.map(|side| side as f32)) / (max - min).xz()).min_element();
    let middle = min.midpoint(max).with_y(0.0);
    let frame = render(
        shadow,
        &Camera::new(middle, Vec3::NEG_Y, Lens::Orthographic(scale), SIZE),
        |fragment| fragment.lit_by(Vec3::ONE),
    );

    let (mut mass, mut color, mut sum, mut squares) = (0.0, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
    for (pixel, &coverage) in
        frame.coverage.iter().enumerate().filter(|(_, coverage)| **coverage > 0.0)
    {
        let across = ((pixel % SIZE[0]) as f32 + 0.5 - SIZE[0] as f32 / 2.0) / scale;
        let along = (SIZE[1] as f32 / 2.0 - (pixel / SIZE[0]) as f32 - 0.5) / scale;
        let offset = Vec3::new(across, -frame.depth[pixel], along);
        (mass, sum, squares) =
            (mass + coverage, sum + offset * coverage, squares + offset * offset * coverage);
        color += frame.values[pixel];
    }
    let centre = sum / mass;
    // An even spread over a length l has a variance of l² / 12.
    let half = (3.0 * (squares / mass - centre * centre)).max(Vec3::ZERO).sqrt();
    let area = 4.0 * half.x * half.z;
    let alpha = mass / (scale * scale) / area;
    (area > SMALLEST && alpha > FAINTEST && (min.y - MARGIN..max.y).contains(&centre.y)).then(
        || {
            let mut quads = Quads::default();
            let sheet = quads.add_level(
                (middle + centre - half).max(min),
                (middle + centre + half).min(max),
                centre.y,
            );
            let color = (color / mass).max(Vec3::ZERO).min(Vec3::ONE);
            model.add(Material::plain(color.extend(alpha.min(DARKEST))), quads.flat(sheet));
        },
    )
}
