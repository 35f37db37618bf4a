//! The operators and functions of formulas.

use std::f64::consts::{FRAC_PI_2, PI};

/// One step of a compiled formula, which works on a stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op {
    Number(f64),
    Read(super::Variable),
    /// Takes the index from the stack.
    ReadAt(super::Variable),
    Unary(Unary),
    Binary(Binary),
    If,
    /// A number between two bounds. With `once`, the same one at every evaluation.
    Random {
        whole: bool,
        once: bool,
    },
    MultiplyAdd,
    Duplicate,
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub(super) enum Unary {
    Minus, Reciprocal, Not, Abs, Sign, Floor, Ceiling, Round, Exp, Log, Sqrt, Sin, Cos, Tan, ArcTan,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub(super) enum Binary {
    Plus, Subtract, Times, Divide, Power, Quotient, Mod, Min, Max,
    Equal, Unequal, Less, Greater, LessEqual, GreaterEqual, And, Or, Xor,
}

#[rustfmt::skip]
pub(super) const FUNCTIONS: [(&str, Op); 36] = {
    use {Binary::*, Unary::*};
    const fn one(function: Unary) -> Op { Op::Unary(function) }
    const fn two(function: Binary) -> Op { Op::Binary(function) }
    [
        ("Minus", one(Minus)), ("Reciprocal", one(Reciprocal)), ("Not", one(Not)),
        ("Abs", one(Abs)), ("Sign", one(Sign)), ("Floor", one(Floor)), ("Ceiling", one(Ceiling)),
        ("Round", one(Round)), ("Exp", one(Exp)), ("Log", one(Log)), ("Sqrt", one(Sqrt)),
        ("Sin", one(Sin)), ("Cos", one(Cos)), ("Tan", one(Tan)), ("ArcTan", one(ArcTan)),
        ("Plus", two(Plus)), ("Subtract", two(Subtract)), ("Times", two(Times)),
        ("Divide", two(Divide)), ("Power", two(Power)), ("Quotient", two(Quotient)),
        ("Mod", two(Mod)), ("Min", two(Min)), ("Max", two(Max)), ("Equal", two(Equal)),
        ("Unequal", two(Unequal)), ("Less", two(Less)), ("Greater", two(Greater)),
        ("LessEqual", two(LessEqual)), ("GreaterEqual", two(GreaterEqual)),
        ("And", two(And)), ("Or", two(Or)), ("Xor", two(Xor)), ("If", Op::If),
        ("Random", Op::Random { whole: false, once: false }),
        ("RandomInt", Op::Random { whole: true, once: false }),
    ]
};

impl Op {
    pub(super) fn function(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, op)| op)
    }

    /// How many values it takes from the stack, and how many it leaves.
    pub(super) fn effect(self) -> (usize, usize) {
        match self {
            Self::Number(_) | Self::Read(_) => (0, 1),
            Self::ReadAt(_) | Self::Unary(_) => (1, 1),
            Self::Binary(_) | Self::Random { .. } => (2, 1),
            Self::If | Self::MultiplyAdd => (3, 1),
            Self::Duplicate => (1, 2),
            Self::Swap => (2, 2),
        }
    }
}

impl Unary {
    pub(super) fn apply(self, x: f64) -> f64 {
        match self {
            Self::Reciprocal | Self::Sign if x == 0.0 => 0.0,
            Self::Log | Self::Sqrt if x <= 0.0 => 0.0,
            Self::Tan if (x.rem_euclid(PI) - FRAC_PI_2).abs() < 1e-15 => 0.0,
            Self::Minus => -x,
            Self::Reciprocal => x.recip(),
            Self::Not => f64::from(x == 0.0),
            Self::Abs => x.abs(),
            Self::Sign => x.signum(),
            Self::Floor => x.floor(),
            Self::Ceiling => x.ceil(),
            Self::Round => x.round_ties_even(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sqrt => x.sqrt(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::ArcTan => x.atan(),
        }
    }
}

impl Binary {
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Divide | Self::Quotient | Self::Mod if b == 0.0 => 0.0,
            Self::Power if b < 0.0 => 0.0,
            Self::Plus => a + b,
            Self::Subtract => a - b,
            Self::Times => a * b,
            Self::Divide => a / b,
            Self::Power => a.powf(b),
            Self::Quotient => (a / b).floor(),
            Self::Mod => a - b * (a / b).floor(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => f64::from(a == b),
            Self::Unequal => f64::from(a != b),
            Self::Less => f64::from(a < b),
            Self::Greater => f64::from(a > b),
            Self::LessEqual => f64::from(a <= b),
            Self::GreaterEqual => f64::from(a >= b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::Xor => f64::from((a != 0.0) != (b != 0.0)),
        }
    }
}
