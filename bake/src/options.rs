//! How to bake.

use std::path::PathBuf;

use encoding_rs::Encoding;
use railod_models::output::Existing;
use railod_models::{GltfFit, TrainState};

use crate::Cancel;

/// Who will read the baked files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simulator {
    /// Reads `lod.cfg`.
    #[default]
    Obnd,
    /// Does not, so it gets a copy of the train that switches on `cameraDistance`.
    OpenBve,
    /// Any engine that loads glTF. Each kind of car is one `.glb` file, with its levels inside.
    Gltf,
}

/// What matters only to [`Simulator::Gltf`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GltfOptions {
    /// glTF has no formulas, so parts switch and lights shine as they do in this state.
    pub state: TrainState,
    /// Writes a file for each level, in place of one with `MSFT_lod`.
    pub level_files: bool,
}

/// What follows a car's last baked model, and from how many metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LastLevel {
    /// The simulator's own box. Only OBND has one.
    StandIn(f32),
    /// Nothing.
    Nothing(f32),
}

impl LastLevel {
    pub(crate) fn from(self) -> f32 {
        let (Self::StandIn(from) | Self::Nothing(from)) = self;
        from
    }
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
    /// No level starts nearer, in metres. Without it, that is 85 for OBND, and otherwise just outside the car.
    pub nearest: Option<f32>,
    /// The most triangles in a car's farthest models, its lamps included.
    pub far_triangles: usize,
    /// Without it, the last model is drawn at any distance, unless the author's `lod.cfg` says otherwise.
    pub last: Option<LastLevel>,
    /// The most bytes of decoded textures in a copy for OpenBVE, with mip maps. The densest of the
    /// train's own are halved until they and the baked ones fit.
    pub texture_budget: Option<u64>,
    /// Who will read the files.
    pub simulator: Simulator,
    /// That of the train's text files with no byte-order mark: the one that it was loaded with.
    pub encoding: &'static Encoding,
    /// The one that the train's glTF models were loaded with.
    pub gltf_fit: GltfFit,
    /// How glTF is written.
    pub gltf: GltfOptions,
    /// Stops the bake from another thread.
    pub cancel: Cancel,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            out: None,
            force: false,
            max_error: 0.1,
            nearest: None,
            far_triangles: 600,
            last: None,
            texture_budget: None,
            simulator: Simulator::Obnd,
            encoding: encoding_rs::UTF_8,
            gltf_fit: GltfFit::default(),
            gltf: GltfOptions::default(),
            cancel: Cancel::default(),
        }
    }
}

impl BakeOptions {
    pub(crate) fn existing(&self) -> Existing {
        if self.force { Existing::Replace } else { Existing::Refuse }
    }
}
