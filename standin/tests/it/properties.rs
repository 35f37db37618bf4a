use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_standin::{
    BOX_TRIANGLES, Blend, Car, FAR_TRIANGLES, Lamp, Material, Scene, Texture, Triangle, Vertex,
    box_stand_in, far_model, pack,
};

fn number() -> impl Strategy<Value = f32> {
    let absurd =
        proptest::sample::select(vec![0.0, 1e-30, 9e4, -9e4, f32::MAX, f32::INFINITY, f32::NAN]);
    prop_oneof![40 => -2.0_f32..2.0, 1 => absurd]
}

fn point() -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(number()).prop_map(Vec3::from)
}

fn scene() -> impl Strategy<Value = Scene<'static>> {
    let vertex = (point(), point(), point()).prop_map(|(position, normal, uv)| Vertex {
        position,
        normal,
        uv: uv.truncate(),
    });
    let triangle = (proptest::array::uniform3(vertex), 0_usize..4)
        .prop_map(|(corners, material)| Triangle { corners, material });
    let blend =
        proptest::sample::select(vec![Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive]);
    let material = (point(), number(), point(), blend, any::<([bool; 2], bool, [[u8; 4]; 6])>())
        .prop_map(|(color, alpha, emissive, blend, (repeat, two_sided, pixels))| {
            let texture =
                Texture::new(3, pixels.to_vec()).map(|texture| Arc::new(texture.with_mips()));
            Material {
                emissive,
                texture,
                repeat,
                blend,
                two_sided,
                ..Material::plain(color.extend(alpha))
            }
        });
    (proptest::collection::vec(triangle, 0..24), proptest::collection::vec(material, 3))
        .prop_map(|(triangles, materials)| Scene { triangles, materials })
}

fn lamps() -> impl Strategy<Value = Vec<Lamp>> {
    proptest::collection::vec(
        (point(), point()).prop_map(|(position, facing)| Lamp { position, facing }),
        0..4,
    )
}

fn assert_sound(model: &Scene, most: usize, min: Vec3, max: Vec3) {
    assert!(model.triangles.len() <= most);
    assert!(
        model
            .materials
            .iter()
            .all(|material| material.color.is_finite() && material.emissive.is_finite())
    );
    for corner in model.triangles.iter().flat_map(|triangle| triangle.corners) {
        assert!(
            corner.position.cmpge(min - 0.01).all() && corner.position.cmple(max + 0.01).all(),
            "{corner:?}"
        );
        assert!(
            corner.normal.is_normalized() && corner.uv == corner.uv.clamp(Vec2::ZERO, Vec2::ONE),
            "{corner:?}"
        );
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_box_stays_within_its_car(scene in scene(), a in point(), b in point(), lamps in lamps()) {
        let (min, max) = (a.min(b), a.max(b));
        let stand_in = box_stand_in(&Car { scene: &scene, min, max, lamps: &lamps });
        assert_sound(&stand_in, BOX_TRIANGLES, min - Vec3::Y * 1.5, max);
    }

    #[test]
    fn packed_cells_fit_and_never_overlap(extents in proptest::collection::vec(point().prop_map(Vec3::truncate), 0..40)) {
        let mut taken = [[false; 64]; 48];
        for cell in pack(&extents, [64, 48], 1, 20.0).expect("forty of the smallest cells fit") {
            for row in &mut taken[cell.corner[1]..][..cell.size[1]] {
                prop_assert!(row[cell.corner[0]..][..cell.size[0]].iter_mut().all(|texel| !std::mem::replace(texel, true)));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_far_model_stays_near_its_car(scene in scene(), a in point(), b in point(), lamps in lamps()) {
        let (min, max) = (a.min(b), a.max(b));
        let far = far_model(&Car { scene: &scene, min, max, lamps: &lamps }, |normal| normal);
        assert_sound(&far, FAR_TRIANGLES, min - 3.0, max + 3.0);
    }
}
