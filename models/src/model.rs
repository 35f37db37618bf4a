//! Models as lists of parts.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use railod_mesh::Bounds;

use crate::{Animation, Mesh};

/// What a model file holds.
#[derive(Clone, Debug)]
pub struct Model {
    /// The file.
    pub path: PathBuf,
    /// Its format.
    pub format: Format,
    /// One for a static file; any number for `.animated`.
    pub parts: Vec<Part>,
    /// Level 1 of a two-level MDL file.
    pub coarse: Option<Arc<Model>>,
}

/// Where a model came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// OpenBVE's `.b3d`.
    B3d,
    /// OpenBVE's `.csv`.
    Csv,
    /// OpenBVE's `.animated`.
    Animated,
    /// DirectX `.x`.
    X,
    /// Wavefront `.obj`.
    Obj,
    /// Loksim3D `.l3dobj`.
    L3dObj,
    /// MSTS `.s`.
    Shape,
    /// STK `.mdl`.
    Mdl,
    /// Made in memory, like the boxes of a car with no exterior.
    Generated,
}

/// One included static file, or one `[Object]` with all its states.
#[derive(Clone, Debug)]
pub struct Part {
    /// The meshes, of which one shows at a time. `None` draws nothing.
    pub states: Vec<Option<State>>,
    /// Its offset in the model.
    pub position: Vec3,
    /// The `.animated` files that brought it in, outermost first.
    pub included_by: Vec<PathBuf>,
    /// `None` when [`Pose::rest`](crate::Pose::rest) is its only pose.
    pub animation: Option<Arc<Animation>>,
}

/// One of a part's meshes.
#[derive(Clone, Debug)]
pub struct State {
    /// The static file.
    pub path: PathBuf,
    /// Shared by every part that names the file.
    pub mesh: Arc<Mesh>,
}

impl Model {
    /// A [generated](Format::Generated) model of one part that never moves.
    pub fn from_mesh(path: impl Into<PathBuf>, mesh: impl Into<Arc<Mesh>>) -> Self {
        let path = path.into();
        let part = Part {
            states: vec![Some(State { path: path.clone(), mesh: mesh.into() })],
            position: Vec3::ZERO,
            included_by: Vec::new(),
            animation: None,
        };
        Self { path, format: Format::Generated, parts: vec![part], coarse: None }
    }

    /// State 0 of each part, with the part's position. No formula is run.
    pub fn at_rest(&self) -> impl Iterator<Item = (&Mesh, Vec3)> {
        self.parts
            .iter()
            .filter_map(|part| Some((&*part.states.first()?.as_ref()?.mesh, part.position)))
    }

    /// The box round the model [at rest](Self::at_rest).
    pub fn bounds(&self) -> Option<Bounds> {
        let placed = |(mesh, at): (&Mesh, Vec3)| {
            mesh.bounds().map(|Bounds { min, max }| Bounds { min: min + at, max: max + at })
        };
        self.at_rest().filter_map(placed).reduce(Bounds::union)
    }

    /// The variables that its formulas use and a host can set, sorted, spelt as
    /// [`TrainState::set`](crate::TrainState::set) takes them.
    pub fn variables(&self) -> Vec<String> {
        let animations = self.parts.iter().filter_map(|part| part.animation.as_deref());
        crate::formula::variables(animations.flat_map(Animation::formulas))
    }
}
