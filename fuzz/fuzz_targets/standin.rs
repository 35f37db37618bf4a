//! Any car gives stand-ins that are finite, within their triangle budgets, and within its box.
#![no_main]

use glam::Vec3;
use railod_fuzz::Input;
use railod_standin::{
    BOX_TRIANGLES, Blend, Car, FAR_TRIANGLES, Lamp, Material, Scene, Triangle, Vertex,
    box_stand_in, far_model,
};

fn material(input: &mut Input) -> Material<'static> {
    Material {
        emissive: input.point(1.0),
        blend: input.pick(&[Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive]),
        two_sided: input.any(),
        ..Material::plain(input.point(1.0).extend(input.size(1.0)))
    }
}

fn triangle(input: &mut Input) -> Triangle {
    let (normal, uv) = (input.point(1.0), input.point(2.0).truncate());
    Triangle {
        corners: [(); 3].map(|()| Vertex { position: input.point(2.0), normal, uv }),
        material: input.below(4),
    }
}

fn check(model: &Scene, most: usize, min: Vec3, max: Vec3) {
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
        assert!(corner.normal.is_normalized() && corner.uv.is_finite(), "{corner:?}");
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    let (a, b, bake) = (input.point(2.0), input.point(2.0), input.below(8) == 1);
    let materials = [(); 3].map(|()| material(&mut input)).into();
    let lamps =
        input.list(3, |input| Lamp { position: input.point(2.0), facing: input.point(1.0) });
    let scene = Scene { triangles: input.list(24, triangle), materials };

    let (min, max) = (a.min(b), a.max(b));
    let car = Car { scene: &scene, min, max, lamps: &lamps };
    check(&box_stand_in(&car), BOX_TRIANGLES, min - 1.5 * Vec3::Y, max);
    if bake {
        check(&far_model(&car, |normal| normal.abs()), FAR_TRIANGLES, min - 3.0, max + 3.0);
    }
});
