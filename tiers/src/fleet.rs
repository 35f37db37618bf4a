use core::fmt;

use glam::Vec3;

use crate::clocks::{Clocks, time_step};
use crate::status::Status;
use crate::{Frame, Ladder, View, Zoom};

const LANES: usize = FleetBlock::CARS;
/// An `outer` that no distance is under, so that each step of a fade is decided and reported.
const FADING: f32 = f32::NEG_INFINITY;

/// Storage for eight cars of a [`Fleet`], at 32 bytes a car.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct FleetBlock {
    /// The squared distances `[inner, outer)` within which a car needs no decision.
    inner: [f32; LANES],
    outer: [f32; LANES],
    clocks: Clocks<[f32; LANES]>,
    // These two share a cache line that a car at rest never loads.
    status: [Status; LANES],
    ladder: [u32; LANES],
}

impl FleetBlock {
    /// How many cars one block holds.
    pub const CARS: usize = 8;

    /// How many blocks hold this many cars.
    pub const fn needed_for(cars: usize) -> usize {
        cars.div_ceil(Self::CARS)
    }

    /// Advances all the clocks. Returns a bit for each car that needs a decision.
    #[inline(always)]
    fn advance(&mut self, offsets: &[impl Copy + Into<Vec3>; LANES], zoom: Zoom, dt: f32) -> u32 {
        let mut needs = [false; LANES];
        for lane in 0..LANES {
            let mut clocks = self.clocks.lane(lane);
            clocks.advance(dt);
            self.clocks.set_lane(lane, clocks);
            let view = View::from_offset(offsets[lane]).zoomed(zoom);
            needs[lane] = !view.is_within([self.inner[lane], self.outer[lane]]);
        }
        if needs == [false; LANES] {
            return 0;
        }
        needs.iter().rev().fold(0, |bits, &needs| bits << 1 | u32::from(needs))
    }

    #[inline(never)]
    fn decide(&mut self, lane: usize, ladders: &[Ladder], view: View) {
        let mut clocks = self.clocks.lane(lane);
        let ladder = &ladders[self.ladder[lane] as usize];
        let band = self.status[lane].decide(&mut clocks, ladder, view);
        self.clocks.set_lane(lane, clocks);
        self.inner[lane] = band.start;
        self.outer[lane] = band.end;
    }

    /// Decides, and returns the car's frame if it is drawn otherwise than in the last.
    fn decide_watching(&mut self, lane: usize, ladders: &[Ladder], view: View) -> Option<Frame> {
        let was_fading = self.outer[lane] == FADING;
        self.decide(lane, ladders, view);
        let frame = self.frame(lane);
        if frame.fading_from.is_some() {
            self.outer[lane] = FADING;
        }
        (was_fading || frame.first_sight || frame.changed_from.is_some()).then_some(frame)
    }

    fn demand_decision(&mut self, lane: usize) {
        self.inner[lane] = f32::INFINITY;
    }

    #[inline]
    fn frame(&self, lane: usize) -> Frame {
        self.status[lane].frame(&self.clocks.lane(lane))
    }
}

/// Advances blocks until one has cars that need a decision. Returns its place, and a bit for each.
///
/// With `std`, the widest vectors that the processor has are chosen when it first runs.
#[cfg_attr(
    feature = "std",
    multiversion::multiversion(targets(
        "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
        "x86_64+avx2"
    ))
)]
fn advance_resting<T: Copy + Into<Vec3>>(
    blocks: &mut [FleetBlock],
    offsets: &[[T; LANES]],
    zoom: Zoom,
    dt: f32,
) -> Option<(usize, u32)> {
    for (index, (block, offsets)) in blocks.iter_mut().zip(offsets).enumerate() {
        let lanes = block.advance(offsets, zoom, dt);
        if lanes != 0 {
            return Some((index, lanes));
        }
    }
    None
}

/// How the camera sees a whole [`Fleet`] in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FleetView {
    /// The camera's zoom.
    pub zoom: Zoom,
    /// The car that the camera is in.
    pub occupied: Option<usize>,
}

/// The storage of a [`Fleet`] has no room for another car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FleetFull;

impl fmt::Display for FleetFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the fleet's storage has no room for another car")
    }
}

impl core::error::Error for FleetFull {}

/// Many cars, updated eight at a time, with exactly the results of a [`CarLod`](crate::CarLod) each.
///
/// The storage is the caller's: an array, a slice or a `Vec` of [`FleetBlock`]s. Cars are numbered
/// from 0, each is staggered by its number, and each names its ladder by a place in a list.
///
/// ```
/// use glam::Vec3;
/// use railod_tiers::{Fleet, FleetBlock, FleetView, Ladder, Preset};
///
/// let ladders = [Ladder::built_in(Preset::Balanced)];
/// let mut fleet = Fleet::new([FleetBlock::default(); 4]);
/// let (near, far) = (fleet.push(0)?, fleet.push(0)?);
///
/// let offsets = [Vec3::Z * 50.0, Vec3::Z * 900.0];
/// fleet.update(&ladders, &offsets, FleetView::default(), 1.0 / 60.0);
/// assert_eq!((fleet.frame(near).level, fleet.frame(far).level), (0, 3));
/// # Ok::<(), railod_tiers::FleetFull>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Fleet<S> {
    storage: S,
    len: usize,
}

impl<S: AsRef<[FleetBlock]> + AsMut<[FleetBlock]>> Fleet<S> {
    /// A fleet with no cars.
    pub fn new(storage: S) -> Self {
        Self { storage, len: 0 }
    }

    /// How many cars there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no cars.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a car that uses `ladders[ladder]`, and returns its number.
    ///
    /// It appears at its right level in the next update.
    pub fn push(&mut self, ladder: u32) -> Result<usize, FleetFull> {
        if self.len >= self.storage.as_ref().len() * LANES {
            return Err(FleetFull);
        }
        self.len += 1;
        self.reset(self.len - 1, ladder);
        Ok(self.len - 1)
    }

    /// Like [`push`](Self::push), for storage that can grow, such as a `Vec`.
    pub fn push_growing(&mut self, ladder: u32) -> usize
    where
        S: Extend<FleetBlock>,
    {
        loop {
            match self.push(ladder) {
                Ok(car) => return car,
                Err(FleetFull) => self.storage.extend([FleetBlock::default()]),
            }
        }
    }

    /// Makes a car appear afresh in the next update, on `ladders[ladder]`.
    ///
    /// Call it when the car's ladder changes. Panics if there is no such car.
    pub fn reset(&mut self, car: usize, ladder: u32) {
        let (block, lane) = self.locate(car);
        let block = &mut self.storage.as_mut()[block];
        block.clocks.set_lane(lane, Clocks::new(car as u32));
        block.status[lane] = Status::default();
        block.ladder[lane] = ladder;
        block.demand_decision(lane);
    }

    /// Removes a car. The last car takes its number. Panics if there is no such car.
    pub fn swap_remove(&mut self, car: usize) {
        let (block, lane) = self.locate(car);
        let (last_block, last_lane) = self.locate(self.len - 1);
        let last = self.storage.as_ref()[last_block];
        let block = &mut self.storage.as_mut()[block];
        block.clocks.set_lane(lane, last.clocks.lane(last_lane));
        block.status[lane] = last.status[last_lane];
        block.ladder[lane] = last.ladder[last_lane];
        block.outer[lane] = last.outer[last_lane];
        block.demand_decision(lane);
        self.len -= 1;
    }

    /// Keeps only the first `len` cars.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Moves every car on by `dt` real seconds. `offsets` run from the camera to each car's centre.
    ///
    /// Panics unless there is one offset for each car, and `ladders` holds each car's ladder.
    pub fn update(
        &mut self,
        ladders: &[Ladder],
        offsets: &[impl Copy + Into<Vec3>],
        view: FleetView,
        dt: f32,
    ) {
        self.advance(offsets, view, dt, |block, car, seen| {
            block.decide(car % LANES, ladders, seen)
        });
    }

    /// Like [`update`](Self::update), for a host that keeps its own list of what shows.
    ///
    /// `report` gets the number and frame of each car that is drawn otherwise than in the last
    /// call: at first sight, at a change of level, and at each step of a fade, the last included.
    pub fn update_reporting(
        &mut self,
        ladders: &[Ladder],
        offsets: &[impl Copy + Into<Vec3>],
        view: FleetView,
        dt: f32,
        mut report: impl FnMut(usize, Frame),
    ) {
        self.advance(offsets, view, dt, |block, car, seen| {
            if let Some(frame) = block.decide_watching(car % LANES, ladders, seen) {
                report(car, frame);
            }
        });
    }

    /// Advances every clock, and calls `decide_car` for the cars that need a decision.
    #[inline]
    fn advance(
        &mut self,
        offsets: &[impl Copy + Into<Vec3>],
        view: FleetView,
        dt: f32,
        mut decide_car: impl FnMut(&mut FleetBlock, usize, View),
    ) {
        assert_eq!(offsets.len(), self.len, "one offset for each car");
        let dt = time_step(dt);
        let blocks = self.storage.as_mut();
        if let Some(car) = view.occupied.filter(|&car| car < offsets.len()) {
            blocks[car / LANES].demand_decision(car % LANES);
        }
        let mut decide = |block: &mut FleetBlock, first_car: usize, mut lanes: u32| {
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                let car = first_car + lane;
                let seen = View::from_offset(offsets[car]).zoomed(view.zoom);
                decide_car(block, car, seen.occupied(view.occupied == Some(car)));
                lanes &= lanes - 1;
            }
        };

        let (whole, rest) = offsets.as_chunks::<LANES>();
        let mut next = 0;
        while let Some((after, lanes)) =
            advance_resting(&mut blocks[next..], &whole[next..], view.zoom, dt)
        {
            decide(&mut blocks[next + after], (next + after) * LANES, lanes);
            next += after + 1;
        }
        if !rest.is_empty() {
            let mut padded = [Vec3::ZERO; LANES];
            padded.iter_mut().zip(rest).for_each(|(padded, &offset)| *padded = offset.into());
            let block = &mut blocks[whole.len()];
            let lanes = block.advance(&padded, view.zoom, dt) & ((1 << rest.len()) - 1);
            decide(block, whole.len() * LANES, lanes);
        }
    }

    /// What the last update decided for one car. Panics if there is no such car.
    #[inline]
    pub fn frame(&self, car: usize) -> Frame {
        let (block, lane) = self.locate(car);
        self.storage.as_ref()[block].frame(lane)
    }

    /// Every car's [`frame`](Self::frame), in order.
    #[inline]
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> {
        let blocks = self.storage.as_ref();
        (0..self.len).map(|car| blocks[car / LANES].frame(car % LANES))
    }

    #[inline]
    fn locate(&self, car: usize) -> (usize, usize) {
        assert!(car < self.len, "no car {car} in a fleet of {}", self.len);
        (car / LANES, car % LANES)
    }
}
