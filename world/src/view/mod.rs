//! What one camera remembers from frame to frame, and the draw list that it gets.

mod backdrop;
mod batcher;
mod buckets;
mod cars;
mod eye;
mod lighting;
mod panes;
mod route;
mod scenery;

use glam::Vec3;
use railod_mesh::Camera;
use railod_tiers::{Fleet, FleetBlock};

pub(crate) use self::backdrop::Backdrops;
pub(crate) use self::batcher::{Batcher, Stroke};
pub(crate) use self::cars::draw_cars;
pub(crate) use self::eye::{Eye, Levels};
pub(crate) use self::lighting::{LightChooser, strength};
pub(crate) use self::route::RouteView;
pub(crate) use self::scenery::draw_scenery;
use crate::ids::{TrainId, ViewId};
use crate::state::Reach;

/// How a view differs from the main one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewOptions {
    /// Another view, whose levels, fades and draw distance this one shows. A shadow then has the
    /// shape of what casts it, and a mirror agrees with the window beside it. This view still culls
    /// by its own camera, so it keeps what the other cannot see.
    pub levels_of: Option<ViewId>,
    /// Keeps things that lie up to this many metres outside its picture. With an infinite margin,
    /// a view keeps every caster within the draw distance.
    pub margin: f32,
    /// Whether it has ground, lights, sprites and sorted glass. A shadow map needs none.
    pub is_shaded: bool,
}

impl Default for ViewOptions {
    /// Like the main view: it keeps its own levels.
    fn default() -> Self {
        Self { levels_of: None, margin: 0.0, is_shaded: true }
    }
}

impl ViewOptions {
    /// For the shadow map of another view.
    pub fn shadow_of(view: ViewId) -> Self {
        Self { levels_of: Some(view), margin: 0.0, is_shaded: false }
    }

    /// For a mirror in another view.
    pub fn mirror_in(view: ViewId) -> Self {
        Self { levels_of: Some(view), ..Self::default() }
    }
}

/// A car that began to change level in the last update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its train.
    pub train: TrainId,
    /// Its place in that train.
    pub car: usize,
    /// The level that it left.
    pub from: usize,
    /// Its new level.
    pub to: usize,
}

/// The levels that a view keeps, and may lend.
#[derive(Default)]
pub(crate) struct Memory {
    /// Where its camera will be at the next update.
    pub(crate) next_camera: Option<Camera>,
    /// Where it was at the last.
    pub(crate) camera: Option<Camera>,
    /// Its track position on the route, and what it may see of that.
    pub(crate) at: Option<f64>,
    pub(crate) reach: Option<Reach>,
    pub(crate) fleet: Fleet<Vec<FleetBlock>>,
    /// From the camera to each car's centre.
    pub(crate) offsets: Vec<Vec3>,
    pub(crate) changes: Vec<Change>,
    /// Where scenery keeps what this view remembers of it.
    pub(crate) slot: usize,
    /// The last two updates in which it was drawn, the earlier first.
    pub(crate) drawn_in: [u64; 2],
    /// The first update after its last cut.
    pub(crate) cut_at: u64,
}

impl Memory {
    /// Scenery that it has not looked at since this update appears as at first sight.
    pub(crate) fn remembers_since(&self, update: u64) -> u64 {
        let [earlier, last] = self.drawn_in;
        self.cut_at.max(if last == update { earlier } else { last })
    }
}

/// What a view draws with.
pub(crate) struct Drawing {
    pub(crate) options: ViewOptions,
    pub(crate) batcher: Batcher,
    pub(crate) lights: LightChooser,
    pub(crate) backdrops: Backdrops,
}
