//! Copies the used parts of many textures into one page.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{BVec2, Vec2, Vec4};
use railod_mesh::{Cell, Texture, Vertex, pack, srgb};
use rayon::prelude::*;

/// Keeps neighbours apart down to the second mip map, by when the next level has taken over.
const BORDER: usize = 3;
const LARGEST_PAGE: usize = 4096;
/// Patches shrink a little rather than double a page.
const MOST_OVERFILL: f32 = 1.2;
const MOST_TAPS: f32 = 6.0;

/// What some triangles show.
#[derive(Clone)]
pub(super) struct Paint {
    /// By day and by night.
    pub(super) textures: [Option<Arc<Texture>>; 2],
    pub(super) repeat: [bool; 2],
    /// Linear colour and alpha, by which the textures are multiplied.
    pub(super) tint: Vec4,
}

/// Triangles whose texture coordinates are to be moved to a page.
pub(super) struct Painted<'a> {
    pub(super) paint: Paint,
    pub(super) triangles: &'a mut [[Vertex; 3]],
    pub(super) texels_a_metre: f32,
}

/// A rectangle of a texture.
#[derive(Clone, Copy)]
struct Patch {
    from: Vec2,
    to: Vec2,
    /// How many texels the whole texture would take at this fineness.
    density: Vec2,
}

impl Patch {
    /// Also moves a triangle of a repeating texture to the first repeat.
    fn under(corners: &mut [Vertex; 3], paint: &Paint, texels_a_metre: f32) -> Self {
        let Some(size) = paint.size() else {
            corners.iter_mut().for_each(|corner| corner.uv = Vec2::ZERO);
            return Self { from: Vec2::ZERO, to: Vec2::ZERO, density: Vec2::ZERO };
        };
        corners.iter_mut().filter(|it| !it.uv.is_finite()).for_each(|it| it.uv = Vec2::ZERO);
        let least = corners[0].uv.min(corners[1].uv).min(corners[2].uv);
        let whole =
            Vec2::select(BVec2::from_array(paint.repeat), (least + 1e-3).floor(), Vec2::ZERO);
        corners.iter_mut().for_each(|corner| corner.uv -= whole);
        let (from, to) = (least - whole, corners[0].uv.max(corners[1].uv).max(corners[2].uv));
        let span = [0, 1].map(|axis| texture_span(corners, axis).map_or(0.0, |(span, _)| span));
        let most = (LARGEST_PAGE / 2) as f32 / (to - from).max(Vec2::splat(1e-6));
        Self { from, to, density: (Vec2::from(span) * texels_a_metre).min(size).min(most) }
    }

    fn texels(self) -> Vec2 {
        ((self.to - self.from) * self.density).max(Vec2::ONE)
    }

    fn room(self) -> f32 {
        (self.texels() + 2.0 * BORDER as f32).element_product()
    }

    fn with(self, other: Self) -> Self {
        let density = self.density.max(other.density);
        Self { from: self.from.min(other.from), to: self.to.max(other.to), density }
    }

    /// Lays it on the texture's own texels where it keeps them all, so that copying blurs nothing.
    fn snapped(self, size: Vec2) -> Self {
        let is_whole = self.density.cmpge(size);
        let from = Vec2::select(is_whole, (self.from * size + 1e-2).floor() / size, self.from);
        let to = Vec2::select(is_whole, (self.to * size - 1e-2).ceil() / size, self.to);
        Self { from, to: to.max(from), ..self }
    }
}

/// How many metres a whole texture spans on a triangle, along u or v, and twice the triangle's area.
/// `None` for one that is smeared with a single row of texels.
pub(super) fn texture_span([a, b, c]: &[Vertex; 3], axis: usize) -> Option<(f32, f32)> {
    let (along_b, along_c) = (b.position - a.position, c.position - a.position);
    let crossed = (along_b * (c.uv - a.uv)[axis] - along_c * (b.uv - a.uv)[axis]).length();
    let twice_area = along_b.cross(along_c).length();
    (crossed > twice_area / 1000.0).then(|| (twice_area / crossed, twice_area))
}

impl Paint {
    fn size(&self) -> Option<Vec2> {
        self.textures.iter().flatten().map(|texture| texture.size()).reduce(Vec2::max)
    }

    fn key(&self) -> impl std::hash::Hash + Eq + use<> {
        let address =
            |texture: &Option<Arc<Texture>>| texture.as_ref().map(|it| Arc::as_ptr(it).addr());
        (self.textures.each_ref().map(address), self.repeat, self.tint.to_array().map(f32::to_bits))
    }

    /// The stored values of a cell's texels, in rows.
    fn fill(&self, time: usize, patch: Patch, [width, height]: [usize; 2]) -> Vec<Vec4> {
        let tinted = |texel: Vec4| {
            let color = srgb::encode(srgb::decode(texel.truncate()) * self.tint.truncate());
            color.extend(texel.w * self.tint.w)
        };
        let Some(texture) = &self.textures[time] else {
            return vec![tinted(Vec4::ONE); width * height];
        };
        let step = (patch.to - patch.from) / inside([width, height]);
        let spanned = step * texture.size();
        let footprint =
            (spanned.min_element() / 2.0).max(spanned.max_element() / MOST_TAPS).max(1.0);
        let taps = (spanned / footprint - 1e-2).ceil().max(Vec2::ONE);
        let texel = |index: usize| {
            let corner = Vec2::new((index % width) as f32, (index / width) as f32) - BORDER as f32;
            let mut sum = Vec4::ZERO;
            for tap in 0..taps.element_product() as usize {
                let within = Vec2::new(tap as f32 % taps.x, (tap as f32 / taps.x).floor()) + 0.5;
                let uv = patch.from + (corner + within / taps) * step;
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

fn inside(cell: [usize; 2]) -> Vec2 {
    Vec2::from_array(cell.map(|side| (side - 2 * BORDER) as f32))
}

/// The smallest page, with sides that are powers of two, that about holds these patches.
fn page_for(patches: &[(usize, Patch)]) -> [usize; 2] {
    let needed = patches.iter().map(|(_, patch)| patch.room()).sum::<f32>() / MOST_OVERFILL;
    let largest = patches.iter().map(|(_, patch)| patch.texels()).fold(Vec2::ZERO, Vec2::max);
    let least = largest / MOST_OVERFILL.sqrt() + 2.0 * BORDER as f32;
    let side = |texels: f32| (texels.ceil() as usize).min(LARGEST_PAGE).next_power_of_two();
    let width = side(needed.sqrt().max(least.x));
    [width, side((needed / width as f32).max(least.y))]
}

/// A page by day, and by night if the paints have that, with the triangles' coordinates moved to it.
/// `None` if there are too many patches for any page.
pub(super) fn page(all: &mut [Painted], is_solid: bool) -> Option<[Option<Arc<Texture>>; 2]> {
    let mut wanted: Vec<(usize, usize, Patch)> = Vec::new();
    for (owner, Painted { paint, triangles, texels_a_metre }) in all.iter_mut().enumerate() {
        let patches = triangles.iter_mut().map(|it| Patch::under(it, paint, *texels_a_metre));
        wanted.extend(patches.enumerate().map(|(triangle, patch)| (owner, triangle, patch)));
    }
    wanted.sort_by(|a, b| b.2.room().total_cmp(&a.2.room()));

    // Each patch follows one of those whose paint it has.
    let (mut patches, mut by_paint) = (Vec::<(usize, Patch)>::new(), HashMap::new());
    let join = |&(owner, _, patch): &(usize, usize, Patch)| {
        let known: &mut Vec<usize> = by_paint.entry(all[owner].paint.key()).or_default();
        let growth = |at: usize| patches[at].1.with(patch).room() - patches[at].1.room();
        let best = known.iter().map(|&at| (at, growth(at))).min_by(|a, b| a.1.total_cmp(&b.1));
        let fits = |at: usize| {
            patches[at].1.with(patch).texels().max_element() <= LARGEST_PAGE as f32 / 2.0
        };
        if let Some((at, _)) = best.filter(|&(at, growth)| growth <= patch.room() && fits(at)) {
            patches[at].1 = patches[at].1.with(patch);
            return at;
        }
        known.push(patches.len());
        patches.push((owner, patch));
        patches.len() - 1
    };
    let places: Vec<usize> = wanted.iter().map(join).collect();
    for (owner, patch) in &mut patches {
        *patch = all[*owner].paint.size().map_or(*patch, |size| patch.snapped(size));
    }

    let extents: Vec<Vec2> = patches.iter().map(|(_, patch)| patch.texels() - 1e-2).collect();
    let doubled = |&[width, height]: &[usize; 2]| {
        let next = if height < width { [width, 2 * height] } else { [2 * width, height] };
        Some(next).filter(|next| next.iter().all(|&side| side <= LARGEST_PAGE))
    };
    let is_fine = |cells: &Vec<Cell>, size: &[usize; 2]| {
        let given: f32 = cells.iter().map(|cell| inside(cell.size).element_product()).sum();
        let asked: f32 = extents.iter().map(|extent| extent.element_product()).sum();
        given * MOST_OVERFILL.powi(2) >= asked || doubled(size).is_none()
    };
    let (size, cells) =
        std::iter::successors(Some(page_for(&patches)), doubled).find_map(|size| {
            Some((size, pack(&extents, size, BORDER, 1.0).filter(|cells| is_fine(cells, &size))?))
        })?;

    for (&(owner, triangle, _), at) in wanted.iter().zip(places) {
        let (Patch { from, to, .. }, cell) = (patches[at].1, cells[at]);
        for Vertex { uv, .. } in &mut all[owner].triangles[triangle] {
            let share = Vec2::select(to.cmpgt(from), (*uv - from) / (to - from), Vec2::splat(0.5));
            let corner = Vec2::from_array(cell.corner.map(|at| (at + BORDER) as f32));
            *uv = (corner + share * inside(cell.size)) / Vec2::from_array(size.map(|it| it as f32));
        }
    }
    let paints: Vec<&Paint> = all.iter().map(|painted| &painted.paint).collect();
    let has_night = paints.iter().any(|paint| paint.textures[1].is_some());
    Some([0, 1].map(|time| {
        (time == 0 || has_night).then(|| {
            let fill = |(&(owner, patch), cell): (&(usize, Patch), &Cell)| {
                let texels = paints[owner].fill(time, patch, cell.size).into_iter();
                let texels = texels.map(|texel| if is_solid { texel.with_w(1.0) } else { texel });
                Texture::from_stored(cell.size[0] as u32, cell.size[1] as u32, texels).pixels
            };
            let filled: Vec<_> = patches.par_iter().zip(&cells).map(fill).collect();
            let mut pixels =
                vec![[128, 128, 128, if is_solid { 255 } else { 0 }]; size[0] * size[1]];
            for (texels, Cell { corner: [x, y], size: [width, _] }) in filled.iter().zip(&cells) {
                for (row, texels) in texels.chunks(*width).enumerate() {
                    pixels[(y + row) * size[0] + x..][..*width].copy_from_slice(texels);
                }
            }
            Arc::new(Texture::new(size[0] as u32, size[1] as u32, pixels))
        })
    }))
}
