//! The far candidate: one far model for each way that a car's doors and its main switch can stand,
//! beside the few other parts that still move.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use railod_mesh::Mesh;
use railod_models::{Animation, Formula, Inputs, Model, Part, State, TrainState};
use rayon::prelude::*;

use super::group::{Group, Grouping};
use super::packing::{model_of, packed};
use super::simplify::simplified;
use super::{Candidate, DENSITIES, DISTANCES, Subject};
use crate::Simulator;
use crate::states::{TRIAL_VALUES, follows_doors, settled, state_with};

/// How far simplifying may move the parts that stay apart, in metres.
const TOLERANCE: f32 = 0.07;
/// Each takes draws of its own. This many allows for the leaves of doors that a plugin drives.
const MOST_APART: usize = 4;
/// They may have one in this many of the triangles.
const APART_ONE_IN: usize = 4;

/// Something that is on or off.
struct Switch {
    /// A formula that gives 1 while it is on.
    test: String,
    /// A variable, and a value that turns it on.
    turned_on_by: (String, f64),
}

impl Switch {
    /// `None` unless the formula picks between two states by one variable.
    fn of(formula: &Formula) -> Option<Self> {
        let [variable] = &formula.variables()[..] else { return None };
        if formula.has_memory() || formula.is_postfix() || follows_doors(variable) {
            return None;
        }
        let picked = |state: &TrainState| formula.evaluate(&Inputs::new(state)).round_ties_even();
        let usual = Some(picked(&TrainState::default())).filter(|it| [0.0, 1.0].contains(it))?;
        let flips = |value: &f64| usual + picked(&state_with([(&**variable, *value)])) == 1.0;
        let turned_on_by = (variable.clone(), TRIAL_VALUES.into_iter().find(flips)?);
        Some(Self { test: format!("round[{}] != {usual}", formula.text()), turned_on_by })
    }
}

fn follows_doors_alone(formula: &Formula) -> bool {
    let variables = formula.variables();
    formula.is_constant() || (!variables.is_empty() && variables.iter().all(|it| follows_doors(it)))
}

/// The switch of the largest group that has one, and the groups that follow neither it nor the doors.
fn divide(groups: &[Group], simulator: Simulator) -> (Option<Switch>, Vec<Group>) {
    // glTF cannot switch between versions, so all that moves stays apart.
    if simulator == Simulator::Gltf {
        return (None, groups.iter().filter(|group| group.moves()).cloned().collect());
    }
    let switches = groups.iter().filter(|group| group.states.len() <= 2).filter_map(|group| {
        let formula = group.animation.state.as_ref()?;
        Some((group.triangles(), formula, Switch::of(formula)?))
    });
    let main = switches.max_by_key(|(triangles, ..)| *triangles);
    let (main, switch) = main.map(|(_, formula, switch)| (formula, switch)).unzip();
    let follows = |group: &&Group| {
        let Animation { state, .. } = &group.animation;
        let motion = Animation { state: None, ..group.animation.clone() };
        motion.formulas().all(follows_doors_alone)
            && state
                .iter()
                .all(|it| follows_doors_alone(it) || (Some(it) == main && group.states.len() <= 2))
    };
    (switch, groups.iter().filter(|group| !follows(group)).cloned().collect())
}

/// It starts where few enough other parts can be seen to move. `None` if there is no such distance.
pub(super) fn far(
    subject: &Subject,
    nearest: f32,
    triangles: usize,
    simulator: Simulator,
) -> Option<Candidate> {
    let budget = subject.budget(triangles);
    let distances = DISTANCES.into_iter().filter(|&at| at >= nearest);
    let mut distances = distances.take_while(|_| !subject.gauge.cancel.is_cancelled());
    let (nearest, main, members, apart, grouping) = distances.find_map(|distance| {
        let grouping = subject.grouping(distance);
        let (main, apart) =
            Some(divide(&grouping.groups, simulator)).filter(|it| it.1.len() <= MOST_APART)?;
        let members: Vec<usize> = apart.iter().flat_map(|group| group.members.clone()).collect();
        let parts = packed(&[simplified(&apart, TOLERANCE)], *DENSITIES.start())?.pop()?.parts;
        let fits = most_shown(&parts) * APART_ONE_IN <= budget;
        let parts = match simulator {
            // In glTF a door with a window takes its triangles twice, and its cards do not.
            Simulator::Gltf if !fits || has_windows(&parts) => {
                as_cards(subject, &apart, budget / APART_ONE_IN)?
            }
            _ => fits.then_some(parts)?,
        };
        Some((distance, main, members, parts, grouping))
    })?;
    let Grouping { groups, frozen } = grouping;

    let posed = |state: &TrainState| {
        let (mut mesh, inputs) = (Mesh::default(), subject.gauge.kind.inputs(state, nearest));
        for (_, source) in subject.sources.iter().enumerate().filter(|it| !members.contains(&it.0))
        {
            let pose = settled(&source.part, &inputs);
            if let Some(Some(own)) = pose.state.map(|state| &source.part.states[state]) {
                mesh.append(&own.mesh, pose.transform, pose.uv_shift);
            }
        }
        mesh
    };
    let shut = posed(&TrainState::default());
    let opens = |side: &&str| {
        simulator != Simulator::Gltf
            && groups.len() > 1
            && posed(&state_with([(*side, 1.0)])) != shut
    };
    let doors = ["leftDoors", "rightDoors"].into_iter().filter(opens);
    let doors = doors
        .map(|side| Switch { test: format!("{side} > 0.5"), turned_on_by: (side.into(), 1.0) });
    let switches: Vec<Switch> = doors.chain(main).collect();

    let version = |state: usize| {
        let on = switches.iter().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
        let values = on.map(|(_, Switch { turned_on_by: (name, value), .. })| (&**name, *value));
        let mesh =
            subject.gauge.far_model_of(&posed(&state_with(values)), budget - most_shown(&apart));
        (mesh.triangles() > 0).then(|| Some(State { path: Default::default(), mesh: mesh.into() }))
    };
    let states = (0..1 << switches.len()).into_par_iter().map(version).collect::<Option<_>>()?;
    let terms =
        switches.iter().enumerate().map(|(bit, it)| format!("{} * ({})", 1 << bit, it.test));
    let animation = match switches.is_empty() {
        true => None,
        false => {
            let state = Some(Formula::parse(&terms.collect::<Vec<_>>().join(" + ")).ok()?);
            Some(Arc::new(Animation { state, ..Animation::default() }))
        }
    };
    let body = Part { states, position: Default::default(), included_by: Vec::new(), animation };
    let model = model_of([body].into_iter().chain(apart).collect());
    Some(Candidate { label: String::new(), nearest, model, frozen })
}

/// A far model of each of some groups that never switch, within so many triangles in all.
fn as_cards(subject: &Subject, groups: &[Group], triangles: usize) -> Option<Vec<Part>> {
    let part = |group: &Group| {
        let (mut own, mut placed, mut cards) = <(Mesh, Mesh, Mesh)>::default();
        for batch in group.states.iter().flatten() {
            own.add(batch.material.clone(), batch.triangles.iter().copied());
        }
        let place = Affine3A::from_translation(group.position);
        placed.append(&own, place, Vec2::ZERO);
        let far = subject.gauge.far_model_of(&placed, triangles / groups.len());
        cards.append(&far, place.inverse(), Vec2::ZERO);
        let part =
            Model::from_mesh("", Some(cards).filter(|it| it.triangles() > 0)?).parts.pop()?;
        Some(Part {
            position: group.position,
            animation: Some(group.animation.clone().into()),
            ..part
        })
    };
    groups.par_iter().map(part).collect()
}

fn has_windows(parts: &[Part]) -> bool {
    let states = parts.iter().flat_map(|part| part.states.iter().flatten());
    states.flat_map(|state| &state.mesh.surfaces).any(|it| it.material.takes_two_passes())
}

/// The most triangles that some parts can show at once.
fn most_shown(parts: &[Part]) -> usize {
    let most = |part: &Part| part.states.iter().flatten().map(|it| it.mesh.triangles()).max();
    parts.iter().filter_map(most).sum()
}
