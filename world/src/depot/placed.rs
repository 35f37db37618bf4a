//! A model at a pose.

use std::sync::Arc;

use glam::Affine3A;
use railod_classify::{Part, State};
use railod_mesh::Mesh;
use railod_models::{Inputs, Model, Motion, Pose, TrainState};

/// A model at a pose, placed in a car's unreversed space.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// The model.
    pub model: &'a Model,
    /// One for each part.
    pub poses: &'a [Pose],
    /// From the model's space to the car's.
    pub transform: Affine3A,
}

/// Each part's pose once its formulas have settled. Without inputs, that is on a lone car in the
/// default train state, seen from close by.
pub fn settled_poses(model: &Model, inputs: Option<&Inputs>) -> Vec<Pose> {
    let state = TrainState::default();
    let inputs = inputs.copied().unwrap_or(Inputs::new(&state));
    let settle = |part| {
        let mut motion = Motion::new(part, true, 0);
        motion.settle(part, &inputs);
        motion.pose()
    };
    model.parts.iter().map(settle).collect()
}

impl<'a> Placed<'a> {
    /// Each part that shows: its index, its mesh, and its pose in the car's space.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &'a Arc<Mesh>, Pose)> + use<'a> {
        let transform = self.transform;
        let parts = self.model.parts.iter().zip(self.poses).enumerate();
        parts.filter_map(move |(index, (part, pose))| {
            let state = part.states.get(pose.state?)?.as_ref()?;
            Some((index, &state.mesh, Pose { transform: transform * pose.transform, ..*pose }))
        })
    }

    /// Adds the parts that show, and whose indices are wanted, to one mesh.
    pub fn add_to(&self, mesh: &mut Mesh, wanted: impl Fn(usize) -> bool) {
        for (_, own, pose) in self.shown().filter(|(part, ..)| wanted(*part)) {
            mesh.append(own, pose.transform, pose.uv_shift);
        }
    }

    /// Every state of every part, to be sorted. Their paths are left empty.
    pub fn parts(&self) -> Vec<Part> {
        self.parts_like(&[])
    }

    /// The same, copying each state that one of some `earlier` lists of parts has in the same place.
    pub(super) fn parts_like(&self, earlier: &[&[Part]]) -> Vec<Part> {
        let convert = |(index, (part, pose)): (usize, (&railod_models::Part, &Pose))| {
            let transform = self.transform * pose.transform;
            let placed = |(number, state): (usize, &Option<railod_models::State>)| {
                let Some(railod_models::State { mesh, .. }) = state else {
                    return State::default();
                };
                let mut known = earlier.iter().filter_map(|it| it.get(index)?.states.get(number));
                let known = known.find(|it| it.is_of(mesh, transform)).cloned();
                known.unwrap_or_else(|| State::placed(Arc::clone(mesh), transform))
            };
            Part {
                states: part.states.iter().enumerate().map(placed).collect(),
                shown: pose.state,
                moves: part.animation.as_ref().is_some_and(|animation| animation.moves()),
                ..Part::default()
            }
        };
        self.model.parts.iter().zip(self.poses).enumerate().map(convert).collect()
    }
}
