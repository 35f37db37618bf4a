//! The far candidate: one hull for each way that a car's doors and its main switch can stand.

use std::path::PathBuf;
use std::sync::Arc;

use railod_models::{Animation, Formula, Inputs, Part, State, TrainState};
use rayon::prelude::*;

use super::group::Group;
use super::packing::model_of;
use super::{Candidate, DISTANCES, Subject};
use crate::states::{TRIAL_VALUES, follows_doors, state_with};

/// A hull's textures are too coarse for anything nearer.
const NEAREST: f32 = 85.0;

/// Something that is on or off.
struct Switch {
    /// A formula that gives 1 while it is on.
    test: String,
    /// A variable, and a value that turns it on.
    turned_on_by: (String, f64),
}

fn follows_doors_alone(formula: &Formula) -> bool {
    let variables = formula.variables();
    formula.is_constant() || (!variables.is_empty() && variables.iter().all(|it| follows_doors(it)))
}

/// What hulls must follow besides the doors: nothing, or one formula that picks between two states.
/// `Err` if the groups do more than that.
fn main_switch(groups: &[Group]) -> Result<Option<Switch>, ()> {
    let others = groups.iter().flat_map(|group| {
        let formulas = group.animation.formulas().filter(|it| !follows_doors_alone(it));
        formulas.map(move |formula| (formula, group))
    });
    let others: Vec<_> = others.collect();
    let Some(&(main, _)) = others.first() else { return Ok(None) };
    let picks_state = |(formula, group): (&Formula, &Group)| {
        formula == main && group.animation.state.as_ref() == Some(main) && group.states.len() <= 2
    };
    let [variable] = &main.variables()[..] else { return Err(()) };
    if !others.into_iter().all(picks_state) || main.has_memory() || main.is_postfix() {
        return Err(());
    }
    let picked = |state: &TrainState| main.evaluate(&Inputs::new(state)).round_ties_even();
    let usual = picked(&TrainState::default());
    let flips = |value: &f64| usual + picked(&state_with([(&**variable, *value)])) == 1.0;
    let value = TRIAL_VALUES.into_iter().find(flips).filter(|_| usual == 0.0 || usual == 1.0);
    let test = format!("round[{}] != {usual}", main.text());
    Ok(Some(Switch { test, turned_on_by: (variable.clone(), value.ok_or(())?) }))
}

/// It starts where nothing else that changes can be seen. `None` if there is no such distance.
pub(super) fn far(subject: &Subject, nearest: f32, triangles: usize) -> Option<Candidate> {
    let mut distances = DISTANCES.into_iter().filter(|&at| at >= nearest.max(NEAREST));
    let (nearest, main, grouping) = distances.find_map(|distance| {
        let grouping = subject.grouping(distance);
        Some((distance, main_switch(&grouping.groups).ok()?, grouping))
    })?;

    let posed = |state: &TrainState| subject.gauge.replaced_in(state, nearest);
    let shut = posed(&TrainState::default());
    let opens =
        |side: &&str| grouping.groups.len() > 1 && posed(&state_with([(*side, 1.0)])) != shut;
    let doors = ["leftDoors", "rightDoors"].into_iter().filter(opens);
    let doors = doors
        .map(|side| Switch { test: format!("{side} > 0.5"), turned_on_by: (side.into(), 1.0) });
    let switches: Vec<Switch> = doors.chain(main).collect();

    let budget = subject.budget(triangles);
    let hull = |state: usize| {
        let on = switches.iter().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
        let values = on.map(|(_, Switch { turned_on_by: (name, value), .. })| (&**name, *value));
        let mesh = subject.gauge.far_model_of(&posed(&state_with(values)), budget);
        (!mesh.triangles.is_empty())
            .then(|| Some(State { path: PathBuf::new(), mesh: mesh.into() }))
    };
    let states = (0..1 << switches.len()).into_par_iter().map(hull).collect::<Option<_>>()?;
    let terms =
        switches.iter().enumerate().map(|(bit, it)| format!("{} * ({})", 1 << bit, it.test));
    let animation = match switches.is_empty() {
        true => None,
        false => {
            let state = Some(Formula::parse(&terms.collect::<Vec<_>>().join(" + ")).ok()?);
            Some(Arc::new(Animation { state, ..Animation::default() }))
        }
    };
    let part = Part { states, position: Default::default(), included_by: Vec::new(), animation };
    Some(Candidate {
        label: "far".into(),
        nearest,
        model: model_of(vec![part]),
        frozen: grouping.frozen,
    })
}
