//! The states of a train that change how a car looks.

use std::collections::BTreeMap;

use railod_models::{Inputs, Motion, Part, Pose, TrainState};
use railod_world::{CarKind, Mount};

/// What variables are set to, to learn what they do: switches, notches, and fractions of a turn.
pub(crate) const TRIAL_VALUES: [f64; 7] = [1.0, 2.0, 3.0, 0.0, -1.0, 0.5, 12.0];
/// A change to less than this, in square metres, cannot move a mean over a whole car by 0.01.
const LEAST_CHANGE: f32 = 1.5;
/// About this share of what is inside a car shows through its windows.
const SHARE_OF_INSIDE: f32 = 0.1;
/// Each costs as much to measure as the default one. Those that change most are taken.
const MOST_STATES: usize = 5;

/// Whether a variable is one of those that follow the doors.
pub(crate) fn follows_doors(variable: &str) -> bool {
    ["doors", "leftDoors", "rightDoors", "leftDoorsTarget", "rightDoorsTarget", "pilotLamp"]
        .contains(&variable)
}

/// The default state with some variables set.
pub(crate) fn state_with<'a>(values: impl IntoIterator<Item = (&'a str, f64)>) -> TrainState {
    let mut state = TrainState::default();
    for (variable, value) in values {
        // The names come from compiled formulas, so each is known.
        let _ = state.set(variable, value);
    }
    state
}

pub(crate) fn settled(part: &Part, inputs: &Inputs) -> Pose {
    let mut motion = Motion::new(part, true, 0);
    motion.settle(part, inputs);
    motion.pose()
}

/// The variables that a part reads, with all those of the doors as one.
pub(crate) fn variables_of(part: &Part) -> Vec<String> {
    let formulas = part.animation.iter().flat_map(|animation| animation.formulas());
    let as_one = |name: String| if follows_doors(&name) { "doors".into() } else { name };
    let mut names: Vec<_> = formulas.flat_map(|formula| formula.variables()).map(as_one).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// How far any of a part moves between two poses, and its length. Both are in metres.
pub(crate) fn travel(part: &Part, from: &Pose, to: &Pose) -> (f32, f32) {
    let meshes = part.states.iter().flatten();
    let Some(bounds) = meshes.filter_map(|state| state.mesh.bounds()).reduce(|a, b| a.union(b))
    else {
        return (0.0, 0.0);
    };
    let moved = |corner| {
        from.transform.transform_point3(corner).distance(to.transform.transform_point3(corner))
    };
    (bounds.corners().into_iter().map(moved).fold(0.0, f32::max), bounds.size().length())
}

/// The square metres of a part that look different in two poses.
fn changed_area(part: &Part, from: &Pose, to: &Pose) -> f32 {
    if from == to {
        return 0.0;
    }
    let area = |pose: &Pose| Some(part.states.get(pose.state?)?.as_ref()?.mesh.area() as f32);
    let area = area(from).unwrap_or(0.0).max(area(to).unwrap_or(0.0));
    let (distance, length) = travel(part, from, to);
    let is_same_picture = from.state == to.state && from.uv_shift == to.uv_shift;
    if is_same_picture { area.min(distance * length) } else { area }
}

/// Whether a value picks a state that a part does not have. Its author then never meant it to occur.
fn is_stray(part: &Part, variable: &str, value: f64, kind: &CarKind) -> bool {
    let formula = part.animation.as_ref().and_then(|animation| animation.state.as_ref());
    formula.filter(|_| part.states.len() > 1).is_some_and(|formula| {
        let picked = formula.evaluate(&kind.inputs(&state_with([(variable, value)]), 0.0));
        picked == value && !(0.0..part.states.len() as f64).contains(&picked)
    })
}

/// The default state, then open doors, then the others, from the one that changes most.
pub(crate) fn telling_states(kind: &CarKind) -> Vec<TrainState> {
    let plain = TrainState::default();
    // For each variable and trial value: the changed area, and the poses that make it.
    let mut trials = BTreeMap::<(String, usize), (f32, Vec<(usize, usize, Pose)>)>::new();
    let own = kind.models.iter().enumerate();
    for (owner, model) in own.filter(|&(index, model)| index == 0 || model.mount != Mount::Body) {
        for (index, part) in model.shape.model.parts.iter().enumerate() {
            let sorting = kind.sorting.as_ref().filter(|_| owner == 0);
            let is_inside = sorting.is_some_and(|sorting| sorting.is_interior(index));
            let share = if is_inside { SHARE_OF_INSIDE } else { 1.0 };
            let usual = settled(part, &kind.inputs(&plain, 0.0));
            for variable in variables_of(part) {
                let values = if variable == "doors" { &TRIAL_VALUES[..1] } else { &TRIAL_VALUES };
                for (trial, &value) in values.iter().enumerate() {
                    let pose = settled(part, &kind.inputs(&state_with([(&*variable, value)]), 0.0));
                    let (area, poses) = trials.entry((variable.clone(), trial)).or_default();
                    if is_stray(part, &variable, value, kind) {
                        *area = f32::NEG_INFINITY;
                    }
                    *area += share * changed_area(part, &usual, &pose);
                    poses.extend((pose != usual).then_some((owner, index, pose)));
                }
            }
        }
    }

    let mut trials: Vec<_> = trials.into_iter().collect();
    let weight = |variable: &str, area: f32| if variable == "doors" { area * 1e6 } else { area };
    trials.retain(|((variable, _), (area, _))| weight(variable, *area) >= LEAST_CHANGE);
    trials.sort_by(|a, b| weight(&b.0.0, b.1.0).total_cmp(&weight(&a.0.0, a.1.0)));
    // One value is enough for what only moves parts. Each value that shows other meshes counts.
    let mut known = Vec::new();
    trials.retain(|((variable, _), (_, poses))| {
        let shown: Vec<_> =
            poses.iter().map(|&(owner, part, pose)| (owner, part, pose.state)).collect();
        let key = (variable.clone(), shown);
        let is_new = !known.contains(&key);
        known.push(key);
        is_new
    });
    let others = trials.iter().take(MOST_STATES);
    let others =
        others.map(|((variable, trial), _)| state_with([(&**variable, TRIAL_VALUES[*trial])]));
    [plain.clone()].into_iter().chain(others).collect()
}
