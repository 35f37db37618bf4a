//! Any car gives stand-ins that are finite, within their triangle budgets, and within its box.
#![no_main]

use glam::Vec3;
use railod_fuzz::Input;
use railod_standin::{
    BOX_TRIANGLES, Car, FAR_TRIANGLES, LampPoint, Scene, box_stand_in, far_model,
};

fn check(model: &Scene, most: usize, min: Vec3, max: Vec3) {
    assert!(model.triangles.len() <= most);
    assert!(
        model
            .surfaces
            .iter()
            .map(|surface| &surface.material)
            .all(|material| material.color.is_finite() && material.emissive.is_finite())
    );
    assert!(model.colors.iter().all(|own| own.color.is_finite() && own.emissive.is_finite()));
    assert_eq!(model.faces().count(), model.triangles.len());
    for corner in &model.vertices {
        assert!(
            corner.position.cmpge(min - 0.01).all() && corner.position.cmple(max + 0.01).all(),
            "{corner:?}"
        );
        assert!(corner.normal.is_normalized() && corner.uv.is_finite(), "{corner:?}");
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    let (a, b, bake) = (input.point(2.0), input.point(2.0), input.below(8) == 1);
    let lamps =
        input.list(3, |input| LampPoint { position: input.point(2.0), facing: input.point(1.0) });
    let scene = input.mesh();

    let (min, max) = (a.min(b), a.max(b));
    let car = Car { scene: &scene, min, max, lamps: &lamps };
    check(&box_stand_in(&car), BOX_TRIANGLES, min - 1.5 * Vec3::Y, max);
    if bake {
        check(&far_model(&car, |normal| normal.abs()), FAR_TRIANGLES, min - 3.0, max + 3.0);
    }
});
