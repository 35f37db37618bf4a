//! Compiles the postfix formulas of the `...FunctionRPN` keys.

use super::FormulaError;
use super::function::{Binary, Op, Unary};
use super::infix::unknown_name;
use super::token::OPERATORS;
use super::variable::{Kind, Variable};

pub(super) fn compile(text: &str) -> Result<Vec<Op>, FormulaError> {
    let mut ops = Vec::new();
    for word in text.split_whitespace() {
        let binary = Op::Binary;
        match word.to_ascii_lowercase().as_str() {
            "++" => ops.extend([Op::Number(1.0), binary(Binary::Plus)]),
            "--" => ops.extend([Op::Number(1.0), binary(Binary::Subtract)]),
            "!&" => ops.extend([binary(Binary::And), Op::Unary(Unary::Not)]),
            "!|" => ops.extend([binary(Binary::Or), Op::Unary(Unary::Not)]),
            lower => ops.push(single(lower).ok_or_else(|| {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                unknown_name(word, start..start + word.len())
            })?),
        }
    }
    Ok(ops)
}

fn single(word: &str) -> Option<Op> {
    let operator = || OPERATORS.iter().find(|(s, _)| *s == word).map(|&(_, op)| Op::Binary(op));
    let number = || word.parse().ok().filter(|n: &f64| n.is_finite()).map(Op::Number);
    let variable = || {
        let name = word.strip_suffix("index");
        let variable = Variable::named(name.unwrap_or(word))?;
        match (variable.kind(), name) {
            (Kind::Indexed, _) | (Kind::PerCar, Some(_)) => Some(Op::ReadAt(variable)),
            (_, None) => Some(Op::Read(variable)),
            _ => None,
        }
    };
    match word {
        "!" => Some(Op::Unary(Unary::Not)),
        "?" => Some(Op::If),
        "~" => Some(Op::Duplicate),
        "<>" => Some(Op::Swap),
        "fma" => Some(Op::MultiplyAdd),
        "pi" => Some(Op::Number(std::f64::consts::PI)),
        _ => operator().or_else(number).or_else(|| Op::function(word)).or_else(variable),
    }
}
