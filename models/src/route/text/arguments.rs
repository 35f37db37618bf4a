//! A command's arguments, read leniently.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{Dialect, Units};
use crate::reader::{Mention, Reader};
use crate::route::Origin;
use crate::text::{lenient_integer, lenient_number, trim};
use crate::{Diagnostic, Role, limits};

pub(crate) struct Arguments<'a> {
    pub(crate) reader: &'a Reader<'a>,
    pub(crate) origin: Origin,
    units: &'a Units,
    fields: Vec<&'a str>,
}

/// An empty last field does not count.
pub(super) fn fields(text: &str, dialect: Dialect) -> impl Iterator<Item = &str> {
    text.split_terminator(move |c| c == ';' || (c == ',' && dialect == Dialect::Rw)).map(trim)
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(
        reader: &'a Reader<'a>,
        origin: Origin,
        text: &'a str,
        dialect: Dialect,
        units: &'a Units,
    ) -> Self {
        Self { reader, origin, units, fields: fields(text, dialect).collect() }
    }

    pub(crate) fn count(&self) -> usize {
        self.fields.len()
    }

    /// Empty if it is not given.
    pub(crate) fn text(&self, index: usize) -> &'a str {
        self.fields.get(index).copied().unwrap_or("")
    }

    /// `None` if it is not given, and 0 with a warning if it is no number.
    pub(crate) fn given_number(&self, index: usize) -> Option<f64> {
        self.read(index, |text| lenient_number(text).filter(is_in_reach))
    }

    pub(crate) fn given_length(&self, index: usize) -> Option<f64> {
        self.read(index, |text| self.units.metres(text, lenient_number).filter(is_in_reach))
    }

    pub(crate) fn given_integer(&self, index: usize) -> Option<i32> {
        self.read(index, lenient_integer)
    }

    pub(crate) fn number(&self, index: usize) -> f64 {
        self.given_number(index).unwrap_or(0.0)
    }

    pub(crate) fn length(&self, index: usize) -> f64 {
        self.given_length(index).unwrap_or(0.0)
    }

    pub(crate) fn integer(&self, index: usize) -> i32 {
        self.given_integer(index).unwrap_or(0)
    }

    /// Three channels from `first` on.
    pub(crate) fn color(&self, first: usize, default: u8) -> [u8; 3] {
        let channel = |index| self.given_number(index).map_or(default, |value| value.round() as u8);
        [first, first + 1, first + 2].map(channel)
    }

    fn read<T: Default>(&self, index: usize, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = Some(self.text(index)).filter(|text| !text.is_empty())?;
        Some(parse(text).unwrap_or_else(|| {
            let is_huge = lenient_number(text).is_some_and(|number| !is_in_reach(&number));
            let fault = if is_huge { "is too large" } else { "is not a number" };
            self.warn_at(index, format_args!("`{text}` {fault}, and counts as 0"));
            T::default()
        }))
    }

    /// Finds the file that an argument names, or warns that `fallback` happens instead.
    pub(crate) fn file(
        &self,
        index: usize,
        folder: &Path,
        role: Role,
        fallback: &str,
    ) -> Option<Mention> {
        if self.text(index).is_empty() {
            self.warn(format_args!("no file is named; {fallback}"));
            return None;
        }
        self.reader.file_from(folder, self.place(index), self.text(index), role, fallback)
    }

    /// Records a file that only the simulator loads.
    pub(crate) fn needs(&self, index: usize, folder: &Path, role: Role) -> Option<PathBuf> {
        let name = Some(self.text(index)).filter(|name| !name.is_empty())?;
        let ending = if role == Role::Sound { ".wav" } else { "" };
        if self.reader.loader.is_recording()
            && self.reader.is_undecoded(name)
            && self.reader.loader.may_be_there(folder, name)
        {
            self.reader.lose(self.place(index));
        }
        self.reader.needs_with_ending(folder, self.place(index), name, ending, role)
    }

    /// The argument in its file, or the whole expression if directives made the argument.
    pub(crate) fn place(&self, index: usize) -> &'a str {
        let text = self.text(index);
        if self.reader.source.range_of(text).is_some() { text } else { self.whole() }
    }

    pub(crate) fn whole(&self) -> &'a str {
        self.origin.text(self.reader.source)
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.reader.warn(self.whole(), message);
    }

    pub(crate) fn warn_at(&self, index: usize, message: impl Display) {
        self.reader.warn(self.place(index), message);
    }

    /// Warns that the command does nothing.
    pub(crate) fn skip(&self, fault: impl Display) {
        self.warn(format_args!("{fault}; the command is skipped"));
    }

    pub(crate) fn within(&self, count: usize, limit: usize, what: &str) -> Result<(), Diagnostic> {
        self.reader.within(self.whole(), count, limit, what)
    }
}

fn is_in_reach(number: &f64) -> bool {
    number.abs() <= limits::ROUTE_NUMBER
}

/// Seconds from midnight, for `10`, `10.30`, `10.3015` or `10:30:15`.
pub(crate) fn time_of_day(text: &str) -> Option<f64> {
    let (hours, rest) = text.split_once(['.', ':']).unwrap_or((text, ""));
    let (minutes, seconds) = rest
        .split_once(['.', ':'])
        .or_else(|| Some((rest.get(..2)?, rest.get(2..rest.len().min(4))?)))
        .unwrap_or((rest, ""));
    let part = |text: &str| if text.is_empty() { Some(0) } else { trim(text).parse::<u16>().ok() };
    let hours = trim(hours).parse::<u16>().ok()?;
    Some(3600.0 * f64::from(hours) + 60.0 * f64::from(part(minutes)?) + f64::from(part(seconds)?))
}
