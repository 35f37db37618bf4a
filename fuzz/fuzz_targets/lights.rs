//! Any lights give finite brightness and lux, keep within their budget, and fit their clusters.
#![no_main]

use glam::{Quat, Vec2};
use railod_fuzz::Input;
use railod_lights::{
    Budget, Candidate, ClusterGrid, Cone, Frustum, Light, LightKind, LightState, MAX_FLUX,
    Selector, Shape, blackbody, peak_brightness,
};

fn light(input: &mut Input) -> Light {
    let size = Vec2::new(input.size(10.0), input.size(10.0));
    let shape = input.pick(&[
        Shape::Point,
        Shape::Spot,
        Shape::Line { length: size.x },
        Shape::Area { size },
        Shape::Circle { radius: size.x },
        Shape::Projected { size },
    ]);
    let inner = input.size(1.5);
    let light = Light::new(shape, input.point(40.0), input.size(60.0), input.size(3e5))
        .aimed(input.size(6.3), input.size(3.2), input.size(6.3))
        .with_cone(Cone { inner, outer: inner + input.size(1.5) });
    Light { inner_radius: input.size(1.0), color: blackbody(input.size(15_000.0)), ..light }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    let frustum = Frustum::new(Quat::IDENTITY, input.size(3.0), input.size(3.0), input.size(500.0));
    let grid = ClusterGrid::new(&frustum, [8, 5, 8], input.size(8.0));
    let (limit, offset, dt) = (input.below(4), input.point(8.0), input.size(0.5));
    let lights = input.list(24, light);
    let prepared: Vec<_> = lights.iter().map(Light::prepared).collect();

    for (light, prepared) in lights.iter().zip(&prepared) {
        assert!(
            light.color.min_element() >= 0.0
                && light.color.max_element() <= 1.0
                && light.color.is_finite()
        );
        for point in [offset, light.position, light.position + offset] {
            let (brightness, lux) = (prepared.brightness(point), light.illuminance_facing(point));
            assert!(
                (0.0..=peak_brightness(MAX_FLUX) + 1e-3).contains(&brightness),
                "{brightness} of {light:?}"
            );
            assert!((0.0..f32::INFINITY).contains(&lux), "{lux} lux of {light:?} at {point}");
        }
    }

    let budget =
        LightKind::ALL.into_iter().fold(Budget::MIN, |budget, kind| budget.with(kind, limit));
    let (mut selector, mut states) =
        (Box::<Selector>::default(), vec![LightState::default(); lights.len()]);
    for frame in 0..3 {
        let moved = |index: usize| lights[index].transformed(Quat::IDENTITY, offset * frame as f32);
        let candidates: Vec<_> =
            (0..lights.len()).map(|index| Candidate::new(&moved(index), true)).collect();
        let chosen = selector.select(&budget, &frustum, &candidates, &mut states, moved, dt);
        assert!(chosen.iter().all(|chosen| (0.0..=1.0).contains(&chosen.fade)));
        for kind in LightKind::ALL {
            assert!(
                chosen.iter().filter(|chosen| lights[chosen.index].shape.kind() == kind).count()
                    <= limit
            );
        }
    }

    let needed = grid.assign(&prepared, &mut [], &mut []).unwrap_err();
    let (mut offsets, mut indices) =
        (vec![0; needed.offsets_needed], vec![0; needed.indices_needed]);
    let used =
        grid.assign(&prepared, &mut offsets, &mut indices).expect("the room asked for is enough");
    assert!(offsets.is_sorted() && offsets.last() == Some(&(used as u32)));
    assert!(indices[..used].iter().all(|&index| (index as usize) < lights.len()));
});
