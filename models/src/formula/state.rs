//! The values that a host gives to formulas.

use std::collections::BTreeMap;
use std::fmt;

use super::set::VariableSet;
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

/// One of a train's variables, looked up once: `"pluginstate[21]".parse()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrainVariable {
    variable: Variable,
    index: Option<i32>,
}

impl TrainVariable {
    /// `speed`.
    pub const SPEED: Self = Self { variable: Variable::Speed, index: None };
    /// `odometer`, which [`TrainState::advance`] runs on.
    pub const ODOMETER: Self = Self { variable: Variable::Odometer, index: None };

    /// The variables that may read differently once it is set.
    pub fn affects(self) -> VariableSet {
        VariableSet::following(self.variable)
    }
}

impl std::str::FromStr for TrainVariable {
    type Err = UnknownVariable;

    fn from_str(name: &str) -> Result<Self, UnknownVariable> {
        parse_name(name).map(|(variable, index)| Self { variable, index })
    }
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
        name.parse().map(|variable| self.set_variable(variable, value))
    }

    /// The same, for a variable that was looked up before.
    pub fn set_variable(&mut self, TrainVariable { variable, index }: TrainVariable, value: f64) {
        for variable in targets(variable) {
            match index {
                Some(index) => _ = self.indexed.insert((variable, index), usable(value)),
                None => self.values[variable as usize] = Some(usable(value)),
            }
        }
    }

    /// Whether a variable has been set to this already, so that setting it would change nothing.
    pub fn holds(&self, TrainVariable { variable, index }: TrainVariable, value: f64) -> bool {
        targets(variable).all(|variable| {
            let own = |index| self.indexed.get(&(variable, index)).copied();
            index.map_or(self.values[variable as usize], own) == Some(usable(value))
        })
    }

    /// The value of any name that [`set`](Self::set) takes.
    pub fn get(&self, name: &str) -> Option<f64> {
        name.parse().ok().map(|variable| self.value(variable))
    }

    /// The same, for a variable that was looked up before.
    pub fn value(&self, variable: TrainVariable) -> f64 {
        self.read(variable.variable, variable.index)
    }

    /// The variables that may read differently in the two.
    pub fn differences(&self, other: &Self) -> VariableSet {
        let plain =
            Variable::all().filter(|&it| self.values[it as usize] != other.values[it as usize]);
        let indexed = [(self, other), (other, self)].into_iter().flat_map(|(one, another)| {
            one.indexed.iter().filter(|(key, value)| another.indexed.get(key) != Some(value))
        });
        plain.chain(indexed.map(|(key, _)| key.0)).map(VariableSet::following).collect()
    }

    /// Runs the odometer on at the current speed for `dt` seconds.
    pub fn advance(&mut self, dt: f64) {
        let travelled = self.read(Variable::Speed, None) * dt;
        let odometer = (travelled != 0.0).then(|| self.read(Variable::Odometer, None) + travelled);
        if let Some(odometer) = odometer.filter(|odometer| odometer.is_finite()) {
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

/// `doors` sets both sides.
fn targets(variable: Variable) -> impl Iterator<Item = Variable> {
    let is_both = variable == Variable::Doors;
    let first = if is_both { Variable::LeftDoors } else { variable };
    [first].into_iter().chain(is_both.then_some(Variable::RightDoors))
}

fn usable(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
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
