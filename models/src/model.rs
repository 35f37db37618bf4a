//! Models as lists of parts, with their levels, nodes and lights.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_mesh::Bounds;

use crate::{Animation, Mesh};

/// What a model file holds.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The file.
    pub path: PathBuf,
    /// Its format.
    pub format: Format,
    /// Any number for `.animated` and glTF; one for other files.
    pub parts: Vec<Part>,
    /// The file's next [level](Self::levels), which may have another in turn.
    pub coarse: Option<Arc<Model>>,
    /// For a coarser level, the distance in metres at which its file starts it. MDL gives none.
    pub from: Option<f32>,
    /// The tree of a glTF file's nodes, a shape's matrices or an MDL file's components.
    pub nodes: Vec<Node>,
    /// The lights that the file itself holds.
    pub lights: Vec<ModelLight>,
}

/// A named place in a model, at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// As the file has it. It may be empty, and need not be unique.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    /// The point that it turns about, in the model's space.
    pub origin: Vec3,
    /// What it holds itself: the index of a part, and of a surface in that part's first state.
    pub surfaces: Vec<(usize, usize)>,
}

/// A point or spot light in physical units, in the model's space.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelLight {
    /// As the file has it. It may be empty.
    pub name: String,
    /// Where it is.
    pub position: Vec3,
    /// The unit direction of a spot's beam.
    pub direction: Vec3,
    /// Linear.
    pub color: Vec3,
    /// Its intensity, on a spot's axis.
    pub candela: f32,
    /// Metres beyond which it gives nothing.
    pub range: Option<f32>,
    /// A spot's inner and outer half-angles.
    pub cone: Option<[f32; 2]>,
}

/// Where a model came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// glTF 2.0, as `.gltf` or `.glb`.
    Gltf,
    /// Made in memory, like the boxes of a car with no exterior.
    #[default]
    Generated,
}

/// One included static file, one `[Object]` with all its states, or one named glTF node.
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
    /// The static file. In a glTF file its nodes' names follow, as in `car.glb/Body/Roof`.
    pub path: PathBuf,
    /// Shared by every part that names the file.
    pub mesh: Arc<Mesh>,
}

/// How glTF files are sized and turned as they are read. Many are neither life-size nor along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GltfFit {
    /// Metres in one of the file's units. Above 0.
    pub scale: f32,
    /// Radians about X, for a file that has Z up. A quarter turn takes +Z to +Y.
    pub tilt: f32,
    /// Radians about Y, after the tilt. A quarter turn takes +Z to +X.
    pub turn: f32,
}

impl Default for GltfFit {
    fn default() -> Self {
        Self { scale: 1.0, tilt: 0.0, turn: 0.0 }
    }
}

impl GltfFit {
    /// What it does to a model, in our axes.
    pub fn transform(self) -> Affine3A {
        let turn = Affine3A::from_rotation_y(self.turn) * Affine3A::from_rotation_x(-self.tilt);
        turn * Affine3A::from_scale(Vec3::splat(self.scale))
    }
}

/// A file may repeat one name a great many times, so a huge one is cut.
pub(crate) fn short_name(name: &str) -> &str {
    const LONGEST: usize = 128;
    &name[..name.floor_char_boundary(LONGEST)]
}

impl Node {
    pub(crate) fn new(name: &str, parent: Option<usize>, origin: Vec3) -> Self {
        let name = short_name(name).into();
        let origin = if origin.is_finite() { origin } else { Vec3::ZERO };
        Self { name, parent, origin, surfaces: Vec::new() }
    }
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
        Self { path, parts: vec![part], ..Self::default() }
    }

    /// Some levels, finest first, as one model. `None` if there are none.
    pub(crate) fn of_levels(levels: impl DoubleEndedIterator<Item = Self>) -> Option<Self> {
        levels.rev().reduce(|coarse, finer| Self { coarse: Some(coarse.into()), ..finer })
    }

    /// Itself, and then each coarser level that its file has.
    pub fn levels(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |level| level.coarse.as_ref())
    }

    /// The share of a screen's height that something so high covers from a distance, at 45 degrees,
    /// as `MSFT_screencoverage` has it. Given that share in place of the distance, it gives the distance.
    pub fn coverage(height: f32, distance: f32) -> f32 {
        height / (2.0 * distance * std::f32::consts::FRAC_PI_8.tan())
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
