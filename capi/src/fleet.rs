//! Many cars' levels over time.

use railod_world::tiers::{Fleet, FleetBlock, FleetView, Frame, Ladder, Zoom};

use crate::boundary::{Buffer, Failure, Handle, In, Out, Outcome, guard};
use crate::ladder::RailodLadder;
use crate::status::RailodStatus;
use crate::vectors::RailodVec3;

/// The levels of many cars, numbered from 0, for one camera.
#[derive(Default)]
pub struct RailodFleet {
    cars: Fleet<Vec<FleetBlock>>,
    /// Each distinct one that it has been given.
    ladders: Vec<Ladder>,
}

/// What to do with one car in one frame.
#[repr(C)]
pub struct RailodFrame {
    /// Its number in the fleet, or its place in its train.
    pub car: i32,
    /// A place in its ladder.
    pub level: i32,
    /// The level that is fading out, or -1.
    pub fading_from: i32,
    /// How far the fade has come, from 0 to 1.
    pub fade: f32,
    /// The level that it left in this very frame, or -1.
    pub changed_from: i32,
    /// Seconds to advance its animations by, in steps of a frame, if `animate`.
    pub elapsed: f32,
    /// Whether to run its animations in this frame.
    pub animate: bool,
    /// Whether this is its first frame. Run its animations until they settle.
    pub first_sight: bool,
}

/// A fleet with no cars.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_create(result: Out<Handle<RailodFleet>>) -> RailodStatus {
    guard(|| result.create(|| Ok(RailodFleet::default())))
}

/// Adds a car, and gives its number. The fleet copies the ladder.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_add(
    fleet: Handle<RailodFleet>,
    ladder: Handle<RailodLadder>,
    result: Out<i32>,
) -> RailodStatus {
    guard(|| {
        fleet.write(|fleet| {
            let ladder = fleet.place_of(ladder)?;
            result.set(|| Ok(fleet.cars.push_growing(ladder) as i32))
        })
    })
}

/// Makes a car appear afresh, with no fade: after a cut, or on another ladder.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_reset(
    fleet: Handle<RailodFleet>,
    car: i32,
    ladder: Handle<RailodLadder>,
) -> RailodStatus {
    guard(|| {
        fleet.write(|fleet| {
            let (car, ladder) = (fleet.number(car)?, fleet.place_of(ladder)?);
            fleet.cars.reset(car, ladder);
            Ok(())
        })
    })
}

/// Removes a car. The last car takes its number.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_remove(fleet: Handle<RailodFleet>, car: i32) -> RailodStatus {
    guard(|| fleet.write(|fleet| fleet.number(car).map(|car| fleet.cars.swap_remove(car))))
}

/// Moves on by `dt` real seconds. `offsets` run from the camera to the middle of each car, and
/// `occupied` is the car that the camera is in, or -1.
///
/// Lists only the cars that look otherwise than before: at first sight, at a change of level, and
/// at each step of a fade. That may be all of them, so `capacity` must be at least `car_count`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_update(
    fleet: Handle<RailodFleet>,
    offsets: In<RailodVec3>,
    car_count: usize,
    vertical_fov: f32,
    occupied: i32,
    dt: f32,
    changes: Out<RailodFrame>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        fleet.write(|fleet| {
            let mut changes = Buffer::new(changes, capacity, count)?;
            let cars = fleet.cars.len();
            if car_count != cars {
                return Err(Failure::invalid(format!(
                    "{car_count} offsets were given for {cars} cars"
                )));
            }
            changes.require(cars)?;
            let occupied = (occupied != -1).then(|| fleet.number(occupied)).transpose()?;
            let view = FleetView { zoom: Zoom::from_fov(vertical_fov), occupied };
            let report = |car, frame| changes.push(RailodFrame::new(car, frame));
            fleet.cars.update_reporting(&fleet.ladders, offsets.slice(cars)?, view, dt, report);
            changes.finish()
        })
    })
}

/// Every car's frame as of the last update, for a host that slows far animations.
#[unsafe(no_mangle)]
pub extern "C" fn railod_fleet_frames(
    fleet: Handle<RailodFleet>,
    items: Out<RailodFrame>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        fleet.read(|fleet| {
            let frames = fleet.cars.frames().enumerate();
            Buffer::new(items, capacity, count)?
                .fill(frames.map(|(car, frame)| RailodFrame::new(car, frame)))
        })
    })
}

impl RailodFleet {
    fn number(&self, car: i32) -> Outcome<usize> {
        Failure::unless_among("car", car, self.cars.len())
    }

    fn place_of(&mut self, ladder: Handle<RailodLadder>) -> Outcome<u32> {
        ladder.read(|RailodLadder(ladder)| {
            let place =
                self.ladders.iter().position(|known| known == ladder).unwrap_or_else(|| {
                    self.ladders.push(ladder.clone());
                    self.ladders.len() - 1
                });
            Ok(place as u32)
        })
    }
}

impl RailodFrame {
    #[inline]
    pub(crate) fn new(car: usize, frame: Frame) -> Self {
        let Frame { level, fading_from, fade, changed_from, first_sight, animate, elapsed } = frame;
        let [fading_from, changed_from] =
            [fading_from, changed_from].map(|level| level.map_or(-1, |level| level as i32));
        Self {
            car: car as i32,
            level: level as i32,
            fading_from,
            fade,
            changed_from,
            elapsed,
            animate,
            first_sight,
        }
    }

    /// As much of it as says what is drawn.
    pub(crate) fn on(&self, ladder: &Ladder) -> Outcome<Frame> {
        let level = |level| Failure::unless_among("level", level, ladder.rungs().len());
        let fading_from = (self.fading_from != -1).then(|| level(self.fading_from)).transpose()?;
        Ok(Frame { fading_from, fade: self.fade, ..Frame::settled(level(self.level)?) })
    }
}
