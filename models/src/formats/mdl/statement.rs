//! MDL's lines as statements.

use std::iter::Peekable;

use super::keyword::{KEYWORDS, Keyword};
use crate::did_you_mean;
use crate::reader::Reader;
use crate::text::{is_blank, lines, look_up, strict_number, trim, uncommented};

const LONGEST_NAME: usize = 31;

#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub(super) line: &'a str,
    pub(super) word: &'a str,
    pub(super) rest: &'a str,
}

impl<'a> Statement<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        let (word, rest) = line.split_at(line.find(is_blank).unwrap_or(line.len()));
        Self { line, word, rest: trim(rest) }
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    pub(super) fn is_row(&self) -> bool {
        self.word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn keyword(&self) -> Option<Keyword> {
        if self.is_row() { None } else { Keyword::named(self.word) }
    }

    pub(super) fn unknown(&self, reader: &Reader) {
        if self.is_row() {
            return reader
                .warn(self.line, "this row belongs to no `Data` or `Polys`, and is skipped");
        }
        let help = || did_you_mean(self.word, KEYWORDS.iter().map(|&(name, _)| name));
        reader.advise(
            self.word,
            format_args!("unknown keyword `{}`; the line is skipped", self.word),
            help,
        );
    }

    /// The first `count` of up to three numbers, or `None` with a warning.
    pub(super) fn numbers(&self, reader: &Reader, count: usize) -> Option<[f64; 3]> {
        let numbers = leading_numbers(self.rest, count);
        if numbers.is_none() {
            let noun = if count == 1 { "number" } else { "numbers" };
            reader.warn(
                self.line,
                format_args!("`{}` takes {count} {noun}; the line is skipped", self.word),
            );
        }
        numbers
    }

    /// `Yes` or `No`. Alone, the keyword means yes.
    pub(super) fn switch(&self, reader: &Reader) -> Option<bool> {
        let words = [
            ("", true),
            ("yes", true),
            ("on", true),
            ("true", true),
            ("no", false),
            ("off", false),
            ("false", false),
        ];
        let value = look_up(&words, self.rest);
        if value.is_none() {
            reader.warn(
                self.rest,
                format_args!("`{}` takes Yes or No; the line is skipped", self.word),
            );
        }
        value
    }

    /// The first argument as a name. One that is too long for STK is kept, with a warning.
    pub(super) fn name(&self, reader: &Reader) -> &'a str {
        let name = Statement::new(self.rest).word;
        if name.is_empty() {
            reader.warn(self.word, format_args!("`{}` needs a name", self.word));
        } else if name.chars().nth(LONGEST_NAME).is_some() {
            reader.warn(
                name,
                format_args!(
                    "`{name}` is longer than the {LONGEST_NAME} characters that STK allows"
                ),
            );
        }
        name
    }
}

/// The first `count` words as numbers, padded with zeros.
pub(super) fn leading_numbers<const N: usize>(text: &str, count: usize) -> Option<[f64; N]> {
    let (mut numbers, mut words) = ([0.0; N], words(text));
    for number in &mut numbers[..count] {
        *number = strict_number(words.next()?)?;
    }
    Some(numbers)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|word| !word.is_empty())
}

/// The statements of a file, with room to put one back.
pub(super) struct Statements<'a> {
    lines: Peekable<Box<dyn Iterator<Item = Statement<'a>> + 'a>>,
    put_back: Option<Statement<'a>>,
}

impl<'a> Statements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let lines = lines(text).map(|line| uncommented(line, b'#').trim_end_matches(','));
        let statements: Box<dyn Iterator<Item = _>> =
            Box::new(lines.filter(|line| !line.is_empty()).map(Statement::new));
        Self { lines: statements.peekable(), put_back: None }
    }

    pub(super) fn next(&mut self) -> Option<Statement<'a>> {
        self.next_if(|_| true)
    }

    pub(super) fn next_if(
        &mut self,
        wanted: impl FnOnce(&Statement) -> bool,
    ) -> Option<Statement<'a>> {
        match self.put_back {
            Some(_) => self.put_back.take_if(|statement| wanted(statement)),
            None => self.lines.next_if(wanted),
        }
    }

    pub(super) fn put_back(&mut self, statement: Statement<'a>) {
        self.put_back = Some(statement);
    }

    /// Reads on from a second statement that follows one which takes no arguments.
    pub(super) fn split(&mut self, reader: &Reader, statement: Statement<'a>) {
        if !statement.rest.is_empty() {
            reader.warn(
                statement.rest,
                format_args!(
                    "`{}` stands alone on its line; this is read as the next",
                    statement.word
                ),
            );
            self.put_back(Statement::new(statement.rest));
        }
    }
}
