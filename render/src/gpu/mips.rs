//! Box-halving of textures, in linear light.

use std::borrow::Cow;

use glam::{UVec2, Vec4};
use railod_models::{Alpha, Texture, linear_to_srgb, srgb_to_linear};

/// sRGB texels whose colour is multiplied by their alpha, so that a colour key leaves no fringe.
pub(super) struct Texels<'a> {
    pub(super) size: UVec2,
    pub(super) pixels: Cow<'a, [[u8; 4]]>,
}

fn decode([r, g, b, a]: [u8; 4]) -> Vec4 {
    Vec4::new(srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), f32::from(a))
}

fn encode(texel: Vec4) -> [u8; 4] {
    [
        linear_to_srgb(texel.x),
        linear_to_srgb(texel.y),
        linear_to_srgb(texel.z),
        (texel.w + 0.5) as u8,
    ]
}

impl<'a> Texels<'a> {
    pub(super) fn premultiplied(texture: &'a Texture) -> Self {
        let premultiply = |&texel: &[u8; 4]| match texel[3] {
            0 => [0; 4],
            255 => texel,
            alpha => encode((decode(texel) * (f32::from(alpha) / 255.0)).with_w(alpha.into())),
        };
        let pixels = match texture.alpha {
            Alpha::Opaque => Cow::Borrowed(&texture.pixels[..]),
            Alpha::CutOut | Alpha::Partial => texture.pixels.iter().map(premultiply).collect(),
        };
        Self { size: UVec2::new(texture.width, texture.height), pixels }
    }

    /// With a border of one texel, taken from the opposite edge.
    pub(super) fn bordered(&self) -> Vec<[u8; 4]> {
        let rows = self.pixels.chunks(self.size.x as usize);
        let mut pixels = Vec::with_capacity((self.size + 2).element_product() as usize);
        for row in rows.clone().next_back().into_iter().chain(rows.clone()).chain(rows.take(1)) {
            pixels.extend(row.last());
            pixels.extend_from_slice(row);
            pixels.extend(row.first());
        }
        pixels
    }

    /// Half the size, rounded down, and at least one texel each way.
    pub(super) fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        // Two texels, or three where an odd size leaves one over.
        let sources = |at: u32, from: u32, to: u32| {
            (at * from / to) as usize..((at + 1) * from / to) as usize
        };
        let columns: Vec<_> = (0..size.x).map(|x| sources(x, self.size.x, size.x)).collect();
        let width = self.size.x as usize;
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            let rows = sources(y, self.size.y, size.y);
            pixels.extend(columns.iter().map(|columns| {
                let texels =
                    rows.clone().flat_map(|row| &self.pixels[row * width..][columns.clone()]);
                encode(
                    texels.map(|&texel| decode(texel)).sum::<Vec4>()
                        / (rows.len() * columns.len()) as f32,
                )
            }));
        }
        Self { size, pixels: pixels.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_in_linear_light() {
        let texture = Texture::new(2, 1, vec![[0, 0, 0, 255], [255; 4]]);
        assert_eq!(*Texels::premultiplied(&texture).halved().pixels, [[188, 188, 188, 255]]);
    }

    #[test]
    fn a_colour_key_does_not_tint_its_neighbours() {
        let texture = Texture::new(3, 1, vec![[255, 0, 0, 255], [0, 0, 255, 0], [0, 0, 255, 0]]);
        assert_eq!(*Texels::premultiplied(&texture).halved().pixels, [[156, 0, 0, 85]]);
    }
}
