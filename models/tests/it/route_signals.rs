//! Sections, and the signals that show them.

use railod_models::route::{Kind, Placed, Route, aspects};
use railod_models::{Inputs, Mesh, Motion, TrainState};

use crate::route_support::*;
use crate::support::*;

/// The mesh that a signal shows at an aspect.
fn shown<'a>(route: &'a Route, signal: &Placed, aspect: u32) -> &'a Mesh {
    let part = &route.objects[signal.object as usize].model.parts[0];
    let (mut state, mut motion) = (TrainState::default(), Motion::new(part, false, 0));
    state.set("section", aspect.into()).unwrap();
    motion.settle(part, &Inputs::new(&state));
    &part.states[motion.pose().state.unwrap()].as_ref().unwrap().mesh
}

#[test]
fn aspects_step_up_behind_a_train() {
    let with_train_at =
        |route: &Route, at: f64| aspects(&route.sections, |track| track.contains(&at));
    let by_index = track(
        "100, .Section 0;2;3;4\n200, .Section 0;2;3;4\n300, .Section 0;4\n400, .Section 0;2;4",
    );
    assert_eq!(with_train_at(&by_index, 450.0), [4, 4, 3, 4, 0]);
    assert_eq!(with_train_at(&by_index, 250.0), [4, 2, 0, 4, 4]);
    let by_value = track("100, .SectionS 4;0;2\n200, .Signal 6\n300, .Signal 6\n400, .Signal 2");
    assert_eq!(with_train_at(&by_value, 450.0), [4, 4, 2, 1, 0]);
    assert_eq!(with_train_at(&by_value, -1.0), [4, 4, 4, 3, 2]);
}

#[test]
fn a_base_and_a_glow_take_the_images_of_each_aspect() {
    let text = format!("Signal(1) s; g, {HEAD}0, .SigF 1;1;3;2, .SigF 1;2\n50, .Section 0;4");
    let (black, pink) = ([0, 0, 0, 255], [255, 200, 200, 255]);
    let route = clean_route(&[
        ("Route/r.csv", text.into_bytes()),
        ("Object/s.csv", QUAD.into()),
        ("Object/g.b3d", "Cube 1".into()),
        ("Object/s0.png", png(2, &[black, [200, 0, 0, 255]])),
        ("Object/S3.png", png(1, &[[0, 200, 0, 255]])),
        ("Object/g0.png", png(2, &[black, pink])),
    ]);
    let signals = of_kind(&route, Kind::Signal);
    assert_eq!((signals[0].section, signals[1].section, route.objects.len()), (Some(1), None, 1));
    let materials =
        |aspect| shown(&route, signals[0], aspect).surfaces.iter().map(|it| &it.material);
    let texels = |aspect| {
        materials(aspect).map(|it| it.day.as_ref().unwrap().pixels.clone()).collect::<Vec<_>>()
    };
    assert_eq!(texels(0), [[[200, 0, 0, 0], [200, 0, 0, 255]], [black, [55, 0, 0, 255]]]);
    assert_eq!(
        materials(0).map(|it| it.additive && it.glow.is_some()).collect::<Vec<_>>(),
        [false, true]
    );
    [1, 3, 9].into_iter().for_each(|aspect| assert_eq!(texels(aspect), [[[0, 200, 0, 255]]]));
}

#[test]
fn built_in_signals_light_their_lamps_toward_the_train() {
    let route =
        track("0, .Signal 3;;-2;-1, .Signal 3, .Limit 80;1, .Tr 0, .Pole 0;1, .Sta A, .Stop -1");
    assert!(route.objects.iter().all(|it| it.is_builtin) && of_kind(&route, Kind::Sign).len() == 3);
    let [post, head] = of_kind(&route, Kind::Signal)[..] else { panic!("one signal is hidden") };
    assert_eq!((post.position.y, head.position.y as f32, head.section), (0.0, 4.8, Some(1)));
    for (aspect, is_red, is_green) in [(0, true, false), (2, true, true), (4, false, true)] {
        let mesh = shown(&route, head, aspect);
        let lit: Vec<_> =
            mesh.surfaces.iter().map(|it| &it.material).filter(|it| it.is_lit()).collect();
        assert_eq!(lit.iter().map(|it| it.glow.is_some()).collect::<Vec<_>>(), [false, true]);
        assert_eq!((lit[0].emissive.x > 0.3, lit[0].emissive.y > 0.3), (is_red, is_green));
        assert!(normals_face_front(mesh));
    }
}
