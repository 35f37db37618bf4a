//! The values that a host gives to formulas.

use std::collections::BTreeMap;
use std::fmt;

use super::variable::{Kind, Variable};
use crate::diagnostic::printable;
use crate::did_you_mean;

/// The controls and readings of one train, by the names that `.animated` formulas use.
///
/// By default the reverser is forward, the pantograph up, the doors shut and the brakes released,
/// and `headlights` and the plugin's variables are 0.
///
/// Until they are set themselves, `speedometer` follows `speed`, each door target follows its
/// doors, `pilotLamp` shows shut doors, and a car's value (`leftDoors[2]`) follows the train's.
/// `doors` sets both sides, and reads as the wider open. `time` is added to [`Inputs::time`].
///
/// [`Inputs::time`]: crate::Inputs::time
#[derive(Clone, PartialEq)]
pub struct TrainState {
    values: Box<[Option<f64>; Variable::COUNT]>,
    indexed: BTreeMap<(Variable, i32), f64>,
}

/// A name that [`TrainState::set`] does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not a variable that can be set{}", help.iter().map(|h| format!("; {h}")).collect::<String>())]
pub struct UnknownVariable {
    /// As it was written.
    pub name: String,
    /// "did you mean", or why it cannot be set.
    pub help: Option<String>,
}

impl Default for TrainState {
    fn default() -> Self {
        Self { values: Box::new([None; Variable::COUNT]), indexed: BTreeMap::new() }
    }
}

impl TrainState {
    /// Sets a variable such as `leftDoors` or `pluginstate[21]`, named in any case.
    /// A value that is not finite counts as 0.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), UnknownVariable> {
        let (variable, index) = parse_name(name)?;
        let value = if value.is_finite() { value } else { 0.0 };
        let targets: &[_] = match variable {
            Variable::Doors => &[Variable::LeftDoors, Variable::RightDoors],
            _ => &[variable],
        };
        for &variable in targets {
            match index {
                Some(index) => _ = self.indexed.insert((variable, index), value),
                None => self.values[variable as usize] = Some(value),
            }
        }
        Ok(())
    }

    /// The value of any name that [`set`](Self::set) takes.
    pub fn get(&self, name: &str) -> Option<f64> {
        parse_name(name).ok().map(|(variable, index)| self.read(variable, index))
    }

    /// Runs the odometer on at the current speed for `dt` seconds.
    pub fn advance(&mut self, dt: f64) {
        let travelled = self.read(Variable::Speed, None) * dt;
        let odometer = self.read(Variable::Odometer, None) + travelled;
        if travelled != 0.0 && odometer.is_finite() {
            self.values[Variable::Odometer as usize] = Some(odometer);
        }
    }

    pub(super) fn read(&self, variable: Variable, index: Option<i32>) -> f64 {
        use Variable::*;
        let own = index.and_then(|index| self.indexed.get(&(variable, index)).copied());
        let set = own.or(self.values[variable as usize]);
        if index.is_none() && matches!(variable, LeftDoors | RightDoors) {
            let cars = self.indexed.range((variable, i32::MIN)..=(variable, i32::MAX));
            return cars.fold(set.unwrap_or(0.0), |widest, (_, &open)| widest.max(open));
        }
        let read = |other| self.read(other, index);
        set.unwrap_or_else(|| match variable {
            Doors => read(LeftDoors).max(read(RightDoors)),
            LeftDoorsTarget => f64::from(read(LeftDoors) > 0.0),
            RightDoorsTarget => f64::from(read(RightDoors) > 0.0),
            PilotLamp => f64::from(read(Doors) == 0.0),
            Speedometer => read(Speed),
            ReverserNotch | PantographState | WheelRadius => 1.0,
            RouteLimit | SectionLimit => -1.0,
            _ => 0.0,
        })
    }
}

impl fmt::Debug for TrainState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain = Variable::all().filter_map(|v| Some((v.name(), self.values[v as usize]?)));
        let indexed =
            self.indexed.iter().map(|((v, i), value)| (format!("{}[{i}]", v.name()), value));
        f.debug_map().entries(plain).entries(indexed).finish()
    }
}

fn parse_name(written: &str) -> Result<(Variable, Option<i32>), UnknownVariable> {
    let unknown = |help| UnknownVariable { name: printable(written), help };
    let (name, index) = written.split_once('[').map_or((written, None), |(a, b)| (a, Some(b)));
    let name = name.trim();
    let variable = Variable::named(name).ok_or_else(|| {
        let settable = Variable::all().filter(|variable| variable.kind() != Kind::Context);
        unknown(did_you_mean(name, settable.map(Variable::name)))
    })?;
    let number = |index: &str| index.trim_end().strip_suffix(']')?.trim().parse::<i32>().ok();
    let help = match (variable.kind(), index.map(number)) {
        (Kind::Plain | Kind::PerCar, None) => return Ok((variable, None)),
        (Kind::PerCar | Kind::Indexed, Some(Some(index @ 0..))) => {
            return Ok((variable, Some(index)));
        }
        (Kind::Context, _) => "it comes from the part, the car, the clock or the camera".into(),
        (Kind::Plain, _) => format!("`{}` takes no index", variable.name()),
        _ => format!("write an index from 0, as in `{}[1]`", variable.name()),
    };
    Err(unknown(Some(help)))
}
