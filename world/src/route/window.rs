//! The stretch of track whose objects OpenBVE draws.

use std::f32::consts::{FRAC_PI_3, PI, TAU};
use std::ops::Range;

use railod_mesh::Camera;
pub use railod_models::openbve::VIEWING_DISTANCE;
use railod_models::route::Track;

/// OpenBVE looks this many metres of track past the viewing distance for still objects.
const EXTRA: f64 = 50.0;
/// And this many, in both directions, for animated ones.
const EXTRA_IF_ANIMATED: f64 = 60.0;
/// A camera within this many metres of rail 0 is on a train.
const ON_THE_LINE: f64 = 5.0;
/// A view that reaches this far above or below the level sees along the track both ways.
const STEEP: f32 = FRAC_PI_3;

/// The track positions whose objects show from a camera. Authors rely on it to hide scenery that
/// lies near in space, as where a line doubles back.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackWindow {
    /// The camera's track position.
    pub at: f64,
    /// A still object shows if its own range meets this.
    pub range: Range<f64>,
    /// Metres of track each way beyond which nothing shows.
    pub reach: f64,
}

impl TrackWindow {
    /// For a level camera on the line, turned `yaw` radians from the track, that sees `half_fov`
    /// radians to each side.
    pub fn new(at: f64, yaw: f32, half_fov: f32, viewing_distance: f32) -> Self {
        let (turn, distance) =
            (((yaw + PI).rem_euclid(TAU) - PI).abs(), f64::from(viewing_distance));
        let share = |turn: f32| f64::from((turn - half_fov).max(0.0).cos().max(0.0));
        let (back, ahead) = (share(PI - turn), share(turn));
        let range = at - back * (distance + EXTRA)..at + ahead * (distance + EXTRA);
        Self { at, range, reach: distance + EXTRA_IF_ANIMATED }
    }

    /// For any camera. One that has left the line sees as much further each way.
    pub fn of(camera: &Camera, track: &Track, at: f64, viewing_distance: f32) -> Self {
        let (point, forward) = (track.point(at), camera.axes.z_axis);
        let half_angles = ((camera.size.as_vec2() / 2.0 + camera.shift.abs())
            / camera.focal_length())
        .map(f32::atan);
        let is_level = camera.is_perspective()
            && forward.y.clamp(-1.0, 1.0).asin().abs() + half_angles.y < STEEP;
        let yaw = forward.x.atan2(forward.z) - point.heading;
        let window =
            Self::new(at, yaw, if is_level { half_angles.x } else { PI }, viewing_distance);
        let off = (camera.position.distance(point.position) - ON_THE_LINE).max(0.0);
        Self {
            range: window.range.start - off..window.range.end + off,
            reach: window.reach + off,
            at,
        }
    }

    /// Whether a still object with this range shows. One with none is shown by space alone.
    #[inline]
    pub fn shows(&self, range: &Range<f64>) -> bool {
        range.start <= self.range.end && range.end >= self.range.start
    }

    /// Whether an animated object of this radius shows.
    #[inline]
    pub fn shows_animated(&self, at: f64, radius: f32) -> bool {
        (at - self.at).abs() <= self.reach + f64::from(radius)
    }
}
