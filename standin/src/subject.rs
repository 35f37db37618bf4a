//! A surveyed car.

use railod_mesh::{Bounds, LampPoint, Survey};

/// A car to make stand-ins for, with a survey that may have served for sorting it too.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The car, bogies included. Its length lies along Z.
    pub survey: &'a Survey,
    /// The box of its body, without any pantograph.
    pub body: Bounds,
    /// Points that must stay in sight.
    pub lamps: &'a [LampPoint],
    /// Whether the stand-in replaces the survey's part with this index. Lamps that are drawn with it
    /// must not be painted on it too.
    pub replaces: &'a (dyn Fn(usize) -> bool + Sync),
}
