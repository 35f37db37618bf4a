use glam::Vec3;
use proptest::prelude::*;
use railod_mesh::{Blend, Camera, Lens, Material, Mesh, render, srgb};

use crate::shapes::*;

/// The stored grey of a mesh's middle, over a stored grey.
fn over(mesh: &Mesh, background: u8) -> u8 {
    let camera = Camera::new(Vec3::ZERO, Vec3::Z, Lens::Orthographic(4.0), [1, 1]);
    let frame = render(mesh, &camera, |fragment| srgb::encode(fragment.lit_by(Vec3::ONE)));
    frame.over(Vec3::splat(f32::from(background) / 255.0)).at(0, 0)[0]
}

#[test]
fn surfaces_mix_and_add_on_stored_values_as_in_openbve() {
    let glass = Material::from_srgb([0, 0, 0, 128]);
    let glow = Material { additive: true, ..Material::from_srgb([100, 100, 100, 255]) };
    assert_eq!(
        [over(&squares([(glass, 1.0)]), 255), over(&squares([(glow, 1.0)]), 128)],
        [127, 228]
    );
}

#[test]
fn a_material_blends_by_its_least_solid_texel() {
    let with = |alpha| textured(2, vec![[255; 4], [255, 255, 255, alpha]]);
    assert_eq!(
        [255, 0, 100].map(|alpha| with(alpha).blend()),
        [Blend::Opaque, Blend::CutOut, Blend::Glass]
    );
    assert_eq!([0.49, 0.5].map(|alpha| with(0).blend_at(alpha)), [None, Some(Blend::Opaque)]);
    assert_eq!(
        [0.0, 0.5, 0.98].map(|alpha| with(100).blend_at(alpha)),
        [None, Some(Blend::Glass), Some(Blend::Opaque)]
    );
    assert!(
        with(100).takes_two_passes() && !Material::plain([1.0, 1.0, 1.0, 0.5]).takes_two_passes()
    );
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn panes_blend_by_depth_in_whatever_order_they_are_listed(
        (panes, order) in prop::collection::vec((any::<u8>(), 1_u8..255), 1..24)
            .prop_flat_map(|panes| (Just(Vec::from_iter(0..panes.len())).prop_shuffle(), Just(panes)))
            .prop_map(|(order, panes)| (panes, order)),
    ) {
        let pane = |&at: &usize| {
            let (grey, alpha) = panes[at];
            (Material::from_srgb([grey, grey, grey, alpha]), 1.0 + at as f32)
        };
        let expected = panes.iter().rfold(40.0, |behind, &(grey, alpha)| {
            behind + (f32::from(grey) - behind) * f32::from(alpha) / 255.0
        });
        let found = over(&squares(order.iter().map(pane)), 40);
        prop_assert!((f32::from(found) - expected).abs() < 0.6, "{found} is not {expected}");
    }
}
