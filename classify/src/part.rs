//! What the caller says about a car.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::Affine3A;
use railod_mesh::{Bounds, Mesh, Triangle};

use crate::lamps::Sheets;

/// One look of a part: a mesh, where it stands now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) transform: Affine3A,
    /// One for each of the mesh's faces, in the car's space.
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) sheets: Sheets,
}

impl State {
    /// From untextured triangles in the car's space. Each counts as a face.
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let mesh = Arc::new(triangles.iter().copied().collect());
        Self { mesh, transform: Affine3A::IDENTITY, triangles, sheets: Sheets::default() }
    }

    /// From a mesh, which `transform` takes to the car's space. Its textures tell glass from paint,
    /// and give lamps their colours.
    pub fn placed(mesh: Arc<Mesh>, transform: Affine3A) -> Self {
        let placed = |triangle: Triangle| Triangle {
            corners: triangle.corners.map(|corner| transform.transform_point3(corner)),
            ..triangle
        };
        let mut triangles = Vec::with_capacity(mesh.triangles.len());
        mesh.faces().for_each(|face| triangles.push(placed(face.triangle())));
        Self { sheets: Sheets::of(&mesh, &triangles), mesh, transform, triangles }
    }

    /// Whether [`placed`](Self::placed) made it from this very mesh and transform, and so need not run again.
    pub fn is_of(&self, mesh: &Arc<Mesh>, transform: Affine3A) -> bool {
        Arc::ptr_eq(&self.mesh, mesh) && self.transform == transform
    }

    /// Whether sorting cannot tell it from another, as when only its colours differ.
    pub fn sorts_like(&self, other: &Self) -> bool {
        let polygons = |it: &Self| (it.mesh.polygons(), it.mesh.lit_polygons());
        self.triangles == other.triangles && polygons(self) == polygons(other)
    }

    /// Its triangles, in the car's space.
    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    pub(crate) fn sound_triangles(&self) -> impl Iterator<Item = &Triangle> + Clone {
        self.triangles.iter().filter(|triangle| triangle.is_sound())
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.sound_triangles().map(Triangle::bounds).reduce(Bounds::union)
    }
}

impl From<Mesh> for State {
    /// From a mesh in the car's space.
    fn from(mesh: Mesh) -> Self {
        Self::placed(Arc::new(mesh), Affine3A::IDENTITY)
    }
}

/// The author's word on a part, which beats the built-in rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// An outside lamp, which stays with the stand-in.
    Lamp,
    /// Never hidden by tiers 1 and 2.
    Keep,
    /// Goes with the interior.
    Interior,
    /// Goes with the smallest parts.
    Small,
}

/// A piece of a car that can be left out on its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Its first mesh file, from the train folder, with either kind of slash. Where a host has no
    /// files, a name such as `Coupler_Front`, whose words count as folders do.
    pub path: String,
    /// Every look that it can take.
    pub states: Vec<State>,
    /// The state that it shows now, if any. Only shown states form the shell.
    pub shown: Option<usize>,
    /// What the author says it is.
    pub listed: Option<Override>,
    /// Whether it can leave the place where it stands now, as a step that folds out does.
    pub moves: bool,
}

impl Part {
    /// A part with one state, which is shown.
    pub fn fixed(path: impl Into<String>, state: State) -> Self {
        Self { path: path.into(), states: vec![state], shown: Some(0), ..Self::default() }
    }

    /// Whether sorting cannot tell it from another, as when only its colours differ.
    pub fn sorts_like(&self, other: &Self) -> bool {
        let Self { path, states, shown, listed, moves } = self;
        (path, shown, listed, moves) == (&other.path, &other.shown, &other.listed, &other.moves)
            && states.len() == other.states.len()
            && states.iter().zip(&other.states).all(|(own, other)| own.sorts_like(other))
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = &Triangle> + Clone {
        self.states.iter().flat_map(State::sound_triangles)
    }

    /// Its states, but for those with the same triangles as the one before. A sign may have hundreds
    /// that differ only in their textures.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &State> {
        self.states.chunk_by(|a, b| a.triangles == b.triangles).map(|alike| &alike[0])
    }

    pub(crate) fn shown_state(&self) -> Option<&State> {
        self.states.get(self.shown?)
    }
}

/// The area that `share` picks out, and the whole area.
pub(crate) fn weigh<'a>(
    triangles: impl Iterator<Item = &'a Triangle>,
    share: impl Fn(&Triangle) -> f32,
) -> (f32, f32) {
    triangles.fold((0.0, 0.0), |(picked, whole), triangle| {
        let area = triangle.area();
        (picked + area * share(triangle), whole + area)
    })
}
