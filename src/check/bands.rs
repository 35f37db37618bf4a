//! A car's own levels: the distances at which its state formulas change what shows.

use glam::Vec3;
use railod_models::mesh::TimeOfDay;
use railod_models::openbve::draws;
use railod_models::{Inputs, Motion, Part, TrainState, VariableSet};
use railod_render::CarKind;
use serde::Serialize;

use super::findings::own_models;

/// Beyond any viewing distance that OpenBVE is played at, in metres.
const FARTHEST: f32 = 10_000.0;
/// Each distance tried is this many times the last, so a narrower band can be missed.
const GROWTH: f32 = 1.04;
/// Distances are found to this many parts of a metre.
const STEPS_A_METRE: f32 = 10.0;

/// What shows from some distance on, side on, in the default train state.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Band {
    pub(super) from: f32,
    pub(super) parts: usize,
    pub(super) triangles: usize,
    pub(super) openbve_draws: usize,
}

/// From near to far. Empty if the cost is the same at every distance.
pub(super) fn bands(kind: &CarKind) -> Vec<Band> {
    let train = TrainState::default();
    let inputs = kind.inputs(&train, 0.0);
    let parts = own_models(kind).flat_map(|(_, model)| &model.shape.model.parts);
    let parts: Vec<_> = parts.map(|part| (part, changes(part, inputs))).collect();
    let mut starts: Vec<u32> =
        parts.iter().flat_map(|(_, changes)| changes).map(|&(step, _)| step).collect();
    starts.sort_unstable();
    starts.dedup();

    let band = |start: u32| {
        let shown = parts.iter().filter_map(|(part, changes)| {
            let &(_, state) = changes.iter().rfind(|&&(step, _)| step <= start)?;
            part.states.get(state?)?.as_ref()
        });
        let empty = Band { from: start as f32 / STEPS_A_METRE, ..Band::default() };
        shown.fold(empty, |band, state| Band {
            parts: band.parts + 1,
            triangles: band.triangles + state.mesh.triangles(),
            openbve_draws: band.openbve_draws + draws(&state.mesh, TimeOfDay::Day),
            ..band
        })
    };
    let mut bands: Vec<_> = starts.into_iter().map(band).collect();
    bands.dedup_by_key(|band| (band.parts, band.triangles, band.openbve_draws));
    if bands.len() > 1 { bands } else { Vec::new() }
}

/// The state that a part shows from each number of steps on, starting at 0.
fn changes(part: &Part, inputs: Inputs) -> Vec<(u32, Option<usize>)> {
    // The middle of a step, so that `<` and `<=` give the same distance.
    let state_at = |step: u32| {
        let camera = Vec3::X * (step as f32 + 0.5) / STEPS_A_METRE;
        let mut motion = Motion::new(part, true, 0);
        motion.settle(part, &Inputs { camera, ..inputs });
        motion.pose().state
    };
    let (mut near, mut state) = (0, state_at(0));
    let mut changes = vec![(near, state)];
    let formula = part.animation.as_ref().and_then(|animation| animation.state.as_ref());
    if !formula.is_some_and(|formula| formula.reads().meets(VariableSet::CAMERA)) {
        return changes;
    }
    while (near as f32) < FARTHEST * STEPS_A_METRE {
        let mut far = (near as f32 * GROWTH) as u32 + 1;
        if state_at(far) != state {
            while far - near > 1 {
                let middle = near.midpoint(far);
                if state_at(middle) == state { near = middle } else { far = middle }
            }
            state = state_at(far);
            changes.push((far, state));
        }
        near = far;
    }
    changes
}
