use std::sync::Arc;

use glam::{UVec2, Vec2};
use proptest::prelude::*;
use railod_mesh::{Lens, Texture};

use crate::shapes::*;

const SOLID: [u8; 4] = [200, 30, 30, 255];
const KEYED: [u8; 4] = [0, 0, 255, 0];

fn cover(pixels: &[[u8; 4]]) -> f32 {
    pixels.iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>() / pixels.len() as f32
}

fn cut_outs(sides: impl Strategy<Value = (u32, u32)>) -> impl Strategy<Value = Texture> {
    (sides, 0.05..0.95).prop_flat_map(|((width, height), share)| {
        let texel = prop::bool::weighted(share).prop_map(|solid| if solid { SOLID } else { KEYED });
        prop::collection::vec(texel, (width * height) as usize)
            .prop_map(move |pixels| Texture::new(width, height, pixels))
    })
}

#[test]
fn a_texture_needs_whole_rows() {
    let is_taken = |count| Texture::try_new(2, 2, vec![SOLID; count]).is_some();
    assert_eq!([0, 3, 4, 5].map(is_taken), [false, false, true, false]);
}

#[test]
fn a_distant_railing_keeps_its_cover() {
    // A fifth solid, at a pitch that does not beat with the dither.
    let bars = (0..256 * 256).map(|at| if at % 256 % 21 < 4 { SOLID } else { KEYED }).collect();
    let railing = squares([(textured(256, bars), 1.0)]);
    for side in [8, 16, 24, 64, 256] {
        let frame = draw(&railing, Lens::Orthographic(side as f32 / 2.0), side);
        let share = frame.coverage.iter().sum::<f32>() / (side * side) as f32;
        assert!((share - 0.2).abs() < 0.04, "{share} at {side} pixels");
    }
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn mips_keep_a_cut_outs_cover(texture in cut_outs((1_u32..7, 0_u32..7).prop_map(|(x, y)| (1 << x, 1 << y)))) {
        prop_assert_eq!(texture.mips().len() as u32, texture.width.max(texture.height).ilog2());
        for mip in texture.mips() {
            prop_assert!((cover(&mip.pixels) - cover(&texture.pixels)).abs() < 0.01);
        }
    }

    #[test]
    fn mips_of_any_size_end_in_one_texel_and_take_no_colour_from_holes(texture in cut_outs((2_u32..40, 1_u32..40))) {
        let texels = || texture.mips().iter().flat_map(|mip| mip.pixels.iter());
        prop_assert_eq!(texture.mips().last().map(|mip| mip.pixels.len()), Some(1));
        prop_assert_eq!(texture.bytes(1), 4 * texels().count() as u64);
        prop_assert!(texels().all(|texel| texel[3] == 0 || texel[..3] == SOLID[..3]));
    }

    #[test]
    fn the_first_holes_are_those_of_the_whole_image(
        (width, height) in (1_u32..200, 1_u32..200),
        holes in prop::collection::vec(any::<prop::sample::Index>(), 0..50),
    ) {
        let mut pixels = vec![SOLID; (width * height) as usize];
        holes.iter().for_each(|hole| *hole.get_mut(&mut pixels) = KEYED);
        let all = (0..width * height).filter(|&at| pixels[at as usize] == KEYED);
        let first: Vec<_> = all.map(|at| UVec2::new(at % width, at / width)).take(32).collect();
        let texture = Arc::new(Texture::new(width, height, pixels));
        prop_assert_eq!(texture.first_holes(), &first);
        let reduced = texture.reduced(4, || None);
        prop_assert_eq!(reduced.first_holes(), &first);
    }

    #[test]
    fn no_hole_under_a_triangle_is_missed((width, height) in (1_u32..200, 1_u32..200), hole in [0.0_f32..1.0, 0.0_f32..1.0]) {
        let size = Vec2::new(width as f32, height as f32);
        let texel = (Vec2::from(hole) * size).as_uvec2();
        let mut pixels = vec![SOLID; (width * height) as usize];
        pixels[(texel.y * width + texel.x) as usize] = KEYED;
        let (texture, hole) = (Texture::new(width, height, pixels), Vec2::from(hole));
        prop_assert!(texture.has_holes_under([hole; 3]) && texture.has_holes_under([hole + 3.0; 3]));
        prop_assert!(width < 8 || !texture.has_holes_under([(hole + 0.5).fract(); 3]));
    }
}
