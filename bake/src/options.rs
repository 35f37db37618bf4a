//! How to bake.

use std::path::PathBuf;

use encoding_rs::Encoding;
use railod_models::output::Existing;

/// Who will read the baked files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simulator {
    /// Reads `lod.cfg`.
    #[default]
    Obnd,
    /// Does not, so it gets a copy of the train that switches on `cameraDistance`.
    OpenBve,
}

/// How to bake.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// Where to write, in place of the train folder. OpenBVE's copy needs one.
    pub out: Option<PathBuf>,
    /// Whether files may be replaced. The train's own models never are, and a person's work is backed up.
    pub force: bool,
    /// Each level starts at the nearest distance where its error is under this.
    pub max_error: f32,
    /// Who will read the files.
    pub simulator: Simulator,
    /// That of the train's text files with no byte-order mark: the one that it was loaded with.
    pub encoding: &'static Encoding,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            out: None,
            force: false,
            max_error: 0.25,
            simulator: Simulator::Obnd,
            encoding: encoding_rs::UTF_8,
        }
    }
}

impl BakeOptions {
    pub(crate) fn existing(&self) -> Existing {
        if self.force { Existing::Replace } else { Existing::Refuse }
    }
}
