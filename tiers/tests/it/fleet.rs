use glam::Vec3;
use proptest::prelude::*;
use railod_tiers::{CarLod, Fleet, FleetBlock, FleetFull, FleetView, Ladder, Preset, View, Zoom};

use crate::paths::{ladders, time_steps};
use crate::seeded;

#[derive(Clone, Debug)]
enum Event {
    Nothing,
    Add(u32, Vec3),
    Reset(prop::sample::Index, u32),
    Remove(prop::sample::Index),
    Occupy(Option<usize>),
    Zoom(f32),
    Jump(prop::sample::Index, Vec3),
}

fn offsets() -> impl Strategy<Value = Vec3> {
    let odd = prop::sample::select(&[f32::NAN, f32::INFINITY, 120.0, 108.0, 60.0][..]);
    prop_oneof![
        9 => (-60f32..60.0, -9f32..9.0, -900f32..900.0).prop_map(Vec3::from),
        1 => odd.prop_map(|z| Vec3::new(0.0, 0.0, z)),
    ]
}

fn events() -> impl Strategy<Value = Event> {
    prop_oneof![
        12 => Just(Event::Nothing),
        3 => (0..3u32, offsets()).prop_map(|(ladder, offset)| Event::Add(ladder, offset)),
        1 => (any::<prop::sample::Index>(), 0..3u32).prop_map(|(car, ladder)| Event::Reset(car, ladder)),
        1 => any::<prop::sample::Index>().prop_map(Event::Remove),
        1 => prop::option::of(0..30usize).prop_map(Event::Occupy),
        1 => (0.05f32..1.5).prop_map(Event::Zoom),
        2 => (any::<prop::sample::Index>(), offsets()).prop_map(|(car, to)| Event::Jump(car, to)),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_fleet_equals_single_cars_exactly(
        ladders in prop::array::uniform3(ladders()),
        frames in prop::collection::vec((events(), -25f32..25.0, time_steps()), 1..400),
    ) {
        let mut fleet = Fleet::new(Vec::new());
        let mut singles: Vec<(u32, Option<CarLod>)> = Vec::new();
        let (mut offsets, mut view) = (Vec::new(), FleetView::default());
        for (event, travel, dt) in frames {
            let count = singles.len();
            match event {
                Event::Add(ladder, offset) => {
                    prop_assert_eq!(fleet.push_growing(ladder), count);
                    singles.push((ladder, None));
                    offsets.push(offset);
                }
                Event::Reset(car, ladder) if count > 0 => {
                    fleet.reset(car.index(count), ladder);
                    singles[car.index(count)] = (ladder, None);
                }
                Event::Remove(car) if count > 0 => {
                    fleet.swap_remove(car.index(count));
                    singles.swap_remove(car.index(count));
                    offsets.swap_remove(car.index(count));
                }
                Event::Jump(car, to) if count > 0 => offsets[car.index(count)] = to,
                Event::Occupy(car) => view.occupied = car,
                Event::Zoom(fov) => view.zoom = Zoom::from_fov(fov),
                _ => {}
            }
            offsets.iter_mut().for_each(|offset| offset.z += travel);

            fleet.update(&ladders, &offsets, view, dt);
            let expected = singles.iter_mut().enumerate().map(|(car, (ladder, single))| {
                let ladder = &ladders[*ladder as usize];
                let seen = View::from_offset(offsets[car]).zoomed(view.zoom).occupied(view.occupied == Some(car));
                single.get_or_insert(CarLod::staggered(ladder, seen, car as u32)).update(ladder, seen, dt)
            });
            prop_assert_eq!(fleet.frames().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_car_takes_32_bytes() {
    assert_eq!(size_of::<FleetBlock>(), 32 * FleetBlock::CARS);
}

#[test]
fn a_full_slice_is_reported_and_can_be_reused() {
    let mut storage = [FleetBlock::default(); FleetBlock::needed_for(5)];
    let mut fleet = Fleet::new(&mut storage[..]);
    assert_eq!((0..20).filter_map(|_| fleet.push(0).ok()).count(), 8);
    assert_eq!(fleet.push(0), Err(FleetFull));

    let ladders = [Ladder::built_in(Preset::LowEnd)];
    fleet.update(&ladders, &[Vec3::ZERO; 8], FleetView::default(), 0.0);
    fleet.truncate(0);
    let car = fleet.push(0).unwrap();
    fleet.update(&ladders, &[Vec3::X * 500.0], FleetView::default(), 0.0);
    assert_eq!((fleet.frame(car).level, fleet.frame(car).fading_from), (3, None));
}

#[test]
fn a_report_holds_exactly_the_cars_whose_look_changed() {
    let ladders = [Ladder::built_in(Preset::LowEnd)];
    let mut fleets = [(); 2].map(|()| Fleet::new(Vec::new()));
    fleets.iter_mut().for_each(|fleet| (0..21).for_each(|_| _ = fleet.push_growing(0)));
    let (mut looks, mut reports) = (vec![None; 21], 0);
    for step in 0..900 {
        if step % 100 == 99 {
            fleets.iter_mut().for_each(|fleet| fleet.swap_remove(2));
            looks.swap_remove(2);
        }
        let along = |car| 150.0 + 140.0 * (step as f32 / 40.0 + car as f32).sin();
        let offsets: Vec<_> = (0..looks.len()).map(|car| [0.0, 0.0, along(car)]).collect();
        let view = FleetView { occupied: Some(step / 37), ..FleetView::default() };
        let [plain, reporting] = &mut fleets;
        let mut reported = Vec::new();
        plain.update(&ladders, &offsets, view, 0.02);
        reporting
            .update_reporting(&ladders, &offsets, view, 0.02, |car, it| reported.push((car, it)));

        let changed = plain.frames().enumerate().filter(|&(car, frame)| {
            let look = (frame.level, frame.fading_from, frame.fade);
            looks[car].replace(look) != Some(look)
        });
        assert_eq!(reported, Vec::from_iter(changed), "step {step}");
        assert!(plain.frames().eq(reporting.frames()));
        reports += reported.len();
    }
    assert!(reports > 1000);
}
