use proptest::prelude::*;
use proptest::sample::select;
use railod_tiers::{CarLod, Dither, Frame, Ladder, Layer, Layers, LightPlace, Piece, Preset, View};

const PIECES: [Piece; 6] = [
    Piece::Exterior,
    Piece::Unsorted,
    Piece::Bogie,
    Piece::Coupler,
    Piece::DarkBox,
    Piece::StandIn,
];

#[test]
fn each_built_in_level_draws_its_own_layers() {
    let ladder = Ladder::built_in(Preset::Balanced);
    let drawn = |piece| Vec::from_iter(ladder.rungs().iter().map(|rung| rung.layers(piece)));
    let (all, lamp, none) = (Layers::all(), Layers::LAMP, Layers::empty());
    assert_eq!(drawn(Piece::Exterior), [all, all - Layers::FINE, Layers::BODY | lamp, lamp]);
    assert_eq!(drawn(Piece::Unsorted), [all, all, all, none]);
    assert_eq!(drawn(Piece::Bogie), [all, all, all, lamp]);
    assert_eq!(drawn(Piece::Coupler), [all, all, lamp, lamp]);
    assert_eq!(drawn(Piece::DarkBox), [none, all, all, none]);
    assert_eq!(drawn(Piece::StandIn), [none, none, none, all]);
    assert_eq!([Some(1), Some(2), Some(3), None].map(Layer::hidden_from), Layer::ALL);
}

#[test]
fn a_hosts_own_models_take_turns() {
    let ladder = Ladder::of_models([100.0, 90.0, f32::NAN, 400.0]);
    assert_eq!(Vec::from_iter(ladder.rungs().iter().map(|rung| rung.start)), [0.0, 100.0, 400.0]);
    let is_drawn = |piece| {
        [0, 1, 2].map(|level| Frame::settled(level).dither(&ladder, piece, Layer::Body).is_some())
    };
    assert_eq!(is_drawn(Piece::Unsorted), [true, false, false]);
    assert_eq!(is_drawn(Piece::Model(0)), [false, true, false]);
    assert_eq!(is_drawn(Piece::Model(3)), [false, false, true]);
}

#[test]
fn an_absent_car_or_an_unknown_level_draws_nothing() {
    let ladder = Ladder::built_in(Preset::Balanced);
    for frame in [Frame::ABSENT, Frame::settled(99)] {
        assert_eq!(frame.portions(&ladder, Piece::Exterior).count(), 0);
        assert_eq!(frame.light_share(&ladder, LightPlace::Outside), 0.0);
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn portions_cover_each_pixel_as_its_level_would_and_only_once(
        [from, to] in [0.0_f32..1200.0, 0.0_f32..1200.0],
        piece in select(&PIECES[..]),
        threshold in 0.0_f32..1.0,
    ) {
        let ladder = Ladder::built_in(Preset::Balanced);
        let mut car = CarLod::new(&ladder, View::at(from));
        for _ in 0..40 {
            let frame = car.update(&ladder, View::at(to), 0.03);
            let (level, _) = frame.draws().find(|(_, dither)| dither.covers(threshold)).unwrap();
            for layer in Layer::ALL {
                let covering = frame.portions(&ladder, piece).filter(|it| it.layers.has(layer) && it.dither.covers(threshold));
                prop_assert_eq!(covering.count(), usize::from(ladder.rungs()[level].layers(piece).has(layer)));
            }
            prop_assert_eq!(frame.dither(&ladder, Piece::Exterior, Layer::Lamp), Some(Dither::SOLID));
            prop_assert!((frame.light_share(&ladder, LightPlace::Outside) - 1.0).abs() < 1e-6);
            let saloon = frame.dither(&ladder, Piece::Exterior, Layer::Fine).map_or(0.0, |it| it.to - it.from);
            prop_assert_eq!(frame.light_share(&ladder, LightPlace::Saloon), saloon);
        }
    }
}
