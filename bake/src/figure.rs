//! Some of the parts of some models, which together make a car at one level.

use glam::Affine3A;
use railod_mesh::{Mesh, TimeOfDay};
use railod_models::{Inputs, Model, openbve};
use railod_world::{CarKind, CarLevel, Placed, settled_poses};

/// What a level costs to draw, in the default train state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    /// In OpenBVE.
    pub(crate) draws: usize,
    pub(crate) triangles: u64,
}

impl Cost {
    pub(crate) fn is_no_more_than(self, other: Self) -> bool {
        self.draws <= other.draws && self.triangles <= other.triangles
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Figure<'a> {
    /// Each model, where it stands, and which of its parts are drawn.
    models: Vec<(&'a Model, Affine3A, Vec<bool>)>,
}

impl<'a> Figure<'a> {
    pub(crate) fn of(kind: &'a CarKind, level: &'a CarLevel) -> Self {
        kind.drawn(level).fold(Self::default(), |figure, (model, layers)| {
            figure.with(&model.shape.model, model.rest, |part| layers.has(model.shape.layers[part]))
        })
    }

    pub(crate) fn with(
        mut self,
        model: &'a Model,
        rest: Affine3A,
        is_drawn: impl Fn(usize) -> bool,
    ) -> Self {
        let drawn: Vec<bool> = (0..model.parts.len()).map(is_drawn).collect();
        self.models.extend(drawn.contains(&true).then_some((model, rest, drawn)));
        self
    }

    /// All that shows once the formulas have settled.
    pub(crate) fn mesh(&self, inputs: &Inputs) -> Mesh {
        let mut mesh = Mesh::default();
        for &(model, transform, ref drawn) in &self.models {
            let poses = &settled_poses(model, Some(inputs));
            Placed { model, poses, transform }.add_to(&mut mesh, |part| drawn[part]);
        }
        mesh
    }

    pub(crate) fn cost(&self, inputs: &Inputs) -> Cost {
        let mut cost = Cost::default();
        for &(model, transform, ref drawn) in &self.models {
            let poses = &settled_poses(model, Some(inputs));
            let shown = Placed { model, poses, transform }.shown();
            for (_, mesh, _) in shown.filter(|&(part, ..)| drawn[part]) {
                cost.draws += openbve::draws(mesh, TimeOfDay::Day);
                cost.triangles += mesh.triangles() as u64;
            }
        }
        cost
    }
}
