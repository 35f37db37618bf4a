//! What stands along the line.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, Quat};

use super::Origin;
use crate::Model;

/// A thing that is placed at least once. An `.animated` file gives one for each part.
#[derive(Clone, Debug)]
pub struct RouteObject {
    /// The static file of its first state. A built-in object has a name here, and no file.
    pub path: PathBuf,
    /// Exactly one part. One without formulas has one state, and no offset.
    pub model: Arc<Model>,
    /// Whether OpenBVE keeps it animated. So it does a part without formulas too, if the file has
    /// others with them and is placed with a rotation.
    pub is_animated: bool,
    /// Whether it is a plain model of ours, in place of one that comes with OpenBVE.
    pub is_builtin: bool,
    /// Whether its mesh is not the file's: stretched, mirrored, or given a signal's images.
    pub is_reshaped: bool,
}

impl RouteObject {
    /// Whether it never moves or changes. Authors often give a formula only to turn a part.
    pub fn is_still(&self) -> bool {
        let mut animations = self.model.parts.iter().flat_map(|part| &part.animation);
        animations.all(|it| it.is_constant() && it.damping == [None; 3])
    }
}

/// One object at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// An index of [`Route::objects`](super::Route::objects).
    pub object: u32,
    /// What placed it.
    pub kind: Kind,
    /// Its track position: the block's start, for what is placed by block.
    pub at: f64,
    /// Where the model's origin lands.
    pub position: DVec3,
    /// From the model's axes to the world's.
    pub rotation: Quat,
    /// The track that OpenBVE must have in view to draw it. `None` if it is animated, and under
    /// [`Visibility::Space`](super::Visibility::Space).
    pub range: Option<Range<f64>>,
    /// The index of the section whose aspect its `section` variable reads. With none it reads 0.
    pub section: Option<u32>,
    /// An index of [`Route::definitions`](super::Route::definitions), unless it is built in.
    pub definition: Option<u32>,
    /// The `Track` command that placed or last chose it, or else its definition.
    pub origin: Origin,
}

/// The sort of command that placed an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// `Ground`.
    Ground,
    /// `Rail` and `RailType`.
    Rail,
    /// `Wall`.
    Wall,
    /// `Dike`.
    Dike,
    /// `Pole`.
    Pole,
    /// `Form`: platforms and their roofs.
    Form,
    /// `Crack`.
    Crack,
    /// `FreeObj`.
    FreeObj,
    /// `Beacon`, `Destination`, `HornBlow` and transponders.
    Beacon,
    /// `SigF`, `Signal` and `Relay`, with their posts.
    Signal,
    /// `Limit` and `Stop`.
    Sign,
    /// `Rain` and `Snow`.
    Weather,
}

impl Kind {
    /// Its name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Rail => "rail",
            Self::Wall => "wall",
            Self::Dike => "dike",
            Self::Pole => "pole",
            Self::Form => "form",
            Self::Crack => "crack",
            Self::FreeObj => "freeobj",
            Self::Beacon => "beacon",
            Self::Signal => "signal",
            Self::Sign => "sign",
            Self::Weather => "weather",
        }
    }
}

/// A station.
#[derive(Clone, Debug, PartialEq)]
pub struct Station {
    /// Empty for one that only holds trains at a signal.
    pub name: String,
    /// Where its command stands.
    pub position: f64,
    /// Where the front of a train stops.
    pub stops: Vec<f64>,
}

/// A camera position that the author chose.
#[derive(Clone, Debug, PartialEq)]
pub struct PointOfInterest {
    /// It may be empty.
    pub text: String,
    /// Its track position.
    pub at: f64,
    /// Where the camera is.
    pub position: DVec3,
    /// The camera looks along its +Z.
    pub rotation: Quat,
}
