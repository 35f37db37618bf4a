//! From a route's files to its expressions, in the order in which they run.

mod arguments;
mod dice;
mod directive;
mod expand;
mod order;
mod split;
mod syntax;

use std::sync::Arc;

pub(super) use self::arguments::{Arguments, time_of_day};
pub(super) use self::dice::Dice;
pub(super) use self::expand::expand;
pub(super) use self::order::Units;
pub(super) use self::syntax::{name_and_arguments, section_name, without_stray_ending};
use super::Origin;
use crate::source::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Csv,
    Rw,
}

#[derive(Clone, Copy)]
pub(super) struct Expression {
    pub(super) origin: Origin,
    /// Which of the rewritten texts it has, if directives changed it.
    rewritten: Option<u32>,
    /// Whether a comment ended before it on its line. It is then most likely more of that comment.
    pub(super) follows_comment: bool,
    /// Its include's offset at first. After sorting it is its track position, if it has one.
    pub(super) position: f64,
}

/// A route's text with its includes in place.
pub(super) struct Script {
    pub(super) dialect: Dialect,
    pub(super) sources: Vec<Arc<Source>>,
    pub(super) expressions: Vec<Expression>,
    pub(super) is_random: bool,
    /// The first expression of the main file.
    pub(super) first: Option<Origin>,
    /// The rewritten texts end to end, and where each ends after a first 0.
    rewritten: String,
    ends: Vec<u32>,
}

impl Script {
    pub(super) fn text(&self, expression: &Expression) -> &str {
        match expression.rewritten.map(|index| index as usize) {
            Some(index) => {
                &self.rewritten[self.ends[index] as usize..self.ends[index + 1] as usize]
            }
            None => expression.origin.text(self.source(expression.origin)),
        }
    }

    pub(super) fn source(&self, origin: Origin) -> &Source {
        &self.sources[origin.file as usize]
    }
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|written| written.eq_ignore_ascii_case(start))
}
