//! Where a texture is less than solid.
//!
//! Authors give a whole body one texture for the sake of its windows. Looking at the texels under
//! each triangle keeps most of that body opaque, which is far cheaper to draw.

use alloc::vec;
use alloc::vec::Vec;

use glam::{UVec2, Vec2};

use crate::blend::SOLID_BYTE;
use crate::mips::Mip;

/// Along each side. A window is rarely under a sixty-fourth of its texture.
const CELLS: usize = 64;

/// Enough to tell a few stray texels from a hole that was meant.
const LISTED: usize = 32;

pub(crate) struct Holes {
    /// A summed-area table of the cells that hold any see-through texel.
    sums: [[u16; CELLS + 1]; CELLS + 1],
    /// Where the first of those texels are.
    pub(crate) first: Vec<UVec2>,
}

/// Of each column of some rows.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn least_alphas(rows: &[[u8; 4]], least: &mut [u8]) {
    least.fill(u8::MAX);
    for row in rows.chunks_exact(least.len().max(1)) {
        for (least, &texel) in least.iter_mut().zip(row) {
            *least = (*least).min((u32::from_le_bytes(texel) >> 24) as u8);
        }
    }
}

impl Holes {
    pub(crate) fn of(image: &Mip<'_>) -> Self {
        let (width, height) = (image.width as usize, image.height as usize);
        let texels =
            |cell: usize, size: usize| cell * size / CELLS..((cell + 1) * size).div_ceil(CELLS);
        let (mut sums, mut least) = ([[0; CELLS + 1]; CELLS + 1], vec![0; width]);
        let (mut first, mut rows_listed) = (Vec::new(), 0);
        for (cell_y, cells) in sums[1..].iter_mut().enumerate() {
            let rows = texels(cell_y, height);
            least_alphas(&image.pixels[rows.start * width..rows.end * width], &mut least);
            for (cell_x, cell) in cells[1..].iter_mut().enumerate() {
                *cell = least[texels(cell_x, width)].iter().any(|&it| it < SOLID_BYTE).into();
            }
            if cells.contains(&1) && first.len() < LISTED {
                let texels = rows.start.max(rows_listed) * width..rows.end * width;
                let clear = texels.filter(|&at| image.pixels[at][3] < SOLID_BYTE);
                let place = |at: usize| UVec2::new((at % width) as u32, (at / width) as u32);
                first.extend(clear.map(place).take(LISTED - first.len()));
            }
            rows_listed = rows.end;
        }
        for y in 1..=CELLS {
            for x in 1..=CELLS {
                sums[y][x] += sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
            }
        }
        Self { sums, first }
    }

    pub(crate) fn any_under(&self, uvs: [Vec2; 3]) -> bool {
        let (min, max) = (uvs[0].min(uvs[1]).min(uvs[2]), uvs[0].max(uvs[1]).max(uvs[2]));
        // An axis that leaves the texture may wrap, so all of it counts.
        let within = min.cmpge(Vec2::ZERO) & max.cmple(Vec2::ONE) & min.cmple(max);
        let cell = |uv: Vec2| (uv * CELLS as f32).as_uvec2().min(UVec2::splat(CELLS as u32 - 1));
        let from = cell(Vec2::select(within, min, Vec2::ZERO));
        let to = cell(Vec2::select(within, max, Vec2::ONE)) + 1;
        let sum = |x: u32, y: u32| self.sums[y as usize][x as usize];
        sum(to.x, to.y) + sum(from.x, from.y) > sum(from.x, to.y) + sum(to.x, from.y)
    }
}
