use alloc::{format, string::String};

use crate::Span;
use crate::diagnostic::{Report, Shown};
use crate::suggest::closest;
use crate::syntax::Token;

/// What a [`Level`] draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    /// A model's path from the train folder, as written.
    Model(String),
    /// `@standin`: the generated box.
    StandIn,
    /// `@none`: nothing.
    None,
}

/// One `Level` line. Two are equal whatever their spans.
#[derive(Clone, Debug)]
pub struct Level {
    /// Where it starts, in metres, before scaling. Finite and not negative when read from a file.
    pub distance: f32,
    /// Whether the distance ends in `!`, so that the preset never scales it.
    pub fixed: bool,
    /// What it draws.
    pub object: Object,
    /// Where the distance is written.
    pub distance_span: Span,
    /// Where the object is written, inside any quotes.
    pub object_span: Span,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        (self.distance, self.fixed, &self.object) == (other.distance, other.fixed, &other.object)
    }
}

impl Level {
    /// A level to write.
    pub fn new(distance: f32, fixed: bool, object: Object) -> Self {
        let nowhere = Span::default();
        Self { distance, fixed, object, distance_span: nowhere, object_span: nowhere }
    }

    /// Reads `<distance>[!] [,] <object>`.
    pub(crate) fn read(value: Token, report: &mut Report) -> Option<Self> {
        // Some editors quote a whole value. A distance never starts with a quote otherwise.
        let value = value.unquoted(report).trim();
        let number = value.split_at(distance_length(value)).0;
        let distance = read_distance(number, report)?;
        let rest = value.split_at(number.text.len()).1.trim();
        let after_mark = rest.strip_prefix('!');
        let name = after_mark.unwrap_or(rest).trim_padding();

        let quoted = name.quoted(report);
        let path = quoted.unwrap_or(name);
        if path.text.trim().is_empty() {
            report.warn(
                value.span(),
                "this level names no model, @standin or @none, so it is ignored",
            );
            return None;
        }
        let object = if quoted.is_none() && name.text.starts_with('@') {
            read_keyword(name, report)
        } else if is_msts_shape(path.text) {
            report.warn(path.span(), "an MSTS shape cannot be a level, so the stand-in is drawn");
            Object::StandIn
        } else {
            if quoted.is_none() && name.text.contains(',') {
                report.warn(name.span(), "a name with a comma belongs in double quotes");
            }
            Object::Model(path.text.into())
        };
        let (distance_span, object_span) = (number.span(), path.span());
        Some(Self { distance, fixed: after_mark.is_some(), object, distance_span, object_span })
    }
}

/// How much of the value was meant as the distance.
///
/// It takes in all of `1,500`, `1 500` or `250 m`, which must not be misread as a shorter distance
/// and an odd file name.
fn distance_length(value: Token) -> usize {
    let ends_word = |c: char| c.is_whitespace() || matches!(c, ',' | '!' | '"');
    let first = value.text.find(ends_word).unwrap_or(value.text.len());
    let rest = value.text[first..].trim_start_matches([',', ' ']);
    let Some(second) = rest.find(ends_word).filter(|&length| length > 0) else { return first };
    let (word, after) = rest.split_at(second);
    let continues = word == "m" || word.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    // `250, 323 far.csv` names a file; `1,500 far.csv` does not.
    let joined = value.text[first..].strip_prefix(',') == Some(rest);
    if continues && (joined || after.trim_start().starts_with([',', '!', '@', '"'])) {
        value.text.len() - after.len()
    } else {
        first
    }
}

fn read_distance(number: Token, report: &mut Report) -> Option<f32> {
    let problem = match number.text.parse::<f32>() {
        Ok(distance) if distance < 0.0 => "is negative",
        Ok(distance) if distance.is_finite() => return Some(distance.abs()),
        _ => "is not a number of metres such as 1500 or 250.5",
    };
    let shown = Shown(number.text);
    report.warn(number.span(), format!("the distance {shown} {problem}, so the line is ignored"));
    None
}

fn read_keyword(word: Token, report: &mut Report) -> Object {
    if word.is("@none") {
        return Object::None;
    }
    if !word.is("@standin") {
        let message =
            format!("{} is not @standin or @none, so the stand-in is drawn", Shown(word.text));
        report.suggest(word.span(), message, closest(word.text, ["@standin", "@none"]));
    }
    Object::StandIn
}

pub(crate) fn is_msts_shape(path: &str) -> bool {
    path.ends_with(".s") || path.ends_with(".S")
}
