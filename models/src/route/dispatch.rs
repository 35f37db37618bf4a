//! From expressions to commands, with a warning for each that is none.

use super::Origin;
use super::command::{Command, Fault, Namespace, TrackCommand};
use super::text::{
    Arguments, Dialect, Expression, Script, Units, name_and_arguments, section_name,
    without_stray_ending,
};
use crate::Diagnostic;
use crate::reader::Reader;
use crate::text::strict_number;

pub(super) struct Text<'a> {
    pub(super) script: &'a Script,
    pub(super) readers: &'a [Reader<'a>],
    pub(super) units: &'a Units,
}

/// A `Track` command that waits for the rest, with the text of its arguments.
type Waiting<'a> = (&'a Expression, TrackCommand, &'a str);

impl<'a> Text<'a> {
    pub(super) fn arguments(&self, expression: &Expression, written: &'a str) -> Arguments<'a> {
        let reader = &self.readers[expression.origin.file as usize];
        Arguments::new(reader, expression.origin, written, self.script.dialect, self.units)
    }

    pub(super) fn run_all_but_track(
        &self,
        mut run: impl FnMut(Command, [i32; 2], &Arguments<'a>) -> Result<(), Diagnostic>,
    ) -> Result<Vec<Waiting<'a>>, Diagnostic> {
        let (mut namespace, mut waiting) = (Namespace::default(), Vec::new());
        let mut free_text = None;
        for expression in &self.script.expressions {
            let mut text = self.script.text(expression);
            if let Some(section) = section_name(text) {
                namespace.enter(section, true);
                continue;
            }
            if self.script.dialect == Dialect::Rw && namespace.is("track") {
                text = without_stray_ending(text);
            }
            let (name, written) = name_and_arguments(text, self.script.dialect);
            let arguments = || self.arguments(expression, written);
            if name.eq_ignore_ascii_case("with") {
                // `With Structure.Pole(1;0)` holds a `;` of its own.
                let has_indices = written.ends_with(')');
                namespace.enter(if has_indices { written } else { arguments().text(0) }, false);
                continue;
            }
            match namespace.resolve(name) {
                Ok((Command::Track(command), _)) => waiting.push((expression, command, written)),
                Ok((Command::NoEffect, _)) => free_text = Some(expression.origin),
                Ok((Command::Hmmsim, _)) => {
                    arguments().skip(format_args!("`{name}` belongs to Hmmsim's routes"));
                }
                Ok((_, [..0, _] | [_, ..0])) | Err(Fault::BadIndex) => {
                    arguments().skip("an index must be a whole number from 0");
                }
                Ok((command, indices)) => run(command, indices, &arguments())?,
                Err(Fault::TextAfterArguments) => arguments().skip("there is text after its `)`"),
                Err(Fault::Unknown) if self.is_harmless(name, expression, free_text) => {
                    free_text = Some(expression.origin);
                }
                Err(Fault::Unknown) if strict_number(name).is_some() => {
                    arguments().skip("a track position must stand alone");
                }
                Err(Fault::Unknown) => {
                    let Arguments { reader, origin, .. } = arguments();
                    let at =
                        reader.source.range_of(name).map_or(origin.text(reader.source), |_| name);
                    let message = format_args!("unknown command `{name}`; it is skipped");
                    reader.advise(at, message, || namespace.advice());
                }
            }
        }
        Ok(waiting)
    }

    /// A rule of dashes was never meant to do anything. Nor was the rest of a comment, or of such
    /// `free_text` as `Route.Comment`, that held a comma.
    fn is_harmless(&self, name: &str, expression: &Expression, free_text: Option<Origin>) -> bool {
        let own = expression.origin;
        let runs_on = |earlier: Origin| {
            let between =
                self.script.source(own).text.get(earlier.end as usize..own.start as usize);
            earlier.file == own.file && between.is_some_and(|it| it.trim_matches(' ') == ",")
        };
        let is_prose = expression.follows_comment || free_text.is_some_and(runs_on);
        !name.contains(char::is_alphanumeric) || is_prose && !name.starts_with('.')
    }
}
