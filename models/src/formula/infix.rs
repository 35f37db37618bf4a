//! Compiles ordinary formulas, with OpenBVE's precedence.
//!
//! From loosest to tightest: `|`, `^`, `&`, `!`, comparisons, `+ -`, `*`, `/`, a leading `-`.
//! `/` groups to the right, so `8/4/2` is 4.

use std::ops::Range;

use super::FormulaError;
use super::function::{Binary, FUNCTIONS, Op, Unary};
use super::token::{Kind, Token, tokenize};
use super::variable::{self, Variable};
use crate::did_you_mean;

type Compiled = Result<(), FormulaError>;

/// The steps, and the first place where OpenBVE would not do what the text seems to say.
pub(super) fn compile(text: &str) -> Result<(Vec<Op>, Option<FormulaError>), FormulaError> {
    let mut compiler = Compiler { text, ops: Vec::new(), caveat: None, last: 0..0 };
    compiler.expression(&tokenize(text)?)?;
    Ok((compiler.ops, compiler.caveat))
}

pub(super) fn unknown_name(name: &str, bytes: Range<usize>) -> FormulaError {
    let known = Variable::all().map(Variable::name).chain(FUNCTIONS.map(|(name, _)| name));
    let help = did_you_mean(name, known.chain(["Pi"]));
    FormulaError { help, ..FormulaError::new(bytes, format!("unknown name `{name}`")) }
}

struct Compiler<'a> {
    text: &'a str,
    ops: Vec<Op>,
    caveat: Option<FormulaError>,
    /// The token seen last, which is where a missing value belongs.
    last: Range<usize>,
}

impl Compiler<'_> {
    fn expression(&mut self, tokens: &[Token]) -> Compiled {
        self.fold(tokens, &[Binary::Or], |c, tokens| {
            c.fold(tokens, &[Binary::Xor], |c, tokens| c.fold(tokens, &[Binary::And], Self::not))
        })
    }

    /// Operands joined from the left by any of `operators`.
    fn fold(
        &mut self,
        tokens: &[Token],
        operators: &[Binary],
        operand: fn(&mut Self, &[Token]) -> Compiled,
    ) -> Compiled {
        let (mut start, mut pending) = (0, None);
        for (index, token) in tokens.iter().enumerate() {
            let Kind::Operator(operator) = token.kind else { continue };
            let is_sign = matches!(operator, Binary::Plus | Binary::Subtract)
                && (index == 0 || matches!(tokens[index - 1].kind, Kind::Operator(_)));
            if operators.contains(&operator) && !is_sign {
                self.last = token.bytes.clone();
                operand(self, &tokens[start..index])?;
                self.ops.extend(pending.map(Op::Binary));
                self.last = token.bytes.clone();
                (start, pending) = (index + 1, Some(operator));
            }
        }
        operand(self, &tokens[start..])?;
        self.ops.extend(pending.map(Op::Binary));
        Ok(())
    }

    fn not(&mut self, tokens: &[Token]) -> Compiled {
        let is_not = |token: &Token| matches!(token.kind, Kind::Not);
        let start = tokens.iter().rposition(is_not).map_or(0, |last| last + 1);
        let (before, operand) = tokens.split_at(start);
        if let Some(lost) = before.iter().find(|token| !is_not(token)) {
            self.note(
                &lost.bytes,
                "OpenBVE ignores what stands before a `!`, and so does this reader",
            );
        }
        use Binary::*;
        let comparisons = [Equal, Unequal, Less, Greater, LessEqual, GreaterEqual];
        self.fold(operand, &comparisons, Self::sum)?;
        let mut count = before.iter().filter(|token| is_not(token)).count();
        if matches!(operand, [Token { kind: Kind::Name(_), .. }]) {
            count %= 2; // OpenBVE reduces `!!x` to `x`, not to 0 or 1.
        }
        self.ops.extend(std::iter::repeat_n(Op::Unary(Unary::Not), count));
        Ok(())
    }

    fn sum(&mut self, tokens: &[Token]) -> Compiled {
        for (index, token) in tokens.iter().enumerate() {
            let follows_operator = index > 0 && matches!(tokens[index - 1].kind, Kind::Operator(_));
            let refused = match token.kind {
                Kind::Operator(Binary::Subtract) => follows_operator,
                Kind::Operator(Binary::Plus) => follows_operator || index == 0,
                Kind::Number(_) => self.text[token.bytes.clone()].contains(['+', '-']),
                _ => false,
            };
            if refused {
                self.note(&token.bytes, "OpenBVE refuses a sign here; write `2*(-3)` and `0.001`");
            }
        }
        self.fold(tokens, &[Binary::Plus, Binary::Subtract], |c, tokens| {
            c.fold(tokens, &[Binary::Times], Self::quotient)
        })
    }

    fn quotient(&mut self, tokens: &[Token]) -> Compiled {
        let mut operands = 0;
        for operand in tokens.split(|token| matches!(token.kind, Kind::Operator(Binary::Divide))) {
            self.signed(operand)?;
            operands += 1;
        }
        self.ops.extend(std::iter::repeat_n(Op::Binary(Binary::Divide), operands - 1));
        Ok(())
    }

    fn signed(&mut self, mut tokens: &[Token]) -> Compiled {
        let mut negative = false;
        while let [Token { kind: Kind::Operator(sign), bytes }, rest @ ..] = tokens {
            negative ^= *sign == Binary::Subtract;
            self.last = bytes.clone();
            tokens = rest;
        }
        match tokens {
            [] => return Err(FormulaError::new(self.last.clone(), "a value is missing")),
            [token] => self.atom(token)?,
            [first, second, ..] => return Err(missing_operator(first, second)),
        }
        self.ops.extend(negative.then_some(Op::Unary(Unary::Minus)));
        Ok(())
    }

    fn atom(&mut self, token: &Token) -> Compiled {
        self.last = token.bytes.clone();
        let op = match &token.kind {
            Kind::Group(inner) => return self.expression(inner),
            Kind::Call(name, inner) => return self.call(name, inner, &token.bytes),
            Kind::Number(number) => Op::Number(*number),
            Kind::Name(name) => bare_name(name, &token.bytes)?,
            _ => return Err(FormulaError::new(token.bytes.clone(), "a value is missing")),
        };
        self.ops.push(op);
        Ok(())
    }

    fn call(&mut self, name: &str, inner: &[Token], bytes: &Range<usize>) -> Compiled {
        let at_name = bytes.start..bytes.start + name.len();
        let mut arguments: Vec<_> =
            inner.split(|token| matches!(token.kind, Kind::Comma)).collect();
        arguments.retain(|_| !inner.is_empty());
        let mut op = match (Op::function(name), Variable::named(name).map(|v| (v, v.kind()))) {
            (Some(op), _) => op,
            (_, Some((v, variable::Kind::PerCar | variable::Kind::Indexed))) => Op::ReadAt(v),
            (_, Some(_)) => {
                return Err(FormulaError::new(at_name, format!("`{name}` takes no index")));
            }
            _ => return Err(unknown_name(name, at_name)),
        };
        match (&mut op, &arguments[..]) {
            (Op::Random { once, .. }, &[_, _, [Token { kind: Kind::Number(mode), .. }]]) => {
                *once = *mode == 1.0;
                arguments.pop();
            }
            (&mut Op::Binary(function), _) if arguments.len() != 2 && takes_any(function) => {
                if matches!(function, Binary::Min | Binary::Max) {
                    self.note(
                        &at_name,
                        "OpenBVE refuses `Min` and `Max` without exactly two arguments",
                    );
                }
                return self.any_number(function, &arguments);
            }
            _ => {}
        }
        let (wanted, given) = (op.effect().0, arguments.len());
        if wanted != given {
            let message = format!("`{name}` takes {wanted} in its brackets, not {given}");
            return Err(FormulaError::new(at_name, message));
        }
        arguments.iter().try_for_each(|argument| self.expression(argument))?;
        self.ops.push(op);
        Ok(())
    }

    fn any_number(&mut self, function: Binary, arguments: &[&[Token]]) -> Compiled {
        use Binary::*;
        if arguments.is_empty() {
            self.ops.push(Op::Number(f64::from(matches!(function, Times | Power | And))));
        }
        for (index, argument) in arguments.iter().enumerate() {
            self.expression(argument)?;
            match (function, index) {
                (Power, _) | (_, 0) => {}
                // OpenBVE adds the first two of three or more.
                (And | Or | Xor, 1) => self.ops.push(Op::Binary(Plus)),
                _ => self.ops.push(Op::Binary(function)),
            }
        }
        if function == Power {
            self.ops.extend(arguments.iter().skip(1).map(|_| Op::Binary(Power)));
        }
        Ok(())
    }

    fn note(&mut self, bytes: &Range<usize>, message: &str) {
        if self
            .caveat
            .as_ref()
            .is_none_or(|first| !is_refusal(&first.message) && is_refusal(message))
        {
            self.caveat = Some(FormulaError::new(bytes.clone(), message));
        }
    }
}

/// Whether a caveat means that OpenBVE runs none of the formula.
pub(super) fn is_refusal(caveat: &str) -> bool {
    caveat.starts_with("OpenBVE refuses")
}

fn takes_any(function: Binary) -> bool {
    use Binary::*;
    matches!(function, Plus | Times | Power | And | Or | Xor | Min | Max)
}

fn bare_name(name: &str, bytes: &Range<usize>) -> Result<Op, FormulaError> {
    match Variable::named(name) {
        Some(variable) if variable.kind() != variable::Kind::Indexed => Ok(Op::Read(variable)),
        None if name.eq_ignore_ascii_case("pi") => Ok(Op::Number(std::f64::consts::PI)),
        None if Op::function(name).is_none() => Err(unknown_name(name, bytes.clone())),
        _ => Err(FormulaError::new(bytes.clone(), needs_brackets(name))),
    }
}

fn needs_brackets(name: &str) -> String {
    format!("`{name}` needs square brackets, as in `{name}[1]`")
}

fn missing_operator(first: &Token, second: &Token) -> FormulaError {
    let message = match (&first.kind, &second.kind) {
        (Kind::Name(name), Kind::Group(_)) => needs_brackets(name),
        (_, Kind::Comma) => "unexpected `,`; decimals are written with a point".into(),
        _ => "an operator is missing before this".into(),
    };
    FormulaError::new(second.bytes.clone(), message)
}
