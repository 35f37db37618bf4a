//! Running a part's formulas to get its pose.

mod animation;
mod spring;

use std::f64::consts::TAU;

use glam::{Affine3A, DVec3, Quat, Vec2, Vec3};

pub use self::animation::{Animation, Channel, Damping};
use self::animation::{ROTATE, SCALE, SLOTS, STATE, TEXTURE_SHIFT, TRANSLATE};
use self::spring::Spring;
use crate::formula::Own;
use crate::{Inputs, Part, limits};

/// Settling runs for at most 16 s, in steps short enough for formulas that ease toward a target.
const SETTLE_STEP: f64 = 1.0 / 16.0;
const SETTLE_STEPS: u32 = 256;

/// How a part is drawn. Always finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The index of the state that shows. `None` hides the part.
    pub state: Option<usize>,
    /// From the mesh to the model's unreversed space, the part's position included.
    pub transform: Affine3A,
    /// Added to texture coordinates.
    pub uv_shift: Vec2,
}

impl Pose {
    /// State 0 at the part's position.
    pub fn rest(part: &Part) -> Self {
        Self {
            state: (!part.states.is_empty()).then_some(0),
            transform: Affine3A::from_translation(part.position),
            uv_shift: Vec2::ZERO,
        }
    }
}

/// One part's running formulas. Each call takes the part that it was made for.
#[derive(Clone, Debug)]
pub struct Motion {
    pose: Pose,
    /// Each formula's last result.
    values: [f64; SLOTS],
    springs: [Spring; 3],
    translation: DVec3,
    /// Seconds since the formulas last ran.
    waited: f64,
    seed: u64,
    evaluations: u64,
}

impl Motion {
    /// Starts at rest: on the last state for a part of a train, and on the first for scenery.
    /// `seed` drives `Random`.
    pub fn new(part: &Part, on_train: bool, seed: u64) -> Self {
        let mut pose = Pose::rest(part);
        if on_train {
            pose.state = part.states.len().checked_sub(1);
        }
        Self {
            pose,
            values: [0.0; SLOTS],
            springs: Default::default(),
            translation: DVec3::ZERO,
            waited: 0.0,
            seed,
            evaluations: 0,
        }
    }

    /// The pose after the last update.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Moves on by `dt` seconds, without allocating. A negative or non-finite `dt` counts as 0.
    pub fn update(&mut self, part: &Part, inputs: &Inputs, dt: f64) {
        let Some(animation) = part.animation.as_deref() else { return };
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        self.waited += dt;
        if self.waited >= animation.refresh || self.evaluations == 0 {
            let delta = std::mem::take(&mut self.waited);
            self.evaluate(part, animation, inputs, delta);
        }
        if self.pose.state.is_some() {
            for (axis, damping) in animation.damping.iter().enumerate() {
                if let Some(damping) = *damping {
                    self.springs[axis].update(damping, self.values[ROTATE + axis], dt);
                }
            }
            self.place(part, animation, inputs);
        }
    }

    /// Runs the formulas until they rest or repeat, or for 16 s, and brings springs to rest.
    /// The clock in `inputs` stands still meanwhile.
    pub fn settle(&mut self, part: &Part, inputs: &Inputs) {
        let Some(animation) = part.animation.as_deref() else { return };
        let remembers = animation.slots().map(|slot| slot.is_some_and(|f| f.has_memory()));
        let steps = if remembers.contains(&true) { SETTLE_STEPS } else { 1 };
        // Brent's way to find a cycle: compare with a snapshot taken at each power of two.
        let mut snapshot = None;
        for step in 1..=steps {
            self.evaluate(part, animation, inputs, SETTLE_STEP);
            let memory: [f64; SLOTS] =
                std::array::from_fn(|slot| if remembers[slot] { self.values[slot] } else { 0.0 });
            let now = Some((memory, self.pose.state));
            if now == snapshot {
                break;
            } else if step.is_power_of_two() {
                snapshot = now;
            }
        }
        self.waited = 0.0;
        self.springs = std::array::from_fn(|axis| Spring::at_rest(self.values[ROTATE + axis]));
        self.place(part, animation, inputs);
    }

    fn evaluate(&mut self, part: &Part, animation: &Animation, inputs: &Inputs, delta: f64) {
        self.evaluations += 1;
        let position = part.position.as_dvec3();
        let mut own = Own { delta, position, round: self.evaluations, ..Own::default() };
        for (slot, formula) in animation.slots().into_iter().enumerate() {
            let Some(formula) = formula else { continue };
            own.state = self.pose.state.map_or(-1.0, |state| state as f64);
            own.value = self.values[slot];
            own.seed = self.seed.wrapping_mul(SLOTS as u64 + 1).wrapping_add(slot as u64);
            let value = formula.run(inputs, &own);
            self.values[slot] = value;
            if slot == STATE {
                let state = value.round_ties_even();
                let shows = (0.0..part.states.len() as f64).contains(&state);
                self.pose.state = shows.then_some(state as usize);
                if !shows {
                    return;
                }
            } else if let Some(Some(channel)) = animation.translate.get(slot - TRANSLATE) {
                own.translation += f64::from(bounded(value)) * channel.direction;
            }
        }
        self.translation = own.translation;
    }

    fn place(&mut self, part: &Part, animation: &Animation, inputs: &Inputs) {
        let (mut scale, mut rotation, mut uv_shift) = (Vec3::ONE, Quat::IDENTITY, Vec2::ZERO);
        for axis in 0..3 {
            if animation.scale[axis].is_some() {
                scale[axis] = bounded(self.values[SCALE + axis]);
            }
            if let Some(channel) = &animation.rotate[axis] {
                let angle = match animation.damping[axis] {
                    Some(_) => self.springs[axis].shown,
                    None => self.values[ROTATE + axis],
                };
                let about = inputs.turn(channel.direction).as_vec3();
                rotation = Quat::from_axis_angle(about, (angle % TAU) as f32) * rotation;
            }
            if let Some(Some(channel)) = animation.texture_shift.get(axis) {
                let shift = self.values[TEXTURE_SHIFT + axis];
                uv_shift += (shift - shift.floor()) as f32 * channel.direction;
            }
        }
        let offset = part.position + Vec3::from(self.translation.to_array().map(bounded));
        self.pose.transform = Affine3A::from_scale_rotation_translation(scale, rotation, offset);
        self.pose.uv_shift = uv_shift;
    }
}

fn bounded(value: f64) -> f32 {
    (value as f32).clamp(-limits::COORDINATE, limits::COORDINATE)
}
