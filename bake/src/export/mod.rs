//! From chosen levels to the files that each simulator reads.
//!
//! An exporter knows nothing of how levels are built or chosen: each is a distance, some parts and their files.

mod animated;
mod files;
mod formula;
mod gltf;
mod obnd;
mod openbve;
mod x;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use railod_models::Animation;

pub(crate) use self::files::{LevelFiles, b3d};
pub(crate) use self::gltf::{GltfExport, GltfLevels};
pub(crate) use self::obnd::ObndExport;
pub(crate) use self::openbve::OpenBveExport;
pub use self::openbve::openbve_copy;
pub(crate) use self::x::binary_x;
pub use crate::copy::Copied;

/// The levels of a set of identical cars.
#[derive(Clone, Debug, PartialEq)]
pub struct CarLevels {
    /// Their indices in the train, of which there is at least one.
    pub cars: Vec<usize>,
    /// The absolute path of the model that they share.
    pub exterior: PathBuf,
    /// Its mesh files that the levels do not stand for, such as lamps.
    pub always_shown: HashSet<PathBuf>,
    /// From near to far.
    pub levels: Vec<LevelModel>,
}

/// One level, ready to write.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelModel {
    /// Where it starts, in metres.
    pub from: f32,
    /// Its file's name, without an extension. Plain ASCII, with no comma or semicolon.
    pub name: String,
    /// With none, nothing of the car shows from there on but what is always shown.
    pub parts: Vec<LevelPart>,
    /// The names and bytes of the files that it is the first to need. All levels' lie side by side.
    pub files: Vec<(String, Vec<u8>)>,
    /// A few words on it, for a comment.
    pub note: String,
}

/// One part of a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelPart {
    /// The name of each state's file.
    pub states: Vec<Option<String>>,
    /// Where it stands.
    pub position: Vec3,
    /// How it switches and moves.
    pub animation: Option<Arc<Animation>>,
}

/// A number for a binary file. Each system has its own sine of 180 degrees, a little off 0.
fn without_noise(value: f32) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value }
}

impl LevelModel {
    /// The one file that holds all of it, if nothing in it moves.
    fn still_file(&self) -> Option<&str> {
        match &self.parts[..] {
            [LevelPart { states, position: Vec3::ZERO, animation: None }] => {
                states.last()?.as_deref()
            }
            _ => None,
        }
    }

    /// The file that a `lod.cfg` names for it.
    pub(crate) fn file_name(&self) -> String {
        self.still_file().map_or_else(|| format!("{}.animated", self.name), str::to_owned)
    }
}
