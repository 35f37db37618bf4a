//! Groups of messages that say the same thing, so that one fault met often does not bury the rest.

use std::collections::{HashMap, HashSet};

use railod_models::{Diagnostic, Severity};

use crate::console::{Console, plain};
use crate::table::{counted, grouped};

/// A few messages are quicker to mend from their excerpts than from a summary.
const MOST_IN_FULL: usize = 3;
/// How many more of a group get a line each.
const EXAMPLES: usize = 5;

/// A message, and the later ones that it stands for.
pub(super) struct Repeats<'a> {
    pub(super) first: &'a Diagnostic,
    pub(super) rest: Vec<&'a Diagnostic>,
}

/// In the order of each kind's first message. Errors always stand alone.
pub(super) fn repeats(diagnostics: &[Diagnostic]) -> Vec<Repeats<'_>> {
    let kinds: Vec<_> =
        diagnostics.iter().map(|said| (said.severity, gist(&said.message))).collect();
    let mut counts = HashMap::<_, usize>::new();
    kinds.iter().for_each(|kind| *counts.entry(kind).or_default() += 1);

    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (diagnostic, kind) in diagnostics.iter().zip(&kinds) {
        let folds = counts[kind] > MOST_IN_FULL && diagnostic.severity != Severity::Error;
        let place = if folds { *places.entry(kind).or_insert(groups.len()) } else { groups.len() };
        match groups.get_mut(place) {
            None => groups.push(Repeats { first: diagnostic, rest: Vec::new() }),
            Some(group) => group.rest.push(diagnostic),
        }
    }
    groups
}

/// A message without what is particular to it: quoted names, figures, and a leading file or label.
fn gist(message: &str) -> String {
    let unquoted: String = message.split('`').step_by(2).collect();
    let cause = unquoted.rsplit(": ").next().unwrap_or_default();
    cause.replace(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'), "")
}

impl Repeats<'_> {
    /// Such as `57 more like this, in 12 files`.
    pub(super) fn tally(&self) -> String {
        let files: HashSet<_> = self.rest.iter().map(|said| &said.file).collect();
        let (count, files) = (grouped(self.rest.len() as u64), counted(files.len(), "file"));
        format!("{count} more like this, in {files}")
    }

    /// The first in full, and a line for some of the rest: those with something new to say come first.
    pub(super) fn text(&self, console: &Console) -> String {
        let first = console.rendered(std::slice::from_ref(self.first));
        if self.rest.is_empty() {
            return first;
        }
        let mut seen = HashSet::from([&self.first.message]);
        let (new, again): (Vec<&Diagnostic>, Vec<_>) =
            self.rest.iter().partition(|said| seen.insert(&said.message));
        let examples = new.iter().chain(&again).take(EXAMPLES);
        let lines: String =
            examples.map(|said| format!("    {}\n", plain(said.to_string()))).collect();
        let hint = if self.rest.len() > EXAMPLES { "; --all-messages lists them" } else { "" };
        format!("{}\n  {}{hint}:\n{lines}\n", first.trim_end(), self.tally())
    }
}
