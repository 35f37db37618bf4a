//! Runs compiled formulas.

use glam::{DVec3, Vec3};

use super::function::Op;
use super::variable::{Kind, Variable};
use super::{Formula, STACK, TrainState};

/// Everything outside a part that its formulas can read.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    /// The car's train, or for scenery the nearest one.
    pub train: &'a TrainState,
    /// Seconds on the host's clock.
    pub time: f64,
    /// The car's place in its train. `None` in scenery.
    pub car: Option<usize>,
    /// How many cars the train has.
    pub cars: usize,
    /// The camera, in the model's unreversed space.
    pub camera: Vec3,
    /// Whether the view is from a cab.
    pub in_cab: bool,
    /// Whether the caller turns the model by half a turn. Rotation axes then stay with the train,
    /// as in OpenBVE, so that wheels still roll the right way.
    pub reversed: bool,
    /// For a signal, its own section's aspect. Otherwise `section` is the train's variable.
    pub aspect: Option<u32>,
}

impl<'a> Inputs<'a> {
    /// A lone car at time 0, with the camera at its origin.
    pub fn new(train: &'a TrainState) -> Self {
        let camera = Vec3::ZERO;
        Self {
            train,
            time: 0.0,
            car: Some(0),
            cars: 1,
            camera,
            in_cab: false,
            reversed: false,
            aspect: None,
        }
    }

    /// Takes a direction between the model's axes and the train's.
    pub(crate) fn turn(&self, direction: DVec3) -> DVec3 {
        if self.reversed { direction * DVec3::new(-1.0, 1.0, -1.0) } else { direction }
    }
}

/// What a part's formulas know of the part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Own {
    pub(crate) value: f64,
    pub(crate) delta: f64,
    pub(crate) state: f64,
    pub(crate) position: DVec3,
    /// The sum of its translate functions so far.
    pub(crate) translation: DVec3,
    /// Fixed for the formula's life.
    pub(crate) seed: u64,
    /// Counts evaluations.
    pub(crate) round: u64,
}

impl Formula {
    /// The result, always finite. `value`, `delta` and `currentState` are 0.
    pub fn evaluate(&self, inputs: &Inputs) -> f64 {
        self.run(inputs, &Own { round: inputs.time.to_bits(), ..Own::default() })
    }

    pub(crate) fn run(&self, inputs: &Inputs, own: &Own) -> f64 {
        const SMALL: usize = 16;
        let result = match self.stack {
            ..=SMALL => self.run_on::<SMALL>(inputs, own),
            _ => self.run_on::<STACK>(inputs, own),
        };
        if result.is_finite() { result } else { 0.0 }
    }

    #[inline(never)]
    fn run_on<const SIZE: usize>(&self, inputs: &Inputs, own: &Own) -> f64 {
        let mut stack = [0.0; SIZE];
        let mut height = 0;
        for (step, &op) in self.ops.iter().enumerate() {
            let (taken, left) = op.effect();
            let top = &mut stack[height - taken..];
            height = height - taken + left;
            top[0] = match op {
                Op::Number(number) => number,
                Op::Read(variable) => read(variable, inputs, own),
                Op::ReadAt(variable) => read_at(variable, top[0], inputs),
                Op::Unary(function) => function.apply(top[0]),
                Op::Binary(function) => function.apply(top[0], top[1]),
                Op::If => top[if top[0] != 0.0 { 1 } else { 2 }],
                Op::MultiplyAdd => top[0] * top[1] + top[2],
                Op::Duplicate | Op::Swap => {
                    let first = top[0];
                    let second = std::mem::replace(&mut top[1], first);
                    if op == Op::Swap { second } else { first }
                }
                Op::Random { whole, once } => {
                    let keys = [own.seed, step as u64, if once { 0 } else { own.round }];
                    let mix = |seed, key| fastrand::Rng::with_seed(seed ^ key).u64(..);
                    let unit = fastrand::Rng::with_seed(keys.into_iter().fold(0, mix)).f64();
                    let number = top[0] + (top[1] - top[0]) * unit;
                    if whole { number.floor() } else { number }
                }
            };
        }
        stack[0]
    }
}

fn read(variable: Variable, inputs: &Inputs, own: &Own) -> f64 {
    use Variable::*;
    let time = || inputs.time + inputs.train.read(Time, None);
    let camera = || inputs.turn(inputs.camera.as_dvec3() - own.translation);
    let from_part = || camera() - inputs.turn(own.position);
    match variable {
        Value => own.value,
        Delta => own.delta,
        CurrentState => own.state,
        Time => time(),
        Hour => (time() / 3600.0).floor(),
        Minute => (time() / 60.0).floor().rem_euclid(60.0),
        Second => time().floor().rem_euclid(60.0),
        CameraDistance => camera().length(),
        CameraX => camera().x,
        CameraY => camera().y,
        CameraZ => camera().z,
        CameraMode => f64::from(!inputs.in_cab),
        BillboardX => from_part().y.atan2(-from_part().z),
        BillboardY => (-from_part().z).atan2(from_part().x),
        Section if let Some(aspect) = inputs.aspect => aspect.into(),
        Cars => inputs.cars as f64,
        CarNumber => inputs.car.map_or(-1.0, |car| car as f64),
        // Without an index, doors are the widest of the whole train.
        Doors | LeftDoors | RightDoors | LeftDoorsTarget | RightDoorsTarget => {
            inputs.train.read(variable, None)
        }
        _ => {
            let car = inputs.car.filter(|_| variable.kind() == Kind::PerCar);
            inputs.train.read(variable, car.map(|car| car as i32))
        }
    }
}

fn read_at(variable: Variable, index: f64, inputs: &Inputs) -> f64 {
    let mut index = index.round_ties_even();
    if variable.kind() == Kind::PerCar {
        let cars = inputs.cars as f64;
        if index < 0.0 {
            index += cars;
        }
        if !(0.0..cars).contains(&index) {
            return 0.0;
        }
    }
    inputs.train.read(variable, Some(index as i32))
}
