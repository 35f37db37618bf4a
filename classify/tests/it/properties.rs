use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_classify::{Blend, Override, Part, State, Triangle, find_lamps, sort};

use crate::cars::*;

fn coordinate() -> impl Strategy<Value = f32> {
    let absurd =
        proptest::sample::select(vec![0.0, 1e-30, 9e4, -9e4, f32::MAX, f32::INFINITY, f32::NAN]);
    prop_oneof![20 => -4.0_f32..4.0, 1 => absurd]
}

fn triangle() -> impl Strategy<Value = Triangle> {
    let blend =
        proptest::sample::select(vec![Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive]);
    let corners = proptest::array::uniform3(proptest::array::uniform3(coordinate()));
    (corners, 0.02_f32..1.0, any::<[bool; 2]>(), blend).prop_map(
        |(corners, scale, [two_sided, lit], blend)| Triangle {
            corners: corners.map(|corner| Vec3::from(corner) * scale),
            two_sided,
            blend,
            lit,
        },
    )
}

fn any_part() -> impl Strategy<Value = Part> {
    let states = proptest::collection::vec(
        proptest::collection::vec(triangle(), 0..6).prop_map(State::new),
        0..3,
    );
    let listed = proptest::option::weighted(
        0.2,
        proptest::sample::select(vec![Override::Keep, Override::Interior]),
    );
    (
        "(int/|é\\\\|numbers/)?[a-cÉİ_2.]{0,4}",
        states,
        proptest::option::of(0_usize..3),
        listed,
        any::<bool>(),
    )
        .prop_map(|(path, states, shown, listed, moves)| Part {
            path,
            states,
            shown,
            listed,
            moves,
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_parts_give_sound_results(mut parts in proptest::collection::vec(any_part(), 0..6), in_shell: bool) {
        parts.extend(in_shell.then(|| part("shell.csv", shell())));
        let sorting = sort(&parts, BALANCED);
        prop_assert_eq!(sorting.parts.len(), parts.len());
        prop_assert!(sorting.body.size().is_finite() && sorting.body.size().min_element() >= 0.0);
        prop_assert_eq!(sorting.resized([0.2, 0.4]).parts, sort(&parts, [0.2, 0.4]).parts);
        if let Some(dark) = sorting.dark_box {
            prop_assert_eq!(dark.intersection(sorting.body), Some(dark));
            prop_assert!(sorting.parts.iter().any(|part| part.class.name() == "interior"));
        }
        for (part, sorted) in parts.iter().zip(&sorting.parts) {
            prop_assert!(part.listed != Some(Override::Keep) || sorted.hidden_from().is_none_or(|tier| tier == 3));
        }
        for lamp in find_lamps(&parts) {
            prop_assert!(lamp.centre.is_finite() && lamp.radius > 0.0 && lamp.radius.is_finite());
            prop_assert!(lamp.facing == Vec3::ZERO || lamp.facing.is_normalized());
            let triangles = parts[lamp.part].states[lamp.state].triangles();
            prop_assert!(lamp.triangles.iter().all(|&index| triangles[index].lit));
        }
    }
}

#[test]
fn triangles_that_are_not_finite_change_nothing() {
    let broken =
        [f32::NAN, f32::INFINITY, 1e30].map(|x| Triangle::new([Vec3::X * x, Vec3::Y, Vec3::Z]));
    let sorted = |shell| sort(&[part("shell.csv", shell), saloon()], BALANCED);
    assert_eq!(sorted([shell(), broken.into()].concat()), sorted(shell()));
}

#[test]
fn a_pile_of_huge_triangles_is_measured_more_coarsely() {
    let body = sort(&[part("pile.csv", shell().repeat(10_000)), saloon()], BALANCED).body;
    assert!(near(body.size(), [3.0, 2.8, 20.0], 0.7), "{body:?}");
}
