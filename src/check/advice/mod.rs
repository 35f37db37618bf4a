//! What an author can change to make a train or a route faster in OpenBVE.

mod meshes;
mod textures;

use std::cmp::Reverse;
use std::path::Path;

use railod_models::TextureFile;
use railod_render::part_path;
use serde::Serialize;

use super::weight::MeshFile;
use crate::table::counted;

/// One change to one file.
#[derive(Serialize)]
pub(super) struct Advice {
    pub(super) kind: Kind,
    /// From the train folder, or from a route's `Object` folder.
    pub(super) path: String,
    pub(super) problem: String,
    pub(super) saves_draws: usize,
    pub(super) saves_bytes: u64,
    /// In words. It leads up to `paste`, where there is one.
    pub(super) fix: String,
    /// Lines for a file, or a command to run in that folder.
    pub(super) paste: Option<String>,
}

/// In the order of telling: the changes that nobody will see come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Unjoined,
    StrayTexel,
    DenseTexture,
    DuplicateTexture,
    AlwaysDrawn,
    ManyDraws,
}

impl Kind {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Unjoined => "Files of 10,000 to 19,999 faces, which are drawn face by face",
            Self::StrayTexel => "Textures that are drawn twice for no see-through that shows",
            Self::DenseTexture => "Textures far denser than they can show",
            Self::DuplicateTexture => "Textures that are loaded again under another name",
            Self::AlwaysDrawn => "Interior and small parts that are drawn at any distance",
            Self::ManyDraws => "Parts with many materials",
        }
    }
}

/// By kind, and then the greatest saving first.
pub(super) fn advise(
    folder: &Path,
    meshes: &[MeshFile],
    images: &[TextureFile],
    can_bake: bool,
) -> Vec<Advice> {
    let mut all: Vec<_> =
        meshes.iter().filter_map(|file| meshes::advice(folder, file, can_bake)).collect();
    all.extend(textures::advice(folder, meshes, images));
    all.sort_by_key(|advice| (advice.kind, Reverse((advice.saves_draws, advice.saves_bytes))));
    all
}

/// Such as `seat.csv and 2 more files`.
fn first_of(folder: &Path, first: &Path, count: usize) -> String {
    let others = (count > 1).then(|| format!(" and {}", counted(count - 1, "more file")));
    part_path(folder, first) + &others.unwrap_or_default()
}

/// A path as one argument of a command, unless some shell or ImageMagick would read more into it.
fn argument(path: &str) -> Option<String> {
    let is_inert = |c: char| c.is_alphanumeric() || " ._-+/(),=#&'".contains(c);
    let lead = if path.starts_with('-') || path.starts_with('+') { "./" } else { "" };
    path.chars().all(is_inert).then(|| format!("\"{lead}{path}\""))
}
