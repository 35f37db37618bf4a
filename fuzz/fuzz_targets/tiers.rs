//! Any levels make an ordered ladder. Along any path a car keeps its dwell, shows each pixel once,
//! and gets the same frames in a fleet as alone.
#![no_main]

use glam::Vec3;
use railod_fuzz::Input;
use railod_tiers::{
    CarLod, Content, CustomLevel, DWELL, Fleet, FleetBlock, FleetView, Ladder, MAX_LEVELS, Preset,
    Switches, View, Zoom,
};

fn ladder(input: &mut Input) -> Ladder {
    let [keep_lights, keep_bogies, engine_tiers, scale_with_preset] = input.any();
    let switches = Switches { keep_lights, keep_bogies, engine_tiers, scale_with_preset };
    let (preset, scale) = (input.pick(&Preset::ALL), input.size(2.0));
    let levels = input.list(20, |input| CustomLevel {
        distance: input.size(1500.0),
        fixed: input.any(),
        content: input.pick(&[Content::Model, Content::StandIn, Content::None]),
    });
    Ladder::new(preset, scale, switches, levels)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input::new(data);
    let ladders = [ladder(&mut input)];
    let (ladder, rungs) = (&ladders[0], ladders[0].rungs());
    assert!((1..=MAX_LEVELS).contains(&rungs.len()) && rungs[0].start == 0.0, "{rungs:?}");
    assert!(rungs.is_sorted_by(|near, far| near.start < far.start), "{rungs:?}");

    let mut fleet = Fleet::new([FleetBlock::default()]);
    fleet.push(0).unwrap();
    let (mut alone, mut since_change) = (None::<CarLod>, f32::INFINITY);
    let step = |input: &mut Input| {
        (input.size(1600.0), Zoom::from_fov(input.size(2.0)), input.below(16) == 1, input.size(0.6))
    };
    for (distance, zoom, occupied, dt) in input.list(200, step) {
        let offset = Vec3::Z * distance;
        let view = View::from_offset(offset).zoomed(zoom).occupied(occupied);
        let frame = alone
            .get_or_insert_with(|| CarLod::staggered(ladder, view, 0))
            .update(ladder, view, dt);
        fleet.update(&ladders, &[offset], FleetView { zoom, occupied: occupied.then_some(0) }, dt);
        assert_eq!(fleet.frame(0), frame);

        assert!((0.0..=1.0).contains(&frame.fade) && frame.elapsed.is_finite(), "{frame:?}");
        assert!(
            frame.draws().all(|(level, _)| level < rungs.len()) && !(occupied && frame.level > 0)
        );
        for threshold in [0.0, 0.4, 0.999] {
            assert_eq!(frame.draws().filter(|(_, dither)| dither.covers(threshold)).count(), 1);
        }
        since_change += dt.max(0.0);
        if frame.changed_from.is_some() {
            let at_once = (frame.level, frame.fade) == (0, 1.0);
            assert!(at_once || since_change >= DWELL - 1e-4, "{frame:?} after {since_change} s");
            since_change = 0.0;
        }
    }
});
