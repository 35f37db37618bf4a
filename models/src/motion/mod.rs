//! Running a part's formulas to get its pose.

mod animation;
mod elapsed;
mod replay;
mod spring;

use std::f64::consts::TAU;

use glam::{Affine3A, DVec3, Quat, Vec2, Vec3};

pub use self::animation::{Animation, Channel, Damping};
use self::animation::{ROTATE, SCALE, SLOTS, STATE, TEXTURE_SHIFT, TRANSLATE};
pub use self::elapsed::Elapsed;
use self::replay::Replay;
use self::spring::Spring;
use crate::formula::Own;
use crate::{Formula, Inputs, Part, limits};

/// Settling runs for at most 16 s, in steps short enough for formulas that ease toward a target.
const SETTLE_STEP: f64 = 1.0 / 16.0;
const SETTLE_STEPS: u32 = 256;
/// A spring that has missed this many seconds has come to rest.
const SPRING_RESTS: f64 = 8.0;
/// One that has missed fewer takes them in steps of at most this.
const SPRING_STEP: f64 = 0.125;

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
    /// A bit for each slot whose formula reads an earlier result.
    remembers: u16,
    /// Whether any formula changes by itself, with the clock or by chance.
    is_driven: bool,
}

impl Motion {
    /// Starts at rest: on the last state for a part of a train, and on the first for scenery.
    /// `seed` drives `Random`.
    pub fn new(part: &Part, on_train: bool, seed: u64) -> Self {
        let mut pose = Pose::rest(part);
        if on_train {
            pose.state = part.states.len().checked_sub(1);
        }
        let slots = part.animation.as_deref().map(Animation::slots).unwrap_or_default();
        let remembers = slots.iter().rev().map(|slot| slot.is_some_and(Formula::has_memory));
        Self {
            pose,
            values: [0.0; SLOTS],
            springs: Default::default(),
            translation: DVec3::ZERO,
            waited: 0.0,
            seed,
            evaluations: 0,
            remembers: remembers.fold(0, |bits, remembers| bits << 1 | u16::from(remembers)),
            is_driven: slots.into_iter().flatten().any(Formula::is_driven),
        }
    }

    /// The pose after the last update.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Moves on by one [frame](Elapsed::frame) of `dt` seconds, without allocating.
    pub fn update(&mut self, part: &Part, inputs: &Inputs, dt: f64) {
        self.catch_up(part, inputs, Elapsed::frame(dt));
    }

    /// Moves on by any number of frames, in all of which the train was as `inputs` has it, and ends
    /// where an [update](Self::update) in each would have. The work is bounded, however many they are.
    pub fn catch_up(&mut self, part: &Part, inputs: &Inputs, elapsed: Elapsed) {
        let Some(animation) = part.animation.as_deref().filter(|_| elapsed.frames > 0) else {
            return;
        };
        let seconds = if elapsed.seconds.is_finite() { elapsed.seconds.max(0.0) } else { 0.0 };
        let (dt, missed) = (seconds / elapsed.frames as f64, elapsed.frames - 1);
        if self.remembers == 0 {
            self.waited += (dt * missed as f64).min(animation.refresh);
        } else if missed > 0 {
            Replay { part, animation, inputs, frames: missed, dt }.run(self);
        }
        self.waited += dt;
        if self.waited >= animation.refresh || self.evaluations == 0 {
            let delta = std::mem::take(&mut self.waited);
            self.evaluate(part, animation, inputs, delta);
        }
        if self.pose.state.is_some() {
            self.run_springs(animation, seconds);
            self.place(part, animation, inputs);
        }
    }

    /// The pose as it would be with other inputs, such as another camera. No time passes.
    pub fn pose_with(&self, part: &Part, inputs: &Inputs) -> Pose {
        let Some(animation) = part.animation.as_deref() else { return self.pose };
        let mut other = self.clone();
        other.evaluate(part, animation, inputs, 0.0);
        other.place(part, animation, inputs);
        other.pose
    }

    fn run_springs(&mut self, animation: &Animation, seconds: f64) {
        for (axis, damping) in animation.damping.iter().enumerate() {
            let (spring, target) = (&mut self.springs[axis], self.values[ROTATE + axis]);
            match *damping {
                Some(_) if seconds > SPRING_RESTS => *spring = Spring::at_rest(target),
                Some(damping) => {
                    let steps = (seconds / SPRING_STEP) as u32 + 1;
                    (0..steps)
                        .for_each(|_| spring.update(damping, target, seconds / f64::from(steps)));
                }
                None => {}
            }
        }
    }

    /// The results that the formulas will read again. The others are 0.
    fn memory(&self) -> [f64; SLOTS] {
        std::array::from_fn(
            |slot| if self.remembers >> slot & 1 == 1 { self.values[slot] } else { 0.0 },
        )
    }

    /// Runs the formulas until they rest or repeat, or for 16 s, and brings springs to rest.
    /// The clock in `inputs` stands still meanwhile.
    pub fn settle(&mut self, part: &Part, inputs: &Inputs) {
        let Some(animation) = part.animation.as_deref() else { return };
        let steps = if self.remembers == 0 { 1 } else { SETTLE_STEPS };
        // Brent's way to find a cycle: compare with a snapshot taken at each power of two.
        let mut snapshot = None;
        for step in 1..=steps {
            self.evaluate(part, animation, inputs, SETTLE_STEP);
            let now = Some((self.memory(), self.pose.state));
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
