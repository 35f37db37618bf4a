//! A texture's place in the atlas, and the texels that go there.
//!
//! Each texture keeps its own size, with level 1 to its right and the rest in a row under that. The shader
//! finds them by [`level_rect`], and wraps and clamps by itself, so neighbours never bleed. Round each level
//! runs a border of one texel from its opposite edge, so that a repeating texture has no seam.

use glam::{UVec2, uvec2};
use railod_world::mesh::{Alpha, Mip, Texture};

/// A texture goes in strips of about this many, as wgpu keeps a copy of what is on its way.
const STRIP_TEXELS: u32 = 1 << 18;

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

fn level_rects(size: UVec2) -> impl Iterator<Item = (UVec2, UVec2)> {
    (0..=size.max_element().ilog2()).map(move |level| level_rect(size, level))
}

/// The room that a texture takes with all its levels and their borders.
pub(super) fn footprint(size: UVec2) -> UVec2 {
    level_rects(size).fold(size, |end, (origin, size)| end.max(origin + size)) + 2
}

/// A rectangle of the texels in a texture's room.
pub(super) struct Strip {
    /// From the room's corner.
    pub(super) offset: UVec2,
    pub(super) size: UVec2,
    pub(super) texels: Vec<[u8; 4]>,
}

/// A texture with all its levels, ready to upload.
pub(super) struct Levels<'a> {
    mips: Vec<Mip<'a>>,
    alpha: Alpha,
}

impl<'a> Levels<'a> {
    pub(super) fn of(texture: &'a Texture, halvings: u32) -> Self {
        let first = Some(texture.level(halvings)).filter(|mip| !mip.pixels.is_empty());
        Self {
            mips: std::iter::successors(first, |mip| mip.halved()).collect(),
            alpha: texture.alpha,
        }
    }

    /// The largest level, and then all the others together, as each write has a cost of its own.
    pub(super) fn strips(&self) -> impl Iterator<Item = Strip> {
        let whole = self.mips.first().map_or(UVec2::ZERO, |it| uvec2(it.width, it.height));
        [0..self.mips.len().min(1), 1..self.mips.len()].into_iter().flat_map(move |levels| {
            let placed = levels.map(move |it| (level_rect(whole, it as u32), &self.mips[it]));
            let corner = placed.clone().next().map_or(UVec2::ZERO, |((origin, _), _)| origin);
            let ends = placed.clone().map(|((origin, size), _)| origin + size + 2);
            let size = ends.fold(corner, UVec2::max) - corner;
            let rows = STRIP_TEXELS.div_ceil(size.x.max(1));
            (0..size.y).step_by(rows as usize).map(move |top| {
                let (offset, size) = (corner + UVec2::Y * top, size.with_y(rows.min(size.y - top)));
                let texels = vec![[0; 4]; size.element_product() as usize];
                let mut strip = Strip { offset, size, texels };
                placed.clone().for_each(|((origin, _), mip)| strip.paint(mip, origin));
                // So that filtering leaves no fringe.
                if self.alpha != Alpha::Opaque {
                    strip.texels.iter_mut().for_each(|texel| *texel = premultiplied(*texel));
                }
                strip
            })
        })
    }
}

impl Strip {
    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.texels[..]) as u64
    }

    /// Copies in its rows of a level, with the border whose corner is at `corner`.
    fn paint(&mut self, mip: &Mip, corner: UVec2) {
        let (width, left) = (mip.width as usize, (corner.x - self.offset.x) as usize);
        let rows = self.texels.chunks_exact_mut(self.size.x as usize).zip(self.offset.y..);
        for (row, y) in rows.filter(|(_, y)| (corner.y..corner.y + mip.height + 2).contains(y)) {
            let y = (y - corner.y + mip.height - 1) % mip.height;
            let own = &mip.pixels[y as usize * width..][..width];
            row[left + 1..][..width].copy_from_slice(own);
            (row[left], row[left + 1 + width]) = (own[width - 1], own[0]);
        }
    }
}

/// Works on two channels of a word at once, and rounds as dividing by 255 does.
fn premultiplied(pixel: [u8; 4]) -> [u8; 4] {
    const TWO: u32 = 0x00ff_00ff;
    let word = u32::from_le_bytes(pixel);
    let scaled = |channels: u32| {
        let product = (channels & TWO) * (word >> 24) + 0x0080_0080;
        ((product + ((product >> 8) & TWO)) >> 8) & TWO
    };
    (scaled(word) | (scaled((word | 0xff00_0000) >> 8) << 8)).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_value_times_every_alpha_rounds_to_the_nearest() {
        for (value, alpha) in (0..=255_u8).flat_map(|value| (0..=255_u8).map(move |it| (value, it)))
        {
            let scaled = |it: u8| (f32::from(it) * f32::from(alpha) / 255.0).round() as u8;
            let expected = [scaled(value), scaled(!value), scaled(value / 2), alpha];
            assert_eq!(premultiplied([value, !value, value / 2, alpha]), expected);
        }
    }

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
