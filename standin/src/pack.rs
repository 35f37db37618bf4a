//! Packing rectangles into a texture.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use glam::Vec2;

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
            (*extent * scale)
                .ceil()
                .to_array()
                .map(|side| (side as usize).clamp(1, 1 << 24) + 2 * border)
        };
        guillotine(extents.iter().map(texels).collect(), size)
    };
    let scales = core::iter::successors(Some(finest), |scale| Some(scale * 0.95));
    scales.take(200).chain([0.0]).find_map(at_scale)
}

/// Puts the tallest first, each in the lowest free rectangle that holds it.
fn guillotine(sizes: Vec<[usize; 2]>, size: [usize; 2]) -> Option<Vec<Cell>> {
    if sizes.iter().map(|&[width, height]| width as f64 * height as f64).sum::<f64>()
        > size[0] as f64 * size[1] as f64
    {
        return None;
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse((sizes[index][1], sizes[index][0])));
    let mut free = vec![Cell { corner: [0, 0], size }];
    let mut cells = vec![Cell::default(); sizes.len()];
    for index in order {
        let [width, height] = sizes[index];
        let roomy = (0..free.len())
            .filter(|&room| free[room].size[0] >= width && free[room].size[1] >= height);
        let Cell { corner: [x, y], size: room } =
            free.swap_remove(roomy.min_by_key(|&room| free[room].size[1])?);
        cells[index] = Cell { corner: [x, y], size: [width, height] };
        let beside = Cell { corner: [x + width, y], size: [room[0] - width, height] };
        let below = Cell { corner: [x, y + height], size: [room[0], room[1] - height] };
        free.extend([beside, below].into_iter().filter(|cell| !cell.size.contains(&0)));
    }
    Some(cells)
}
