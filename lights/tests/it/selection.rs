use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use railod_lights::{
    Budget, Candidate, FADE_TIME, Light, LightKind, LightState, Ranking, Selector, Shape,
};

use crate::{ahead, assert_near, downlight, lights, seeded, vectors};

struct Rig {
    selector: Box<Selector>,
    budget: Budget,
    lights: Vec<Light>,
    on: Vec<bool>,
    states: Vec<LightState>,
}

impl Rig {
    fn new(limit: usize, lights: Vec<Light>) -> Self {
        let budget =
            LightKind::ALL.into_iter().fold(Budget::MAX, |budget, kind| budget.with(kind, limit));
        let (on, states) = (vec![true; lights.len()], vec![LightState::default(); lights.len()]);
        Self { selector: Box::default(), budget, lights, on, states }
    }

    fn points(limit: usize, distances: &[f32]) -> Self {
        Self::new(
            limit,
            distances.iter().map(|&z| downlight(Shape::Point, Vec3::Z * z, 1.0)).collect(),
        )
    }

    /// Each chosen light's fade.
    fn step(&mut self, dt: f32) -> BTreeMap<usize, f32> {
        let candidates: Vec<_> = self
            .lights
            .iter()
            .zip(&self.on)
            .map(|(light, &on)| Candidate::new(light, on))
            .collect();
        let chosen = self.selector.select(
            &self.budget,
            &ahead(),
            &candidates,
            &mut self.states,
            |index| self.lights[index],
            dt,
        );
        let fades: BTreeMap<_, _> = chosen.iter().map(|light| (light.index, light.fade)).collect();
        assert_eq!(fades.len(), chosen.len(), "a light is chosen twice");
        fades
    }

    /// The lights that could be chosen, nearest first.
    fn ranked(&self, kind: LightKind) -> Vec<usize> {
        let eligible = |&i: &usize| {
            self.on[i]
                && self.lights[i].shape.kind() == kind
                && ahead().is_reached_by(&self.lights[i])
        };
        let mut ranked: Vec<_> = (0..self.lights.len()).filter(eligible).collect();
        ranked.sort_by_key(|&i| self.lights[i].position.length_squared().to_bits());
        ranked
    }
}

#[test]
fn budgets_run_from_the_minimum_to_the_maximum() {
    assert_eq!((Budget::MIN.total(), Budget::MAX.total()), (908, 3648));
    assert_eq!(
        [f32::NAN, 0.0, 1.0, 9.0].map(Budget::for_power),
        [Budget::MIN, Budget::MIN, Budget::MAX, Budget::MAX]
    );
    assert_eq!(Budget::for_power(0.5).of(LightKind::Spot), 640);
}

#[test]
fn of_20_000_lights_the_nearest_of_each_kind_win_at_once() {
    let size = Vec2::ONE;
    let shapes = [
        Shape::Point,
        Shape::Spot,
        Shape::Line { length: 1.0 },
        Shape::Area { size },
        Shape::Circle { radius: 1.0 },
        Shape::Projected { size },
    ];
    let lights = (0..20_000)
        .map(|i| downlight(shapes[i % 6], Vec3::Z * (i * 7919 % 20_000) as f32 / 25.0, 1.0));
    let mut rig = Rig::new(usize::MAX, lights.collect());
    let nearest = LightKind::ALL
        .into_iter()
        .flat_map(|kind| rig.ranked(kind).into_iter().take(Budget::MAX.of(kind)));
    let expected: BTreeMap<_, _> = nearest.map(|index| (index, 1.0)).collect();
    assert_eq!(expected.len(), 3648);
    assert_eq!([rig.step(0.0), rig.step(0.1)], [expected.clone(), expected]);
}

#[test]
fn a_light_that_cannot_reach_the_view_uses_no_place() {
    let behind =
        |yaw| Light::new(Shape::Spot, Vec3::NEG_Z * 5.0, 50.0, 1.0).aimed(yaw, FRAC_PI_2, 0.0);
    let past_far = downlight(Shape::Spot, Vec3::Z * 1100.0, 50.0);
    let lost = downlight(Shape::Spot, Vec3::NAN, 50.0);
    assert_eq!(
        Rig::new(9, vec![behind(PI), past_far, lost, behind(0.0)]).step(0.0),
        [(3, 1.0)].into()
    );
}

#[test]
fn switching_and_entering_the_view_do_not_fade() {
    let mut rig = Rig::points(2, &[10.0, -20.0]);
    rig.step(0.0);
    (rig.on[0], rig.lights[1].position.z) = (false, 20.0);
    assert_eq!(rig.step(0.01), [(1, 1.0)].into());
}

#[test]
fn at_the_limit_one_fades_out_before_the_other_fades_in() {
    let mut rig = Rig::points(1, &[100.0, 200.0]);
    rig.step(0.0);
    rig.lights[1].position.z = 50.0;
    for (light, fade) in [(0, 0.6), (0, 0.2), (1, 0.4), (1, 0.8), (1, 1.0)] {
        let fades = rig.step(0.12);
        assert_eq!(fades.len(), 1);
        assert_near(fades[&light], fade, 1e-3);
    }
}

#[test]
fn two_lights_trading_places_at_the_limit_do_not_flicker() {
    let mut rig = Rig::points(1, &[100.0, 104.0]);
    for frame in 0..100 {
        rig.lights[1].position.z = if frame % 2 == 0 { 104.0 } else { 96.0 };
        assert_eq!(rig.step(0.1), [(0, 1.0)].into());
    }
}

/// Four 5 lm lamps beside the camera, and a headlight 60 m off.
fn markers_and_a_headlight(budget: Budget) -> Rig {
    let marker = |z: u8| Light::new(Shape::Spot, Vec3::Z * f32::from(z), 10.0, 5.0);
    let headlight = Light::new(Shape::Spot, Vec3::Z * 60.0, 70.0, 4000.0);
    Rig { budget, ..Rig::new(0, (2..6).map(marker).chain([headlight]).collect()) }
}

#[test]
fn by_contribution_a_headlight_beats_dim_lamps_that_are_nearer() {
    let four = Budget::MIN.with(LightKind::Spot, 4);
    let winners = |budget| Vec::from_iter(markers_and_a_headlight(budget).step(0.0).into_keys());
    assert_eq!(winners(four), [0, 1, 2, 3]);
    assert_eq!(winners(four.ranked_by(Ranking::Contribution)), [0, 1, 2, 4]);
}

#[test]
fn a_change_of_ranking_fades_like_any_other() {
    let mut rig = markers_and_a_headlight(Budget::shared(1));
    rig.step(0.0);
    rig.budget = rig.budget.ranked_by(Ranking::Contribution);
    for (light, fade) in [(0, 0.6), (0, 0.2), (4, 0.4)] {
        assert_near(rig.step(0.12)[&light], fade, 1e-3);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn shared_slots_go_to_the_largest_contributions_of_any_kind(
        lights in prop::collection::vec(lights(), 0..150),
        slots in 0..9usize,
    ) {
        let budget = Budget::shared(slots).ranked_by(Ranking::Contribution);
        let mut rig = Rig { budget, ..Rig::new(0, lights) };
        let mut best: Vec<_> = LightKind::ALL.into_iter().flat_map(|kind| rig.ranked(kind)).collect();
        best.sort_by_key(|&index| ((1.0 / rig.lights[index].contribution()).to_bits(), index));
        let expected: BTreeMap<_, _> = best.into_iter().take(slots).map(|it| (it, 1.0)).collect();
        prop_assert_eq!([rig.step(0.0), rig.step(0.1)], [expected.clone(), expected]);
        prop_assert!(rig.states.iter().all(|&state| LightState::from_bits(state.to_bits()) == state));
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn along_any_path_the_budget_holds_and_the_nearest_end_up_lit(
        lights in prop::collection::vec(lights(), 0..150),
        limit in 0..6usize,
        path in prop::collection::vec((vectors(9.0), 0..300usize, 0f32..0.1), 1..50),
    ) {
        let mut rig = Rig::new(limit, lights);
        let mut before = rig.step(0.0);
        for (travel, switched, dt) in path {
            rig.lights.iter_mut().for_each(|light| light.position += travel);
            rig.on.iter_mut().skip(switched).take(1).for_each(|on| *on = !*on);
            let fades = rig.step(dt);
            for kind in LightKind::ALL {
                prop_assert!(fades.keys().filter(|&&i| rig.lights[i].shape.kind() == kind).count() <= limit);
                for index in rig.ranked(kind).iter().filter(|index| before.contains_key(index)) {
                    let change = fades.get(index).unwrap_or(&0.0) - before[index];
                    prop_assert!(change.abs() <= dt / FADE_TIME + 1e-4, "light {index} popped");
                }
            }
            before = fades;
        }

        let settled = (0..30).fold(before, |_, _| rig.step(0.05));
        let mut count = 0;
        for ranked in LightKind::ALL.map(|kind| rig.ranked(kind)) {
            let distance = |&index: &usize| rig.lights[index].position.length();
            let (lit, unlit): (Vec<usize>, Vec<usize>) = ranked.iter().partition(|index| settled.get(index) == Some(&1.0));
            prop_assert_eq!(lit.len(), limit.min(ranked.len()));
            if let (Some(farthest), Some(passed_over)) = (lit.last(), unlit.first()) {
                prop_assert!(distance(farthest) * 0.899 <= distance(passed_over));
            }
            count += lit.len();
        }
        prop_assert_eq!(settled.len(), count);
    }
}
