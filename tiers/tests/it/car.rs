use railod_tiers::{CarLod, Frame, Ladder, Preset, Switches, View, Zoom};

use crate::model;

const DT: f32 = 1.0 / 64.0;

struct Rig(Ladder, CarLod);

impl Rig {
    fn on(ladder: Ladder, distance: f32) -> Self {
        let car = CarLod::new(&ladder, View::at(distance));
        let mut rig = Self(ladder, car);
        rig.step(distance, 0.0);
        rig
    }

    fn at(distance: f32) -> Self {
        Self::on(Ladder::built_in(Preset::Balanced), distance)
    }

    fn step(&mut self, distance: f32, dt: f32) -> Frame {
        self.1.update(&self.0, View::at(distance), dt)
    }

    fn ticks_in_a_second(&mut self, distance: f32) -> usize {
        self.step(distance, 0.0);
        (0..64).filter(|_| self.step(distance, DT).animate).count()
    }
}

#[test]
fn a_car_appears_settled_and_runs_its_formulas_once() {
    let mut rig = Rig::at(900.0);
    let first = rig.1.frame();
    assert_eq!((first.level, first.fade, first.changed_from), (3, 1.0, None));
    assert!(first.first_sight && first.animate);
    let second = rig.step(900.0, DT);
    assert!(!second.first_sight && !second.animate);
}

#[test]
fn a_level_starts_at_its_distance_and_is_left_below_nine_tenths() {
    let mut rig = Rig::at(80.0);
    let levels = [119.9, 120.0, 108.0, 107.9].map(|distance| rig.step(distance, 1.0).level);
    assert_eq!(levels, [0, 1, 1, 0]);
}

#[test]
fn one_fade_crosses_several_levels_and_the_next_waits_for_the_dwell() {
    let mut rig = Rig::at(80.0);
    let start = rig.step(800.0, DT);
    assert_eq!((start.level, start.fading_from, start.changed_from), (3, Some(0), Some(0)));
    assert_eq!(rig.step(800.0, 0.0).changed_from, None);
    assert_eq!(rig.step(200.0, 0.175).fade, 0.5);
    let settled = rig.step(200.0, 0.3);
    assert_eq!((settled.level, settled.fading_from, settled.fade), (3, None, 1.0));
    assert_eq!(rig.step(200.0, 0.03).level, 1);
}

#[test]
fn the_always_rules_skip_dwell_and_fade_but_start_a_dwell() {
    for view in [View::at(59.0), View::at(5000.0).occupied(true), View::at(f32::NAN).occupied(true)]
    {
        let mut rig = Rig::at(200.0);
        rig.step(400.0, DT);
        let frame = rig.1.update(&rig.0, view, DT);
        assert_eq!((frame.level, frame.fading_from, frame.changed_from), (0, None, Some(2)));
        assert_eq!([0.25, 0.25].map(|dt| rig.step(400.0, dt).level), [0, 2]);
    }
}

#[test]
fn full_detail_cuts_short_a_fade_toward_it() {
    let mut rig = Rig::at(200.0);
    assert_eq!(rig.step(100.0, DT).fading_from, Some(1));
    assert_eq!(rig.step(50.0, DT).fading_from, None);
}

#[test]
fn zooming_in_brings_detail_back_and_zooming_out_does_nothing() {
    let level = |degrees: f32| {
        let view = View::at(400.0).zoomed(Zoom::from_fov(degrees.to_radians()));
        CarLod::new(&Ladder::built_in(Preset::Balanced), view).frame().level
    };
    assert_eq!([120.0, 45.0, 20.0, 10.0, 0.0, f32::NAN].map(level), [2, 2, 1, 0, 2, 2]);
}

#[test]
fn each_tier_has_its_animation_rate() {
    let ticks = [80.0, 200.0, 400.0, 900.0].map(|at| Rig::at(at).ticks_in_a_second(at));
    assert_eq!(ticks, [64, 15, 2, 0]);
}

#[test]
fn a_model_animates_like_the_tier_at_its_distance() {
    let ladder = Ladder::new(Preset::Balanced, 1.0, Switches::default(), [model(70.0)]);
    let mut rig = Rig::on(ladder, 80.0);
    assert_eq!([80.0, 200.0, 400.0, 900.0].map(|at| rig.ticks_in_a_second(at)), [64, 15, 2, 0]);
}

#[test]
fn a_returning_car_catches_up_at_once() {
    let mut rig = Rig::at(900.0);
    rig.step(900.0, 100.0);
    let frame = rig.step(400.0, 0.25);
    assert_eq!((frame.animate, frame.elapsed), (true, 100.25));
}

#[test]
fn cars_stay_staggered_even_after_a_long_pause() {
    let (ladder, view) = (Ladder::built_in(Preset::Balanced), View::at(400.0));
    let mut cars: Vec<_> = (0..320).map(|seed| CarLod::staggered(&ladder, view, seed)).collect();
    let mut ticks =
        |dt| cars.iter_mut().map(|car| car.update(&ladder, view, dt)).filter(|f| f.animate).count();
    assert_eq!(ticks(600.0), 320);
    for _ in 0..64 {
        assert!((7..=13).contains(&ticks(DT)));
    }
}

#[test]
fn nan_keeps_the_level_and_infinity_is_far() {
    let mut rig = Rig::at(400.0);
    assert_eq!([f32::NAN, f32::INFINITY, -5.0].map(|at| rig.step(at, 1.0).level), [2, 3, 0]);
}
