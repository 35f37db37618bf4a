//! Copies the used parts of many textures into one page.

mod paint;
mod patch;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use railod_mesh::{Cell, Texture, Vertex, pack};

pub(crate) use self::paint::{Paint, Placed, painted_page};
use self::patch::LARGEST_PATCH;
pub(crate) use self::patch::{Patch, texture_span};

/// Keeps neighbours apart down to the second mip map, by when the next level has taken over.
const BORDER: usize = 3;
const LARGEST_PAGE: usize = 4096;
/// Patches shrink a little rather than double a page.
const MOST_OVERFILL: f32 = 1.2;

/// Triangles whose texture coordinates are to be moved to a page.
pub(crate) struct Painted<'a> {
    pub(crate) paint: Paint,
    pub(crate) triangles: &'a mut [[Vertex; 3]],
    pub(crate) texels_a_metre: f32,
}

impl Patch {
    fn room(self) -> f32 {
        (self.texels() + 2.0 * BORDER as f32).element_product()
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
pub(crate) fn page(all: &mut [Painted], is_solid: bool) -> Option<[Option<Arc<Texture>>; 2]> {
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
        let fits = |at: usize| patches[at].1.with(patch).texels().max_element() <= LARGEST_PATCH;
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

    let on_page = |(&(_, patch), cell)| Placed { patch, cell, border: [BORDER; 2] };
    let placed: Vec<_> = patches.iter().zip(cells).map(on_page).collect();
    for (&(owner, triangle, _), at) in wanted.iter().zip(places) {
        for Vertex { uv, .. } in &mut all[owner].triangles[triangle] {
            *uv = placed[at].moved(*uv, size);
        }
    }
    let paints = patches.iter().map(|&(owner, _)| &all[owner].paint);
    Some(painted_page(size, &paints.zip(placed).collect::<Vec<_>>(), is_solid))
}
