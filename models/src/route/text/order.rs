//! Lengths, and the sorting of expressions by track position.

use std::borrow::Cow;

use super::{Dialect, Script, name_and_arguments, section_name, starts_with};
use crate::diagnostic::over_limit;
use crate::reader::Reader;
use crate::text::{lenient_number, strict_number, trim};
use crate::{Diagnostic, Loader, Severity, limits};

/// The position of what comes before any position.
const UNPLACED: f64 = -1.0;

/// `Options.UnitOfLength`: the metres in each part of `a:b:c`. Never empty.
pub(crate) struct Units(Vec<f64>);

impl Units {
    fn of(arguments: &str, dialect: Dialect) -> Self {
        let fields: Vec<_> = super::arguments::fields(arguments, dialect).collect();
        let factor = |(index, field): (usize, &&str)| {
            let otherwise = f64::from(index + 1 == fields.len());
            lenient_number(field).filter(|&factor| factor > 0.0).unwrap_or(otherwise)
        };
        let factors: Vec<_> = fields.iter().enumerate().map(factor).collect();
        Self(if factors.is_empty() { vec![1.0] } else { factors })
    }

    pub(crate) fn of_lone_number(&self) -> f64 {
        self.0[self.0.len() - 1]
    }

    /// The metres in a length, each part of which `number` reads.
    pub(super) fn metres(&self, text: &str, number: fn(&str) -> Option<f64>) -> Option<f64> {
        let mut factors = self.0.iter().rev();
        text.rsplit(':').map(|part| Some(number(trim(part))? * factors.next()?)).sum()
    }
}

impl Script {
    /// Gives each expression its position, and takes out the positions themselves.
    pub(crate) fn sort(&mut self, loader: &Loader) -> Result<Units, Diagnostic> {
        let units = self.units();
        let readers: Vec<_> = self.sources.iter().map(|it| Reader::new(loader, it)).collect();
        let mut expressions = std::mem::take(&mut self.expressions);
        let (mut position, mut has_positions) = (UNPLACED, self.dialect == Dialect::Csv);
        let (mut too_far, mut is_explained) = (None, vec![false; readers.len()]);
        expressions.retain_mut(|expression| {
            let (text, origin) = (self.text(expression), expression.origin);
            if let Some(section) = section_name(text).filter(|_| self.dialect == Dialect::Rw) {
                has_positions = section.eq_ignore_ascii_case("track");
            }
            let written = has_positions.then(|| as_position(text, &units)).flatten();
            match written.map(|metres| metres + expression.position) {
                None => {
                    expression.position = position;
                    if self.dialect == Dialect::Csv
                        && !expression.follows_comment
                        && is_spreadsheet_row(text, &units)
                        && !std::mem::replace(&mut is_explained[origin.file as usize], true)
                    {
                        readers[origin.file as usize].advise(
                            origin.text(self.source(origin)),
                            "this file's cells are quoted, or parted by tabs or semicolons, and OpenBVE reads neither",
                            || Some("save it with commas between cells, and no quotes".into()),
                        );
                    }
                }
                Some(metres @ 0.0..=limits::TRACK_POSITION) => position = metres.abs(),
                Some(..0.0) => readers[origin.file as usize].warn(
                    origin.text(self.source(origin)),
                    "a track position cannot be negative, so this one is ignored",
                ),
                Some(_) => too_far = too_far.or(Some(origin)),
            }
            written.is_none()
        });
        if let Some(origin) = too_far {
            let message = over_limit(limits::TRACK_POSITION as usize, "m in a track position");
            return Err(self.source(origin).diagnostic(
                Severity::Error,
                Some(origin.bytes()),
                message,
            ));
        }
        expressions.sort_by(|a, b| a.position.total_cmp(&b.position));
        self.expressions = expressions;
        Ok(units)
    }

    /// The last unit holds for the whole route, wherever it is given.
    fn units(&self) -> Units {
        let mut texts = self.expressions.iter().rev().map(|expression| self.text(expression));
        let spellings = ["options.unitoflength", ".unitoflength", "unitoflength"];
        let given = texts.find(|text| spellings.iter().any(|name| starts_with(text, name)));
        Units::of(given.map_or("", |text| name_and_arguments(text, self.dialect).1), self.dialect)
    }
}

/// Whether it is a track position in quotes, or one with a tab or a semicolon before its command.
fn is_spreadsheet_row(text: &str, units: &Units) -> bool {
    const MARKS: [char; 3] = ['"', ';', '\t'];
    if !text.starts_with(|c: char| c == '"' || c.is_ascii_digit()) {
        return false;
    }
    text.trim_start_matches('"').split_once(MARKS).is_some_and(|(first, rest)| {
        let rest = rest.trim_start_matches(|c| c == ' ' || MARKS.contains(&c));
        let is_command = rest.starts_with(|c: char| c == '.' || c.is_ascii_alphabetic());
        (rest.is_empty() || is_command) && as_position(first, units).is_some()
    })
}

fn as_position(text: &str, units: &Units) -> Option<f64> {
    if !matches!(text.as_bytes(), [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    // Only RW can hold a comma here, which then stands between thousands.
    let text = text.trim_end_matches(';');
    let text = if text.contains(',') { Cow::Owned(text.replace(',', "")) } else { text.into() };
    units.metres(&text, strict_number)
}
