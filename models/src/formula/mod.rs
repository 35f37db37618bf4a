//! The formula language of `.animated` files.

mod evaluate;
mod function;
mod infix;
mod postfix;
mod set;
mod state;
mod token;
mod variable;

use std::collections::BTreeSet;
use std::ops::Range;

pub use self::evaluate::Inputs;
pub(crate) use self::evaluate::Own;
use self::function::Op;
pub use self::set::VariableSet;
pub use self::state::{TrainState, TrainVariable, UnknownVariable};
use self::variable::{Kind, Variable};
use crate::diagnostic::printable;
use crate::limits;

/// Room for `if[a, b, if[...` at the deepest nesting allowed.
const STACK: usize = 4 * limits::FORMULA_DEPTH;

/// A compiled formula.
///
/// ```
/// use railod_models::{Formula, Inputs, TrainState};
///
/// let slide = Formula::parse("0.65 * min[1, 2 * leftDoors]")?;
/// let mut train = TrainState::default();
/// train.set("leftDoors", 0.25)?;
/// assert_eq!(slide.evaluate(&Inputs::new(&train)), 0.325);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    /// Never takes from an empty stack, and leaves one value.
    ops: Box<[Op]>,
    /// The most values that it holds at once.
    stack: usize,
    caveat: Option<Box<FormulaError>>,
    text: Box<str>,
    is_postfix: bool,
}

/// Two are equal if they do the same steps, however they were written.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.ops == other.ops
    }
}

/// What is wrong with a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}", help.iter().map(|help| format!("; {help}")).collect::<String>())]
pub struct FormulaError {
    /// The cause.
    pub message: String,
    /// What to try.
    pub help: Option<String>,
    /// Where it is in the formula's text.
    pub bytes: Range<usize>,
}

impl FormulaError {
    fn new(bytes: Range<usize>, message: impl AsRef<str>) -> Self {
        Self { message: printable(message.as_ref()), help: None, bytes }
    }
}

impl Formula {
    /// Compiles a formula, with OpenBVE's precedence.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Self::compile(text, infix::compile)
    }

    /// Compiles the postfix form, such as `leftDoors 0.65 *`.
    pub fn parse_postfix(text: &str) -> Result<Self, FormulaError> {
        let formula = Self::compile(text, |text| Ok((postfix::compile(text)?, None)))?;
        Ok(Self { is_postfix: true, ..formula })
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether its [text](Self::text) is in the postfix form.
    pub fn is_postfix(&self) -> bool {
        self.is_postfix
    }

    /// The variables that it uses and a host can set, sorted, spelt as [`TrainState::set`] takes them.
    pub fn variables(&self) -> Vec<String> {
        variables([self])
    }

    /// Whether it always gives the same result.
    pub fn is_constant(&self) -> bool {
        let varies = |op: &Op| matches!(op, Op::Read(_) | Op::ReadAt(_) | Op::Random { .. });
        !self.ops.iter().any(varies)
    }

    /// A place where OpenBVE refuses the formula, or ignores a part of it.
    pub fn caveat(&self) -> Option<&FormulaError> {
        self.caveat.as_deref()
    }

    /// Whether OpenBVE compiles it too.
    pub fn runs_in_openbve(&self) -> bool {
        self.caveat().is_none_or(|caveat| !infix::is_refusal(&caveat.message))
    }

    pub(crate) fn terms(&self) -> usize {
        self.ops.len()
    }

    /// Every variable that it reads.
    pub fn reads(&self) -> VariableSet {
        let read = |op: &Op| match *op {
            Op::Read(variable) | Op::ReadAt(variable) => VariableSet::of(&[variable]),
            _ => VariableSet::NONE,
        };
        self.ops.iter().map(read).collect()
    }

    /// Whether one evaluation can depend on the one before.
    pub fn has_memory(&self) -> bool {
        self.reads().meets(VariableSet::MEMORY)
    }

    /// Whether it changes with nothing set: by the clock, or by chance.
    pub(crate) fn is_driven(&self) -> bool {
        self.reads().meets(VariableSet::CLOCK)
            || self.ops.iter().any(|op| matches!(op, Op::Random { once: false, .. }))
    }

    fn compile(
        text: &str,
        compile: impl Fn(&str) -> Result<(Vec<Op>, Option<FormulaError>), FormulaError>,
    ) -> Result<Self, FormulaError> {
        let fail = |message: &str| FormulaError::new(0..text.len(), message);
        if text.len() > limits::FORMULA_BYTES {
            return Err(fail(&format!("it is over the limit of {} bytes", limits::FORMULA_BYTES)));
        }
        let (ops, caveat) = compile(text)?;
        let (mut height, mut stack) = (0usize, 0);
        for (taken, left) in ops.iter().map(|op| op.effect()) {
            height = height.checked_sub(taken).ok_or_else(|| fail("a value is missing"))? + left;
            stack = stack.max(height);
        }
        match (height, stack) {
            (1, ..=STACK) => Ok(Self {
                ops: ops.into(),
                stack,
                caveat: caveat.map(Box::new),
                text: text.into(),
                is_postfix: false,
            }),
            (1, _) => Err(fail(&format!("it holds over the limit of {STACK} values at once"))),
            _ => Err(fail(&format!("it leaves {height} values, not one"))),
        }
    }
}

/// The settable variables that any of the formulas use.
pub(crate) fn variables<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Vec<String> {
    let mut used = BTreeSet::new();
    for ops in formulas.into_iter().map(|formula| &formula.ops) {
        used.extend(ops.iter().enumerate().filter_map(|(step, op)| match *op {
            Op::Read(Variable::Hour | Variable::Minute | Variable::Second) => {
                Some((Variable::Time.name(), None))
            }
            Op::Read(variable) if variable.kind() != Kind::Context => Some((variable.name(), None)),
            Op::ReadAt(variable) => match (variable.kind(), ops[step - 1]) {
                (Kind::PerCar, _) => Some((variable.name(), None)),
                (_, Op::Number(index @ 0.0..)) => {
                    Some((variable.name(), Some(index.round_ties_even() as i32)))
                }
                _ => None,
            },
            _ => None,
        }));
    }
    let spell = |(name, index): (&str, Option<i32>)| match index {
        Some(index) => format!("{name}[{index}]"),
        None => name.to_owned(),
    };
    used.into_iter().map(spell).collect()
}
