use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_standin::mesh::{Bounds, Surface, Texture, Vertex};
use railod_standin::{
    BOX_TRIANGLES, Car, FAR_TRIANGLES, LampPoint, Material, Scene, box_stand_in, far_model,
};

use crate::cars::{CREAM, paint, probe};

fn number() -> impl Strategy<Value = f32> {
    let absurd =
        proptest::sample::select(vec![0.0, 1e-30, 9e4, -9e4, f32::MAX, f32::INFINITY, f32::NAN]);
    prop_oneof![40 => -2.0_f32..2.0, 1 => absurd]
}

fn point() -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(number()).prop_map(Vec3::from)
}

fn scene() -> impl Strategy<Value = Scene> {
    let vertex = (point(), point(), point()).prop_map(|(position, normal, uv)| Vertex {
        position,
        normal,
        uv: uv.truncate(),
    });
    let material = (point(), number(), point(), any::<([bool; 2], [bool; 3], [[u8; 4]; 6])>())
        .prop_map(|(color, alpha, emissive, (repeat, [two_sided, additive, is_solid], pixels))| {
            Material {
                emissive,
                day: Some(Arc::new(Texture::new(3, 2, pixels.to_vec()))),
                repeat,
                additive,
                two_sided,
                ..Material::plain(color.extend(if is_solid { 1.0 } else { alpha }))
            }
        });
    // Some indices, and some surfaces, point past the data.
    let triangles = proptest::collection::vec(proptest::array::uniform3(0_u32..32), 12..26);
    (proptest::collection::vec(vertex, 30), triangles, proptest::collection::vec(material, 3))
        .prop_map(|(vertices, triangles, materials)| {
            let surface = |(material, index): (_, usize)| Surface {
                material,
                triangles: index * 8..index * 8 + 8,
                faces: 8,
            };
            Scene {
                vertices,
                triangles,
                surfaces: materials.into_iter().zip(0..).map(surface).collect(),
                ..Scene::default()
            }
        })
}

/// The box of a body that is large enough to need a stand-in.
fn body() -> impl Strategy<Value = Bounds> {
    (0.5_f32..1.6, 0.0_f32..1.2, 1.0_f32..3.0, 1.0_f32..4.0).prop_map(|(x, floor, height, z)| {
        Bounds { min: Vec3::new(-x, floor, -z), max: Vec3::new(x, floor + height, z) }
    })
}

fn with_body(clutter: &Scene, body: Bounds) -> Scene {
    let mut scene = Scene::default();
    scene.add_box(paint(CREAM), body.min, body.max);
    scene.append(clutter, glam::Affine3A::IDENTITY, Vec2::ZERO);
    scene
}

#[track_caller]
fn assert_hides_the_middle(model: &Scene, body: Bounds) {
    for along in [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        assert!(probe(model, body.centre(), along, 1.0).is_some(), "open along {along}");
    }
}

fn lamps() -> impl Strategy<Value = Vec<LampPoint>> {
    proptest::collection::vec(
        (point(), point()).prop_map(|(position, facing)| LampPoint { position, facing }),
        0..4,
    )
}

fn assert_sound(model: &Scene, most: usize, min: Vec3, max: Vec3) {
    assert!(model.triangles.len() <= most);
    assert!(
        model
            .surfaces
            .iter()
            .map(|surface| &surface.material)
            .all(|material| material.color.is_finite() && material.emissive.is_finite())
    );
    assert!(
        model
            .colors
            .iter()
            .all(|own| own.color.is_finite() && own.emissive.is_finite() && own.by_day.is_finite())
    );
    assert_eq!(model.faces().count(), model.triangles.len());
    for corner in &model.vertices {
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
    #![proptest_config(seeded(96))]

    #[test]
    fn the_box_fills_its_car_and_stays_within_it(clutter in scene(), body in body(), [a, b] in [point(), point()], lamps in lamps()) {
        let make = |scene: &Scene, Bounds { min, max }| {
            let stand_in = box_stand_in(&Car { scene, min, max, lamps: &lamps });
            assert_sound(&stand_in, BOX_TRIANGLES, min - Vec3::Y * 1.5, max);
            stand_in
        };
        make(&clutter, Bounds { min: a.min(b), max: a.max(b) });
        assert_hides_the_middle(&make(&with_body(&clutter, body), body), body);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_far_model_fills_its_car_and_stays_near_it(clutter in scene(), body in body(), [a, b] in [point(), point()], lamps in lamps()) {
        let make = |scene: &Scene, Bounds { min, max }| {
            let far = far_model(&Car { scene, min, max, lamps: &lamps }, |normal| normal);
            assert_sound(&far, FAR_TRIANGLES, min - 3.0, max + 3.0);
            far
        };
        make(&clutter, Bounds { min: a.min(b), max: a.max(b) });
        assert_hides_the_middle(&make(&with_body(&clutter, body), body), body);
    }
}
