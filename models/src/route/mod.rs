//! CSV and RW routes: a track, and objects placed along it.
//!
//! A route's text is expanded and sorted by position. Then everything but `Track` runs, and then
//! `Track`, which only notes what changes. A walk along the blocks turns that into placements.

mod blueprint;
mod catalog;
mod command;
mod dispatch;
mod folders;
mod layout;
mod objects;
mod origin;
mod placed;
mod read;
mod sections;
mod settings;
mod sky;
mod text;
mod track;
mod visibility;
mod walk;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::blueprint::{Blueprint, Posting, Spot};
pub use self::catalog::{Definition, Structure};
pub use self::origin::Origin;
pub use self::placed::{Kind, Placed, PointOfInterest, RouteObject, Station};
pub use self::sections::{Section, aspects};
pub use self::sky::{Atmosphere, Background, RouteFog, Weather};
pub use self::track::{Block, Track, TrackPoint};
pub use self::visibility::Visibility;
use crate::source::Source;
use crate::{Diagnostic, Loader, formats, normalize};

/// What a route file holds.
#[derive(Clone, Debug)]
pub struct Route {
    /// The file.
    pub path: PathBuf,
    /// The `Railway` folder, or what stands for it.
    pub root: PathBuf,
    /// The folder from which the names of objects start.
    pub objects_folder: PathBuf,
    /// Rail 0.
    pub track: Arc<Track>,
    /// How OpenBVE chooses the static objects to draw.
    pub visibility: Visibility,
    /// Each distinct thing that is placed, once.
    pub objects: Vec<RouteObject>,
    /// By block, in the order in which OpenBVE creates them.
    pub placements: Vec<Placed>,
    /// Each `Structure` and `Signal` command whose file is there, placed or not.
    pub definitions: Vec<Definition>,
    /// By position.
    pub stations: Vec<Station>,
    /// By position. The first is the track before any `Section` or `Signal` command.
    pub sections: Vec<Section>,
    /// By block.
    pub points_of_interest: Vec<PointOfInterest>,
    /// Light, fog and backgrounds.
    pub atmosphere: Arc<Atmosphere>,
    /// Whether a `$Rnd` or an `$Include` had a choice to make.
    pub is_random: bool,
    /// Only a [recording](Loader::recording) loader makes one.
    pub blueprint: Option<Blueprint>,
    sources: Vec<Arc<Source>>,
}

/// Where `$Rnd` and a weighted `$Include` get their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Chance {
    /// Every random number is 0: the least value, and the first file.
    #[default]
    First,
    /// The same seed gives the same route.
    Seed(u64),
}

impl Loader {
    /// Loads a CSV or RW route, with the objects that it places.
    ///
    /// A bad command is skipped, and goes to [`take_diagnostics`](Self::take_diagnostics).
    pub fn route(&self, path: &Path, chance: Chance) -> Result<Route, Diagnostic> {
        read::read(self, &normalize(path), chance)
    }

    /// Whether a file is for [`route`](Self::route): any `.rw`, or a `.csv` with a route's commands.
    pub fn is_route(&self, path: &Path) -> bool {
        let has_commands =
            |bytes| formats::csv::is_route(Source::decode(path, bytes, self.encoding()).text);
        has_extension(path, "rw") && !self.is_folder(path)
            || has_extension(path, "csv") && self.read(path).is_ok_and(has_commands)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
