//! Quick looks at the texture under a triangle.

use glam::{Vec2, Vec4};
use railod_models::{Material, srgb_to_linear};

/// `side` squared evenly spread texels, as linear colour and straight alpha. White where there is no texture.
pub(super) fn under(
    material: &Material,
    [a, b, c]: [Vec2; 3],
    side: u32,
) -> impl Iterator<Item = Vec4> {
    (0..side * side).map(move |index| {
        let Some(texture) = material.day.as_deref().filter(|texture| !texture.pixels.is_empty())
        else {
            return Vec4::ONE;
        };
        // The middles of a grid of small triangles, half of them folded in from beyond the long edge.
        let at =
            (Vec2::new((index % side) as f32, (index / side) as f32) + 1.0 / 3.0) / side as f32;
        let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
        let uv = a + (b - a) * at.x + (c - a) * at.y;
        let [x, y] = [(0, texture.width), (1, texture.height)].map(|(axis, size)| {
            let at = if material.repeat[axis] { uv[axis].rem_euclid(1.0) } else { uv[axis] };
            ((at * size as f32) as usize).min(size as usize - 1)
        });
        let [r, g, b, alpha] = texture.pixels[y * texture.width as usize + x];
        Vec4::new(srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), f32::from(alpha) / 255.0)
    })
}
