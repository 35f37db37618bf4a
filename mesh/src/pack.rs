//! Packing rectangles into a texture.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use glam::Vec2;
use guillotiere::{SimpleAtlasAllocator, size2};

/// Each try is this much coarser than the last.
const COARSER: f32 = 0.95;
/// After this many, every rectangle is a thirty-thousandth of its first size.
const MOST_TRIES: usize = 200;
/// No texture is larger, and the packer multiplies sides as 32-bit numbers.
const LARGEST_SIDE: usize = 1 << 15;

/// A rectangle of texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The top left texel.
    pub corner: [usize; 2],
    /// Width and height.
    pub size: [usize; 2],
}

/// Lays out rectangles in a texture of `size`, at the largest scale up to `finest` texels a unit at
/// which they fit. Each has at least one texel, and `border` more on every side, which its cell includes.
/// `None` if there are too many.
pub fn pack(extents: &[Vec2], size: [usize; 2], border: usize, finest: f32) -> Option<Vec<Cell>> {
    let at_scale = |scale: f32| {
        let texels = |extent: &Vec2| {
            let sides = (*extent * scale).ceil().to_array();
            sides.map(|side| (side as usize).clamp(1, LARGEST_SIDE) + 2 * border.min(LARGEST_SIDE))
        };
        place(&extents.iter().map(texels).collect::<Vec<_>>(), size)
    };
    let scales = core::iter::successors(Some(finest), |scale| Some(scale * COARSER));
    scales.take(MOST_TRIES).chain([0.0]).find_map(at_scale)
}

/// Puts the tallest first.
fn place(sizes: &[[usize; 2]], [width, height]: [usize; 2]) -> Option<Vec<Cell>> {
    let area: f64 = sizes.iter().map(|&[width, height]| width as f64 * height as f64).sum();
    let is_possible = |side: usize| (1..=LARGEST_SIDE).contains(&side);
    if area > width as f64 * height as f64 || !is_possible(width) || !is_possible(height) {
        return None;
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse((sizes[index][1], sizes[index][0])));
    let mut free = SimpleAtlasAllocator::new(size2(width as i32, height as i32));
    let mut cells = vec![Cell::default(); sizes.len()];
    for index in order {
        let size = sizes[index];
        let corner = free.allocate(size2(size[0] as i32, size[1] as i32))?.min;
        cells[index] = Cell { corner: [corner.x as usize, corner.y as usize], size };
    }
    Some(cells)
}
