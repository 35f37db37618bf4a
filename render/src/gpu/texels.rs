//! A texture's place in the atlas, and the texels that go there.
//!
//! Each texture keeps its own size, with level 1 to its right and the rest in a row under that. The shader
//! finds them by [`level_rect`], and wraps and clamps by itself, so neighbours never bleed. Round each level
//! runs a border of one texel from its opposite edge, so that a repeating texture has no seam.

use std::ops::Range;

use glam::{UVec2, uvec2};
use railod_world::mesh::{Alpha, Mip, Texture};

/// The origin and size of a mip level, from the origin of level 0. `texture.wgsl` repeats this.
pub(super) fn level_rect(size: UVec2, level: u32) -> (UVec2, UVec2) {
    let origin = match level {
        0 => UVec2::ZERO,
        1 => uvec2(size.x + 2, 0),
        _ => {
            let along = size.x / 2 - (size.x >> (level - 1)) + 3 * (level - 2);
            uvec2(size.x + 2 + along, size.y / 2 + 3)
        }
    };
    (origin, (size >> level).max(UVec2::ONE))
}

pub(super) fn level_rects(size: UVec2) -> impl Iterator<Item = (UVec2, UVec2)> {
    (0..=size.max_element().ilog2()).map(move |level| level_rect(size, level))
}

/// The room that a texture takes with all its levels and their borders.
pub(super) fn footprint(size: UVec2) -> UVec2 {
    level_rects(size).fold(size, |end, (origin, size)| end.max(origin + size)) + 2
}

/// Each level of a texture that has been halved some times.
pub(super) fn levels(texture: &Texture, halvings: u32) -> Vec<Mip<'_>> {
    let first = Some(texture.level(halvings)).filter(|mip| !mip.pixels.is_empty());
    std::iter::successors(first, |mip| mip.halved()).collect()
}

/// Some rows of a level with its border, multiplied by alpha so that filtering leaves no fringe.
pub(super) fn bordered(mip: &Mip, rows: Range<u32>, alpha: Alpha) -> Vec<[u8; 4]> {
    let width = mip.width as usize;
    let mut pixels = Vec::with_capacity((width + 2) * rows.len());
    for y in rows.map(|y| (y + mip.height - 1) % mip.height) {
        let row = &mip.pixels[y as usize * width..][..width];
        pixels.extend(row.last());
        pixels.extend_from_slice(row);
        pixels.extend(row.first());
    }
    if alpha != Alpha::Opaque {
        for [color @ .., alpha] in &mut pixels {
            *color = color.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_two_levels_overlap_or_leave_their_room(width in 1..3000_u32, height in 1..3000_u32) {
            let size = uvec2(width, height);
            let rects: Vec<_> = level_rects(size).map(|(origin, size)| (origin, origin + size + 2)).collect();
            for (index, &(min, max)) in rects.iter().enumerate() {
                prop_assert!(max.cmple(footprint(size)).all());
                prop_assert!(!rects[..index].iter().any(|&(a, b)| (min.cmplt(b) & a.cmplt(max)).all()));
            }
        }
    }
}
