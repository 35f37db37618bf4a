//! Any parts get a class each, a finite body with the dark box inside it, and sound lamps.
#![no_main]

use glam::{Vec3, vec3};
use railod_classify::{Blend, Bounds, Override, Part, State, Triangle, find_lamps, sort};
use railod_fuzz::Input;

fn triangle(input: &mut Input) -> Triangle {
    let (centre, size) = (input.point(3.0), input.size(3.0));
    Triangle {
        corners: [(); 3].map(|()| centre + input.point(size)),
        two_sided: input.any(),
        blend: input.pick(&[Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive]),
        lit: input.any(),
    }
}

fn part(input: &mut Input) -> Part {
    Part {
        path: input
            .pick(&["a.csv", "Int/b.csv", "numbers\\é.x", "coupler/c.b3d", "Coupler_İ2", ""])
            .into(),
        shown: input.pick(&[Some(0), Some(1), Some(7), None]),
        listed: input.pick(&[
            None,
            None,
            None,
            Some(Override::Lamp),
            Some(Override::Keep),
            Some(Override::Interior),
            Some(Override::Small),
        ]),
        moves: input.any(),
        states: input.list(2, |input| State::new(input.list(8, triangle))),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    let shell = Bounds { min: vec3(-1.5, -1.0, -3.0), max: vec3(1.5, 2.0, 3.0) };
    let mut parts = Vec::from_iter(
        input.any::<bool>().then(|| Part::fixed("shell.csv", State::new(shell.triangles().into()))),
    );
    let small = [input.size(1.0), input.size(2.0)];
    parts.extend(input.list(6, part));

    let sorting = sort(&parts, small);
    assert_eq!(sorting.parts.len(), parts.len());
    assert!(sorting.body.size().is_finite() && sorting.body.size().min_element() >= 0.0);
    assert!(sorting.dark_box.is_none_or(|dark| dark.intersection(sorting.body) == Some(dark)));
    for (part, sorted) in parts.iter().zip(&sorting.parts) {
        assert!(
            part.listed != Some(Override::Keep)
                || sorted.hidden_from().is_none_or(|tier| tier == 3)
        );
    }
    for lamp in find_lamps(&parts) {
        assert!(
            lamp.centre.is_finite() && lamp.radius > 0.0 && lamp.radius.is_finite(),
            "{lamp:?}"
        );
        assert!(lamp.facing == Vec3::ZERO || lamp.facing.is_normalized(), "{lamp:?}");
        let triangles = parts[lamp.part].states[lamp.state].triangles();
        assert!(lamp.triangles.iter().all(|&index| triangles[index].lit));
    }
});
