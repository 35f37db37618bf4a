//! Lines to expressions.

use super::Dialect;
use crate::text::{lines, trim};

/// Each expression of a text, and whether it follows a comment on its line. Comments are left out.
pub(super) fn expressions(
    text: &str,
    dialect: Dialect,
    has_description: bool,
) -> impl Iterator<Item = (&str, bool)> {
    let is_description = move |line: &&str| {
        let line = trim(line);
        has_description && !(line.starts_with('[') && line.contains(']') || line.starts_with('$'))
    };
    lines(text).skip_while(is_description).flat_map(move |line| {
        let mut rest = Some(if dialect == Dialect::Rw { without_comment(line) } else { line });
        let mut follows_comment = false;
        std::iter::from_fn(move || {
            loop {
                let line = rest?;
                let end = match dialect {
                    Dialect::Csv => outside_parentheses(line, |byte| byte == b','),
                    Dialect::Rw => line.find('@'),
                };
                rest = end.map(|end| &line[end + 1..]);
                let expression = trim(trim(&line[..end.unwrap_or(line.len())]).trim_matches('\0'));
                if expression.starts_with(';') {
                    follows_comment = true;
                } else if !expression.is_empty() {
                    return Some((expression, follows_comment));
                }
            }
        })
    })
}

/// After a `=`, a `;` stands between arguments.
fn without_comment(line: &str) -> &str {
    match outside_parentheses(line, |byte| matches!(byte, b';' | b'=')) {
        Some(mark) if line.as_bytes()[mark] == b';' => &line[..mark],
        _ => line,
    }
}

fn outside_parentheses(text: &str, is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let mut depth = 0u32;
    text.bytes().position(|byte| {
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_wanted(byte)
    })
}
