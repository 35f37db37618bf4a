//! Which passes a triangle needs.
//!
//! Authors give a whole body one texture for the sake of its windows. Looking at the texels under
//! each triangle keeps most of that body in the cheap, opaque pass.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use railod_models::{Alpha, Material, Texture};

use super::{Pass, textures_of};

/// Texels at least this opaque count as solid. `surface.wgsl` has the same figure.
const SOLID: u8 = 245;
const CELLS: usize = 64;

/// A summed-area table of the cells of a texture that hold any see-through texel.
struct Holes([[u16; CELLS + 1]; CELLS + 1]);

impl Holes {
    fn of(texture: &Texture) -> Self {
        let (width, height) = (texture.width as usize, texture.height as usize);
        let cells =
            |texel: usize, size: usize| texel * CELLS / size..((texel + 1) * CELLS).div_ceil(size);
        let mut sums = [[0; CELLS + 1]; CELLS + 1];
        for (y, row) in texture.pixels.chunks(width).enumerate() {
            for cell_x in 0..CELLS {
                let texels = &row[cell_x * width / CELLS..((cell_x + 1) * width).div_ceil(CELLS)];
                if texels.iter().any(|texel| texel[3] < SOLID) {
                    cells(y, height).for_each(|cell_y| sums[cell_y + 1][cell_x + 1] = 1);
                }
            }
        }
        for y in 1..=CELLS {
            for x in 1..=CELLS {
                sums[y][x] += sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
            }
        }
        Self(sums)
    }

    fn any_under(&self, uvs: [Vec2; 3]) -> bool {
        let (min, max) = (uvs[0].min(uvs[1]).min(uvs[2]), uvs[0].max(uvs[1]).max(uvs[2]));
        // An axis that leaves the texture may wrap, so all of it counts.
        let within = min.cmpge(Vec2::ZERO) & max.cmple(Vec2::ONE);
        let cell = |uv: Vec2| (uv * CELLS as f32).as_uvec2().min(UVec2::splat(CELLS as u32 - 1));
        let from = cell(Vec2::select(within, min, Vec2::ZERO));
        let to = cell(Vec2::select(within, max, Vec2::ONE)) + 1;
        let sum = |x: u32, y: u32| self.0[y as usize][x as usize];
        sum(to.x, to.y) + sum(from.x, from.y) > sum(from.x, to.y) + sum(to.x, from.y)
    }
}

/// Sorts triangles into passes, and remembers each texture that it has looked at.
#[derive(Default)]
pub(super) struct PassFinder(HashMap<*const Texture, Box<Holes>>);

impl PassFinder {
    /// `uvs` is `None` for a triangle whose texture may slide.
    pub(super) fn passes(
        &mut self,
        material: &Material,
        uvs: Option<[Vec2; 3]>,
    ) -> &'static [Pass] {
        if material.additive {
            return &[Pass::Additive];
        }
        if material.color.w < 1.0 || material.glow.is_some() {
            return &[Pass::Glass];
        }
        let has_holes =
            textures_of(material).filter(|texture| texture.alpha != Alpha::Opaque).any(|texture| {
                let holes = self
                    .0
                    .entry(Arc::as_ptr(texture))
                    .or_insert_with(|| Box::new(Holes::of(texture)));
                holes.any_under(uvs.unwrap_or([Vec2::ZERO, Vec2::ONE, Vec2::ONE]))
            });
        match (has_holes, takes_two_passes(material)) {
            (false, _) => &[Pass::Opaque],
            (true, false) => &[Pass::CutOut],
            (true, true) => &[Pass::CutOut, Pass::Glass],
        }
    }
}

/// Whether the material's solid texels are drawn as a cut-out, and the rest again as glass.
pub(crate) fn takes_two_passes(material: &Material) -> bool {
    let solid_otherwise = !material.additive && material.color.w >= 1.0 && material.glow.is_none();
    solid_otherwise && textures_of(material).any(|texture| texture.alpha == Alpha::Partial)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Solid on the left, with `alpha` on the right.
    fn material(alpha: u8) -> Material {
        let pixels = (0..16).map(|i| [9, 9, 9, if i % 4 < 2 { 255 } else { alpha }]).collect();
        Material { day: Some(Arc::new(Texture::new(4, 4, pixels))), ..Material::default() }
    }

    fn passes(material: &Material, u: [f32; 2]) -> &'static [Pass] {
        PassFinder::default().passes(
            material,
            Some([Vec2::new(u[0], 0.0), Vec2::new(u[1], 0.0), Vec2::new(u[1], 1.0)]),
        )
    }

    #[test]
    fn only_triangles_over_a_window_are_blended() {
        assert_eq!(passes(&material(100), [0.0, 0.45]), [Pass::Opaque]);
        assert_eq!(passes(&material(100), [0.0, 0.55]), [Pass::CutOut, Pass::Glass]);
        assert_eq!(passes(&material(0), [0.6, 1.0]), [Pass::CutOut]);
    }

    #[test]
    fn a_wrapping_triangle_may_meet_any_texel() {
        assert_eq!(passes(&material(0), [-0.4, 0.1]), [Pass::CutOut]);
    }
}
