//! A texture's place in the atlas, and the texels that go there.
//!
//! Each texture keeps its own size, with its smaller levels stacked to its right. The shader finds
//! them by [`level_rect`], and wraps and clamps by itself, so neighbours never bleed. Round each level
//! runs a border of one texel from its opposite edge, so that a repeating texture has no seam.

use glam::{UVec2, uvec2};
use railod_world::mesh::{Alpha, Mip, Texture};

/// The origin and size of a mip level, from the origin of level 0. `texture.wgsl` repeats this.
pub(super) fn level_rect(size: UVec2, level: u32) -> (UVec2, UVec2) {
    let origin = match level {
        0 => UVec2::ZERO,
        _ => uvec2(size.x + 2, size.y - (size.y >> (level - 1)) + 3 * (level - 1)),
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

/// Each level from `size` down, bordered, and multiplied by alpha so that filtering leaves no fringe.
pub(super) fn levels(texture: &Texture, size: UVec2) -> Vec<Vec<[u8; 4]>> {
    let chain = std::iter::successors(Some(texture.top()), |mip| mip.halved());
    let wanted = chain.filter(|mip| uvec2(mip.width, mip.height).cmple(size).all());
    wanted.map(|mip| bordered(&mip, texture.alpha)).collect()
}

fn bordered(mip: &Mip, alpha: Alpha) -> Vec<[u8; 4]> {
    let rows = mip.pixels.chunks(mip.width.max(1) as usize);
    let mut pixels = Vec::with_capacity((mip.width as usize + 2) * (mip.height as usize + 2));
    for row in rows.clone().next_back().into_iter().chain(rows.clone()).chain(rows.take(1)) {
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
