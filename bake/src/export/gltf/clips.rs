//! Animations: what a part's formulas do while doors open or wheels turn, as keyframes.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use railod_models::{Animation, Inputs, Motion, Part, TrainState, TrainVariable, VariableSet};
use serde_json::{Value, json};

use super::glb::{Glb, NodeTransform, append};

/// Steps in a clip of ours. A door that waits for a half, a third or a quarter of it gets a key there.
const STEPS: usize = 48;
/// Steps in a clip that the car's own file has, which may hold any movement.
const SOURCE_STEPS: usize = 192;
/// A wheel is rolled in steps of the first many metres, and turns once within the second.
const ROLLING: [f32; 2] = [0.02, 12.0];
/// A change under this, in metres or in a quaternion's numbers, is rounding.
const STILL: f32 = 1e-5;

/// The name, seconds, variable and last value of each clip that a variable runs. Open Rails knows
/// doors, pantographs and wipers by these names, and turns any other clip with the wheels.
const BY_VARIABLE: [(&str, f32, &str, f64); 4] = [
    ("DOOR_D_left", 3.0, "leftDoors", 1.0),
    ("DOOR_A_right", 3.0, "rightDoors", 1.0),
    ("PANTOGRAPH", 3.0, "pantographState", 1.0),
    ("WIPER", 1.0, "wiperPosition", 100.0),
];

#[derive(Clone)]
enum Drive {
    /// It runs from 0 to this value.
    Variable(String, f64),
    /// The car rolls until its wheels have turned once. Rods go with the largest, which takes these metres.
    Rolling(f32),
    /// The reader's variable for the clip of this number in the car's own file.
    Source(usize),
}

#[derive(Clone)]
pub(super) struct Clip {
    pub(super) name: String,
    seconds: f32,
    drive: Drive,
    /// Its place in the file, once it has one.
    index: Option<usize>,
}

fn affected_by(variable: &str) -> VariableSet {
    variable.parse().map_or(VariableSet::NONE, TrainVariable::affects)
}

fn rolling() -> VariableSet {
    TrainVariable::SPEED.affects() | TrainVariable::ODOMETER.affects()
}

/// Whether any clip of ours may move a part with these formulas.
pub(super) fn has_clip(animation: &Animation) -> bool {
    let variables: VariableSet = BY_VARIABLE.iter().map(|clip| affected_by(clip.2)).collect();
    animation.reads().meets(variables | rolling())
}

/// The clips that may move some parts. `source` is the JSON of the car's own file, or null.
pub(super) fn clips<'a>(
    source: &Value,
    parts: impl Iterator<Item = &'a Part>,
    inputs: &Inputs,
) -> Vec<Clip> {
    let list = |value: &Value| value.as_array().map_or(0, Vec::len);
    let own = (0..list(&source["animations"])).map(|number| {
        let Value::Object(animation) = &source["animations"][number] else { return None };
        let samplers = animation.get("samplers")?.as_array()?.iter();
        let ends = samplers.filter_map(|it| {
            source["accessors"][it["input"].as_u64()? as usize]["max"][0].as_f64()
        });
        let seconds =
            ends.reduce(f64::max).map(|it| it as f32).filter(|it| it.is_normal() && *it > 0.0);
        let name = animation.get("name").and_then(Value::as_str).unwrap_or_default().into();
        Some(Clip {
            name,
            seconds: seconds.unwrap_or(1.0),
            drive: Drive::Source(number),
            index: None,
        })
    });
    let by_variable = BY_VARIABLE.map(|(name, seconds, variable, last)| Clip {
        name: name.into(),
        seconds,
        drive: Drive::Variable(variable.into(), last),
        index: None,
    });
    let longest = parts.filter_map(|part| circumference(part, inputs)).reduce(f32::max);
    let wheels = longest.map(|it| Clip {
        name: "wheels".into(),
        seconds: 1.0,
        drive: Drive::Rolling(it),
        index: None,
    });
    own.flatten().chain(by_variable).chain(wheels).collect()
}

/// A part's transform at rest, and after each step of `dt` seconds. `change` comes before each.
fn run<'a>(
    part: &'a Part,
    inputs: &'a Inputs,
    dt: f32,
    change: impl Fn(&mut TrainState, usize) + 'a,
) -> impl Iterator<Item = Affine3A> + 'a {
    let (mut state, mut motion) = (inputs.train.clone(), Motion::new(part, true, 0));
    (0..).map(move |step| {
        change(&mut state, step);
        let inputs = Inputs { train: &state, ..*inputs };
        if step == 0 {
            motion.settle(part, &inputs)
        } else {
            motion.update(part, &inputs, dt.into())
        }
        motion.pose().transform
    })
}

/// The same as the car rolls, by some metres in each step.
fn roll<'a>(
    part: &'a Part,
    inputs: &'a Inputs,
    metres: f32,
) -> impl Iterator<Item = Affine3A> + 'a {
    run(part, inputs, metres, move |state, step| {
        state.set_variable(TrainVariable::SPEED, f64::from(step > 0));
        state.advance(metres.into());
    })
}

/// How far the car rolls while a part turns once, if it does.
fn circumference(part: &Part, inputs: &Inputs) -> Option<f32> {
    part.animation.as_ref().filter(|animation| animation.reads().meets(rolling()))?;
    let [step, farthest] = ROLLING;
    let mut turns = roll(part, inputs, step).map(|it| NodeTransform::of(it).rotation);
    let (mut last, mut turned) = (turns.next()?, Vec3::ZERO);
    turns.zip(1..(farthest / step) as usize).find_map(|(now, steps)| {
        let change = nearer(now * last.inverse(), Quat::IDENTITY).to_scaled_axis();
        (last, turned) = (now, turned + change);
        let over = turned.length() - TAU;
        (over >= 0.0).then(|| step * (steps as f32 - over / change.length()))
    })
}

/// Whichever of a rotation's two quaternions is nearer to another.
fn nearer(rotation: Quat, other: Quat) -> Quat {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}

impl Clip {
    /// In a file that holds the car's own clips, baked parts join those.
    pub(super) fn in_source(self) -> Self {
        let index = if let Drive::Source(number) = self.drive { Some(number) } else { None };
        Self { index, ..self }
    }

    pub(super) fn is_source(&self) -> bool {
        matches!(self.drive, Drive::Source(_))
    }

    /// A part's transform at even steps through the clip, if the clip moves it.
    pub(super) fn keys(&self, part: &Part, inputs: &Inputs) -> Option<Vec<Affine3A>> {
        let animation = part.animation.as_deref()?;
        let ramp = |name: &str, last: f64, steps: usize| {
            let variable: TrainVariable = name.parse().ok()?;
            // At exactly 0 a source's node is at rest, which may differ from its first key.
            let first = if self.is_source() { 1e-9 } else { 0.0 };
            let value = |step| (last * step as f64 / steps as f64).max(first);
            let set = |state: &mut TrainState, step| state.set_variable(variable, value(step));
            let dt = self.seconds / steps as f32;
            // A door that eases toward its target has got there by the end.
            let end = run(part, inputs, dt, |state, _| set(state, steps)).take(1);
            Some(Vec::from_iter(run(part, inputs, dt, set).take(steps).chain(end)))
        };
        let keys = match &self.drive {
            Drive::Variable(name, last) if animation.reads().meets(affected_by(name)) => {
                ramp(name, *last, STEPS)?
            }
            &Drive::Rolling(longest) if animation.reads().meets(rolling()) => {
                let metres = circumference(part, inputs).unwrap_or(longest) / STEPS as f32;
                roll(part, inputs, metres).take(STEPS + 1).collect()
            }
            Drive::Source(number) => {
                let name = format!("pluginstate[{number}]");
                animation.formulas().find(|formula| formula.variables().contains(&name))?;
                ramp(&name, 1.0, SOURCE_STEPS)?
            }
            _ => return None,
        };
        keys.iter().any(|key| !key.abs_diff_eq(keys[0], STILL)).then_some(keys)
    }

    /// Adds a channel for each way in which a node leaves its rest.
    pub(super) fn write(&mut self, glb: &mut Glb, node: usize, rest: Affine3A, keys: &[Affine3A]) {
        let index =
            *self.index.get_or_insert_with(|| glb.push("animations", json!({ "name": self.name })));
        let times =
            (0..keys.len()).map(|step| [self.seconds * step as f32 / (keys.len() - 1) as f32]);
        let input = glb.floats(&Vec::from_iter(times), None);
        let rest = NodeTransform::of(rest);
        let keys = || keys.iter().copied().map(NodeTransform::of);
        let turns = keys().scan(rest.rotation, |last, key| {
            *last = nearer(key.rotation, *last);
            Some(last.to_array())
        });
        let outputs = [
            (
                "translation",
                output(glb, rest.translation.into(), keys().map(|it| it.translation.to_array())),
            ),
            ("rotation", output(glb, rest.rotation.into(), turns)),
            ("scale", output(glb, rest.scale.into(), keys().map(|it| it.scale.to_array()))),
        ];
        for (path, output) in outputs.into_iter().filter(|(_, output)| output.is_some()) {
            let animation = &mut glb.json["animations"][index];
            let sampler =
                append(animation, "samplers", json!({ "input": input, "output": output }));
            append(
                animation,
                "channels",
                json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
            );
        }
    }
}

/// An accessor for some values, unless they stay at rest.
fn output<const N: usize>(
    glb: &mut Glb,
    rest: [f32; N],
    values: impl Iterator<Item = [f32; N]>,
) -> Option<usize> {
    let values = Vec::from_iter(values);
    let differs =
        |value: &[f32; N]| value.iter().zip(rest).any(|(a, b)| (a - b).abs() > STILL / 10.0);
    values.iter().any(differs).then(|| glb.floats(&values, None))
}
