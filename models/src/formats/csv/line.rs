//! Comments, and a line's command and arguments.

use memchr::{memchr, memchr2, memmem};

use super::command::Command;
use crate::text::{is_blank, lines, trim};

/// Overwrites `/* ... */` comments with spaces, keeping every offset and line.
/// Returns where one starts that never ends.
pub(super) fn blank_block_comments(text: &mut String) -> Option<usize> {
    memmem::find(text.as_bytes(), b"/*")?;
    let mut comments = Vec::new();
    let mut open = None;
    for mut rest in lines(text) {
        loop {
            let offset = rest.as_ptr().addr() - text.as_ptr().addr();
            let mark = if open.is_some() { rest.find("*/") } else { opening(rest) };
            let Some(mark) = mark else { break };
            match open.take() {
                Some(start) => comments.push(start..offset + mark + 2),
                None => open = Some(offset + mark),
            }
            rest = &rest[mark + 2..];
        }
    }
    comments.extend(open.map(|start| start..text.len()));
    for comment in comments {
        let blank = |byte| if matches!(byte, b'\r' | b'\n') { char::from(byte) } else { ' ' };
        let blanked: String = text[comment.clone()].bytes().map(blank).collect();
        text.replace_range(comment, &blanked);
    }
    open
}

/// The first `/*` that no line comment hides.
fn opening(line: &str) -> Option<usize> {
    let first =
        line.as_bytes().windows(2).position(|pair| matches!(pair, [b';', _] | b"//" | b"/*"))?;
    line.as_bytes()[first..].starts_with(b"/*").then_some(first)
}

/// The line without its `;` or `//` comment. A `//` inside an image's path is no comment.
#[inline]
pub(super) fn code(line: &str) -> &str {
    let Some(mark) = memchr2(b';', b'/', line.as_bytes()) else { return trim(line) };
    let line = &line[..memchr(b';', &line.as_bytes()[mark..]).map_or(line.len(), |end| mark + end)];
    let Some((before, after)) = line.split_once("//") else { return trim(line) };
    let images = [".bmp", ".gif", ".jpg", ".jpeg", ".png", ".tga", ".dds", ".tif"];
    let after = after.to_ascii_lowercase();
    let in_path =
        before.ends_with(|c| !is_blank(c)) && images.iter().any(|end| after.contains(end));
    trim(if in_path { line } else { before })
}

/// Splits a CSV row. Returns the command's name, and any second command further along the row.
#[inline]
pub(super) fn split_csv<'a>(
    row: &'a str,
    arguments: &mut Vec<&'a str>,
) -> (&'a str, Option<&'a str>) {
    let mut fields = Fields(Some(row));
    let name = fields.next().unwrap_or(row);
    while let (Some(rest), Some(field)) = (fields.0, fields.next()) {
        let is_word = field.as_bytes().first().is_some_and(|&first| first >= b'A');
        let is_text = || {
            arguments.is_empty()
                && matches!(Command::named(name), Some(Command::Texture | Command::Undrawn))
        };
        if is_word && Command::named(field).is_some() && !is_text() {
            return (name, Some(rest));
        }
        arguments.push(field);
    }
    (name, None)
}

/// Splits a B3D line. A comma straight after the name leaves the first argument empty.
pub(super) fn split_b3d<'a>(line: &'a str, arguments: &mut Vec<&'a str>) -> &'a str {
    let end = match line.strip_prefix('[') {
        Some(_) => line.find(']').map(|close| close + 1),
        None => line.find(|c| c == ',' || is_blank(c)),
    };
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    arguments.extend(Fields(Some(rest)));
    name
}

/// Trimmed fields between commas.
struct Fields<'a>(Option<&'a str>);

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.0.take()?;
        let end = memchr(b',', rest.as_bytes());
        self.0 = end.map(|comma| &rest[comma + 1..]);
        let field = trim(&rest[..end.unwrap_or(rest.len())]);
        // Spreadsheets may quote their cells.
        Some(field.strip_prefix('"').and_then(|field| field.strip_suffix('"')).unwrap_or(field))
    }
}
