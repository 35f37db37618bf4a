//! From where along the track OpenBVE draws something.

use std::ops::Range;

use glam::{DVec3, Mat3, Vec3};
use railod_world::{LoadedRoute, TrackWindow, VIEWING_DISTANCE};

/// Cameras are tried this many metres apart, between the round positions where objects come and go.
const STEP: f64 = 20.0;
const FIRST: f64 = 1.0;

/// The track positions of the cameras that draw something, looking forward and then back.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Showing(pub(super) [Range<f64>; 2]);

impl Showing {
    pub(super) fn of_range(range: &Range<f64>) -> Self {
        let ahead = TrackWindow::new(0.0, 0.0, 0.0, VIEWING_DISTANCE).range.end;
        Self([range.start - ahead..range.end, range.start..range.end + ahead])
    }

    /// For what is drawn all round, as an animated part is.
    pub(super) fn around(at: f64, radius: f64) -> Self {
        let reach = TrackWindow::new(0.0, 0.0, 0.0, VIEWING_DISTANCE).reach + radius;
        Self([at - reach..at + reach, at - reach..at + reach])
    }
}

/// A driver's cameras, all along a route.
pub(super) struct Stands {
    start: f64,
    /// Each one's position, and the rotation from the world's axes to its own.
    cameras: Vec<(DVec3, Mat3)>,
}

impl Stands {
    pub(super) fn new(route: &LoadedRoute) -> Self {
        let track = &route.route.track;
        let start = (track.start() / STEP).floor() * STEP + FIRST;
        let places =
            (0..).map(|n| start + f64::from(n) * STEP).take_while(|&at| at < track.end() + STEP);
        let cameras = places.map(|at| route.camera(at, 1.0, [1, 1]));
        Self { start, cameras: cameras.map(|it| (it.position, it.axes.transpose())).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.cameras.len()
    }

    /// The stands within some track positions.
    pub(super) fn within(&self, range: &Range<f64>) -> Range<usize> {
        let index = |at: f64| (((at - self.start) / STEP).ceil().max(0.0) as usize).min(self.len());
        index(range.start)..index(range.end).max(index(range.start))
    }

    /// The draws from each stand, looking forward and then back.
    pub(super) fn profile(&self, things: impl Iterator<Item = (Showing, i64)>) -> [Vec<i64>; 2] {
        let mut steps = [0, 1].map(|_| vec![0; self.len() + 1]);
        for (Showing(ranges), draws) in things {
            for (steps, range) in steps.iter_mut().zip(ranges.map(|range| self.within(&range))) {
                steps[range.start] += draws;
                steps[range.end] -= draws;
            }
        }
        steps.map(|steps| {
            let sums = steps[..self.len()].iter().scan(0, |sum, step| {
                *sum += step;
                Some(*sum)
            });
            sums.collect()
        })
    }

    pub(super) fn at(&self, stand: usize) -> f64 {
        self.start + stand as f64 * STEP
    }

    /// A stand's position, and the rotation to the axes of its view forward or back.
    pub(super) fn camera(&self, stand: usize, way: usize) -> (DVec3, Mat3) {
        let ((position, to_view), sign) = (self.cameras[stand], [1.0, -1.0][way]);
        (position, Mat3::from_diagonal(Vec3::new(sign, 1.0, sign)) * to_view)
    }

    /// The least distance from any stand near a track position to a point.
    pub(super) fn distance(&self, point: DVec3, showing: &Showing) -> f64 {
        let stands = showing.0.iter().flat_map(|range| &self.cameras[self.within(range)]);
        stands.map(|(position, _)| position.distance(point)).fold(f64::INFINITY, f64::min) - STEP
    }
}
