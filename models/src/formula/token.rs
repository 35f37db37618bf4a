//! A formula's text as a tree of tokens, with its brackets resolved.

use std::ops::Range;

use super::FormulaError;
use super::function::Binary;
use crate::limits;

pub(super) struct Token<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) bytes: Range<usize>,
}

pub(super) enum Kind<'a> {
    Number(f64),
    Name(&'a str),
    /// `name[...]`
    Call(&'a str, Vec<Token<'a>>),
    /// `(...)`
    Group(Vec<Token<'a>>),
    Operator(Binary),
    Not,
    Comma,
}

/// Longer symbols come before their prefixes.
pub(super) const OPERATORS: [(&str, Binary); 13] = [
    ("==", Binary::Equal),
    ("!=", Binary::Unequal),
    ("<=", Binary::LessEqual),
    (">=", Binary::GreaterEqual),
    ("<", Binary::Less),
    (">", Binary::Greater),
    ("+", Binary::Plus),
    ("-", Binary::Subtract),
    ("*", Binary::Times),
    ("/", Binary::Divide),
    ("&", Binary::And),
    ("|", Binary::Or),
    ("^", Binary::Xor),
];

pub(super) fn tokenize(text: &str) -> Result<Vec<Token<'_>>, FormulaError> {
    Lexer { text, at: 0 }.until(None, 0)
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start_matches(crate::text::is_blank);
        self.at = self.text.len() - rest.len();
        rest
    }

    fn until(&mut self, close: Option<char>, depth: usize) -> Result<Vec<Token<'a>>, FormulaError> {
        let opening = self.at.saturating_sub(1)..self.at;
        if depth > limits::FORMULA_DEPTH {
            let message =
                format!("brackets nest deeper than the limit of {}", limits::FORMULA_DEPTH);
            return Err(FormulaError::new(opening, message));
        }
        let mut tokens = Vec::new();
        loop {
            match (self.rest().chars().next(), close) {
                (None, None) => return Ok(tokens),
                (None, Some(close)) => {
                    return Err(FormulaError::new(opening, format!("a `{close}` is missing")));
                }
                (next, _) if next == close => {
                    self.at += 1;
                    return Ok(tokens);
                }
                (Some(first), _) => {
                    let start = self.at;
                    let kind = self.token(first, depth)?;
                    tokens.push(Token { kind, bytes: start..self.at });
                }
            }
        }
    }

    fn token(&mut self, first: char, depth: usize) -> Result<Kind<'a>, FormulaError> {
        let (start, rest) = (self.at, self.rest());
        if let Some(&(symbol, operator)) = OPERATORS.iter().find(|(s, _)| rest.starts_with(s)) {
            self.at += symbol.len();
            return Ok(Kind::Operator(operator));
        }
        if first.is_ascii_alphabetic() {
            let name = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or(rest);
            self.at += name.len();
            if !self.rest().starts_with('[') {
                self.at = start + name.len();
                return Ok(Kind::Name(name));
            }
            self.at += 1;
            return Ok(Kind::Call(name, self.until(Some(']'), depth + 1)?));
        }
        if let Ok((number, length)) = fast_float2::parse_partial(rest) {
            self.at += length;
            return Ok(Kind::Number(number));
        }
        self.at += first.len_utf8();
        let help = match first {
            '(' => return Ok(Kind::Group(self.until(Some(')'), depth + 1)?)),
            '!' => return Ok(Kind::Not),
            ',' => return Ok(Kind::Comma),
            '=' => Some("compare with `==`".into()),
            ':' => Some("give a time of day in seconds".into()),
            _ => None,
        };
        Err(FormulaError {
            help,
            ..FormulaError::new(start..self.at, format!("unexpected `{first}`"))
        })
    }
}
