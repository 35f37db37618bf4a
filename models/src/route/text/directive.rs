//! Finding `$` directives, and those that stand for text.

use std::hash::Hash;
use std::ops::Range;

use hashbrown::HashMap;

use super::Dice;
use crate::did_you_mean;
use crate::text::{lenient_integer, look_up, trim};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directive {
    If,
    Else,
    EndIf,
    Include,
    Chr,
    Rnd,
    Sub,
}

const DIRECTIVES: [(&str, Directive); 10] = [
    ("$If", Directive::If),
    ("$ElseIf", Directive::If),
    ("$Else", Directive::Else),
    ("$EndIf", Directive::EndIf),
    ("$Include", Directive::Include),
    ("$Chr", Directive::Chr),
    ("$ChrUni", Directive::Chr),
    ("$ChrAscii", Directive::Chr),
    ("$Rnd", Directive::Rnd),
    ("$Sub", Directive::Sub),
];

/// A directive in an expression.
pub(super) struct Found<'a> {
    pub(super) directive: Directive,
    pub(super) argument: &'a str,
    /// From its `$` to its `)`.
    pub(super) bytes: Range<usize>,
}

/// The directive whose `$` is at `start`. A `$` that starts none is only a letter, except at the very start.
pub(super) fn find(text: &str, start: usize) -> Result<Option<Found<'_>>, String> {
    let open = text[start..].find('(').map_or(text.len(), |open| start + open);
    let name = trim(&text[start..open]);
    let Some(directive) = look_up(&DIRECTIVES, name) else {
        let advice = did_you_mean(name, DIRECTIVES.map(|(name, _)| name));
        let advice = advice.map(|advice| format!(" ({advice})")).unwrap_or_default();
        return if start > 0 {
            Ok(None)
        } else {
            Err(format!("unknown directive `{name}`{advice}"))
        };
    };
    let close = text.get(open + 1..).and_then(group_end);
    let close = open + 1 + close.ok_or_else(|| format!("`{name}` needs a `(` and a `)`"))?;
    Ok(Some(Found { directive, argument: trim(&text[open + 1..close]), bytes: start..close + 1 }))
}

/// The first `)` that closes no `(` of the text.
fn group_end(text: &str) -> Option<usize> {
    let mut depth = 0i32;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0
    })
}

/// What directives remember.
pub(super) struct Memory<'a> {
    pub(super) dice: &'a mut Dice,
    stored: HashMap<i32, String>,
    pub(super) is_random: bool,
}

/// Text to put in place of some bytes.
pub(super) struct Replacement {
    pub(super) bytes: Range<usize>,
    pub(super) text: String,
    pub(super) warning: Option<String>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(dice: &'a mut Dice) -> Self {
        Self { dice, stored: HashMap::new(), is_random: false }
    }

    /// From 0 up to 1. A lone option is no choice.
    pub(super) fn roll(&mut self, place: impl Hash, options: f64) -> f64 {
        self.is_random |= options != 1.0;
        if options == 1.0 { 0.0 } else { self.dice.roll(place, options) }
    }

    /// Runs a `$Chr`, `$Rnd` or `$Sub`.
    pub(super) fn replace(
        &mut self,
        text: &str,
        found: Found,
        place: impl Hash,
    ) -> Result<Replacement, String> {
        let Found { directive, argument, mut bytes } = found;
        let integer = |text: &str| {
            lenient_integer(trim(text)).ok_or_else(|| format!("`{text}` is not a whole number"))
        };
        let mut warning = None;
        let text = match (directive, trim(&text[bytes.end..]).strip_prefix('=')) {
            (Directive::Chr, _) => {
                let letter = u32::try_from(integer(argument)?).ok().and_then(char::from_u32);
                letter.ok_or_else(|| format!("there is no character {argument}"))?.into()
            }
            (Directive::Rnd, _) => {
                let (least, most) = argument.split_once(';').unwrap_or((argument, argument));
                let (least, most) = (f64::from(integer(least)?), f64::from(integer(most)?));
                let options = most - least + 1.0;
                let share = self.roll((place, bytes.start), options);
                ((least + (share * options).floor()) as i64).to_string()
            }
            (_, Some(value)) => {
                let end = group_end(value);
                self.stored
                    .insert(integer(argument)?, trim(&value[..end.unwrap_or(value.len())]).into());
                let value_start = value.as_ptr().addr() - text.as_ptr().addr();
                bytes.end = end.map_or(text.len(), |end| value_start + end);
                String::new()
            }
            (_, None) => self.stored.get(&integer(argument)?).cloned().unwrap_or_else(|| {
                warning = Some(format!("`$Sub({argument})` has not been set, and counts as empty"));
                String::new()
            }),
        };
        Ok(Replacement { bytes, text, warning })
    }
}
