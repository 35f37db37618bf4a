//! An expression's name and arguments, however loosely it is written.

use super::{Dialect, starts_with};
use crate::text::{is_blank, lenient_number, trim};

/// Old routes leave a space after these.
const LOOSE_PREFIXES: [&str; 3] = ["structure.", "texture.", "train."];

/// The namespace that a `[Section]` header opens.
pub(crate) fn section_name(text: &str) -> Option<&str> {
    let name = trim(text.strip_prefix('[')?.strip_suffix(']')?);
    let renamed = [("object", "Structure"), ("railway", "Track")];
    Some(crate::text::look_up(&renamed, name).unwrap_or(name))
}

/// The name keeps any indices, and the arguments lose the parentheses round them.
pub(crate) fn name_and_arguments(text: &str, dialect: Dialect) -> (&str, &str) {
    let is_gap = |c: char| is_blank(c) || (c == '=' && dialect == Dialect::Rw);
    let prefix = LOOSE_PREFIXES.iter().find(|prefix| starts_with(text, prefix));
    let from = prefix.map_or(0, |prefix| text.len() - text[prefix.len()..].trim_start().len());
    let Scan { mut gap, mut group } = scan(text, from, is_gap);

    // In `Rail (0) a.csv`, the group after the space is still the name's.
    if let Some(at) = gap.filter(|_| group.is_none()) {
        let rest = text[at..].trim_start();
        if rest.starts_with('(') && rest.find(')').is_some_and(|close| close + 1 < rest.len()) {
            Scan { gap, group } = scan(text, text.len() - rest.len(), is_gap);
        }
    }
    // In `Rail(0)a.csv`, a space is understood.
    let close = group.and_then(|(_, close)| close);
    let is_joined = |&close: &usize| text[close + 1..].starts_with(|c| !matches!(c, '.' | ';'));
    let gap = close.filter(is_joined).map(|close| close + 1).or(gap);

    let (name, arguments) = match (gap, group) {
        (Some(gap), _) => {
            let rest = trim(&text[gap..]);
            let rest = rest.strip_prefix('=').filter(|_| is_gap('=')).map_or(rest, trim);
            (&text[..gap], rest.strip_prefix('(').map_or(rest, without_close))
        }
        (None, Some((open, close))) => {
            let open = if close.is_some() { open } else { text.rfind('(').unwrap_or(open) };
            (&text[..open], without_close(&text[open + 1..]))
        }
        (None, None) => (text, &text[text.len()..]),
    };
    (trim(name).trim_end_matches(';'), trim(arguments))
}

struct Scan {
    /// The first gap outside parentheses.
    gap: Option<usize>,
    /// Where the last group before that opens and closes.
    group: Option<(usize, Option<usize>)>,
}

fn scan(text: &str, from: usize, is_gap: impl Fn(char) -> bool) -> Scan {
    let (mut depth, mut group) = (0u32, None);
    for (at, c) in text[from..].char_indices().map(|(at, c)| (from + at, c)) {
        match (c, depth) {
            ('(', 0) => (depth, group) = (1, Some((at, None))),
            ('(', _) => depth += 1,
            (')', 1) => (depth, group) = (0, group.map(|(open, _)| (open, Some(at)))),
            (')', 2..) => depth -= 1,
            (_, 0) if is_gap(c) => return Scan { gap: Some(at), group },
            _ => {}
        }
    }
    Scan { gap: None, group }
}

fn without_close(text: &str) -> &str {
    text.strip_suffix(')').unwrap_or(text)
}

/// Under `[Railway]`, a number after a command's `)` is overlooked, and so is a `)` too many.
pub(crate) fn without_stray_ending(text: &str) -> &str {
    let Some(close) = text.rfind(')') else { return text };
    let count = |mark: char| text.matches(mark).count();
    if text.ends_with("))") && count(')') == count('(') + 1 {
        &text[..close]
    } else if lenient_number(trim(&text[close + 1..])).is_some() {
        &text[..=close]
    } else {
        text
    }
}
