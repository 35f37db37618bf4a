//! Filling a page's texels.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use railod_mesh::{Cell, Texture, srgb};
use rayon::prelude::*;

use super::Patch;

const MOST_TAPS: f32 = 6.0;

/// What some triangles show.
#[derive(Clone)]
pub(crate) struct Paint {
    /// By day and by night.
    pub(crate) textures: [Option<Arc<Texture>>; 2],
    pub(crate) repeat: [bool; 2],
    /// Linear colour and alpha, by which the textures are multiplied.
    pub(crate) tint: Vec4,
}

/// A patch on a page.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) patch: Patch,
    /// With its border.
    pub(crate) cell: Cell,
    pub(crate) border: [usize; 2],
}

impl Placed {
    /// Where a point of the texture lies on a page of this size.
    pub(crate) fn moved(&self, uv: Vec2, page: [usize; 2]) -> Vec2 {
        let [corner, size, border, page] = [self.cell.corner, self.cell.size, self.border, page]
            .map(|texels| Vec2::from(texels.map(|it| it as f32)));
        self.patch.moved(uv, corner + border, size - 2.0 * border) / page
    }
}

/// A page by day, and by night if the paints have that.
pub(crate) fn painted_page(
    size: [usize; 2],
    patches: &[(&Paint, Placed)],
    is_solid: bool,
) -> [Option<Arc<Texture>>; 2] {
    let has_night = patches.iter().any(|(paint, _)| paint.textures[1].is_some());
    [0, 1].map(|time| {
        (time == 0 || has_night).then(|| {
            let filled: Vec<_> =
                patches.par_iter().map(|(paint, at)| paint.fill(time, at)).collect();
            let mut pixels = vec![[128, 128, 128, 0]; size[0] * size[1]];
            for (texels, (_, Placed { cell, .. })) in filled.iter().zip(patches) {
                let Cell { corner: [x, y], size: [width, _] } = *cell;
                for (row, texels) in texels.chunks(width).enumerate() {
                    pixels[(y + row) * size[0] + x..][..width].copy_from_slice(texels);
                }
            }
            pixels.iter_mut().filter(|_| is_solid).for_each(|[.., alpha]| *alpha = u8::MAX);
            Arc::new(Texture::new(size[0] as u32, size[1] as u32, pixels))
        })
    })
}

impl Paint {
    pub(crate) fn size(&self) -> Option<Vec2> {
        self.textures.iter().flatten().map(|texture| texture.size()).reduce(Vec2::max)
    }

    pub(crate) fn key(&self) -> impl std::hash::Hash + Eq + use<> {
        let address =
            |texture: &Option<Arc<Texture>>| texture.as_ref().map(|it| Arc::as_ptr(it).addr());
        (self.textures.each_ref().map(address), self.repeat, self.tint.to_array().map(f32::to_bits))
    }

    /// The texels of a cell that holds a patch within a border, in rows.
    fn fill(&self, time: usize, Placed { patch, cell, border }: &Placed) -> Vec<[u8; 4]> {
        let ([width, height], border) = (cell.size, Vec2::from(border.map(|it| it as f32)));
        let step =
            (patch.to - patch.from) / (Vec2::new(width as f32, height as f32) - 2.0 * border);
        let texture = self.textures[time].as_deref();
        let first = texture.map(|texture| patch.from * texture.size() - border);
        let is_whole = |texture: &&Texture| {
            (step * texture.size()).abs_diff_eq(Vec2::ONE, 1e-4)
                && first.is_some_and(|first| first.abs_diff_eq(first.round(), 1e-2))
        };
        match texture.filter(is_whole).zip(first).filter(|_| self.tint.truncate() == Vec3::ONE) {
            Some((texture, first)) => self.copied(texture, first.round(), cell.size),
            None => {
                let texels = self.resampled(time, patch.from - border * step, step, cell.size);
                Texture::from_stored(width as u32, height as u32, texels).pixels
            }
        }
    }

    /// Even clear texels keep their colours, which show in OpenBVE's mip maps.
    fn copied(&self, texture: &Texture, first: Vec2, [width, height]: [usize; 2]) -> Vec<[u8; 4]> {
        let sources = |axis: usize, count: usize| -> Vec<usize> {
            let side = texture.size()[axis] as i64;
            let source = |at: i64| {
                if self.repeat[axis] { at.rem_euclid(side) } else { at.clamp(0, side - 1) }
            };
            (0..count as i64).map(|at| source(first[axis] as i64 + at) as usize).collect()
        };
        let (columns, mut texels) = (sources(0, width), Vec::with_capacity(width * height));
        for row in sources(1, height) {
            let row = &texture.pixels[row * texture.width as usize..];
            texels.extend(columns.iter().map(|&column| row[column]));
        }
        if self.tint.w < 1.0 {
            texels
                .iter_mut()
                .for_each(|[.., alpha]| *alpha = (f32::from(*alpha) * self.tint.w + 0.5) as u8);
        }
        texels
    }

    /// Stored values, from the point `first` of the texture on.
    fn resampled(
        &self,
        time: usize,
        first: Vec2,
        step: Vec2,
        [width, height]: [usize; 2],
    ) -> Vec<Vec4> {
        let tinted = |texel: Vec4| {
            let color = srgb::encode(srgb::decode(texel.truncate()) * self.tint.truncate());
            color.extend(texel.w * self.tint.w)
        };
        let Some(texture) = &self.textures[time] else {
            return vec![tinted(Vec4::ONE); width * height];
        };
        let spanned = step * texture.size();
        let footprint =
            (spanned.min_element() / 2.0).max(spanned.max_element() / MOST_TAPS).max(1.0);
        let taps = (spanned / footprint - 1e-2).ceil().max(Vec2::ONE);
        let texel = |index: usize| {
            let corner = Vec2::new((index % width) as f32, (index / width) as f32);
            let mut sum = Vec4::ZERO;
            for tap in 0..taps.element_product() as usize {
                let within = Vec2::new(tap as f32 % taps.x, (tap as f32 / taps.x).floor()) + 0.5;
                let uv = first + (corner + within / taps) * step;
                let texel = texture.sample(uv, footprint, self.repeat);
                sum += (texel * texel.w).with_w(texel.w);
            }
            tinted((sum / sum.w.max(1e-6)).with_w(sum.w / taps.element_product()))
        };
        let mut texels: Vec<Vec4> = (0..width * height).map(texel).collect();
        // OpenBVE filters colour apart from alpha, so a black hole would leave a dark fringe.
        let sum: Vec4 = texels.iter().map(|texel| (texel * texel.w).with_w(texel.w)).sum();
        let mean = (sum / sum.w.max(1e-6)).with_w(0.0);
        texels.iter_mut().filter(|texel| texel.w <= 0.0).for_each(|texel| *texel = mean);
        texels
    }
}
