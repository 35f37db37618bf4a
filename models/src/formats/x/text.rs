//! The text encoding of `.x`.

use super::block::{Block, Kind, Tree};
use crate::Diagnostic;
use crate::reader::Reader;
use crate::text::{is_blank, lenient_number, lines, trim, uncommented};

pub(super) fn parse<'a>(reader: &Reader, mut rest: &'a str) -> Result<Block<'a>, Diagnostic> {
    let before_comment = |line| uncommented(line, b'#').split("//").next().unwrap_or("");
    reader.check_decoding(lines(reader.text()).map(before_comment));
    let mut tree = Tree::new(reader);
    // The type and name of the block that is about to open.
    let mut header: Option<(&str, &str)> = None;
    while let Some(&first) = rest.as_bytes().first() {
        let until = |from: usize, ends: &[char]| {
            rest[from..].find(ends).map_or(rest.len(), |end| from + end)
        };
        let length = match first {
            b'#' => until(0, &['\n', '\r']),
            b'/' if rest.starts_with("//") => until(0, &['\n', '\r']),
            b'<' => rest.ceil_char_boundary(until(0, &['>', '\n', '\r']) + 1),
            b'"' => {
                let end = until(1, &['"', '\n', '\r']);
                tree.current.string.get_or_insert(rest[1..end].into());
                rest.ceil_char_boundary(end + 1)
            }
            b'{' => {
                let (kind, name, at) = match header.take() {
                    Some((kind, name)) => (Kind::named(kind), name, kind),
                    None => (Kind::Reference, "", &rest[..1]),
                };
                if reader.is_undecoded(at) {
                    reader.lose(at);
                }
                tree.open(kind, name.into(), at)?;
                1
            }
            b'}' => {
                header = None;
                tree.close(&rest[..1]);
                1
            }
            b',' | b';' => {
                // A word such as `nan` stood where a number should.
                if let Some((word, _)) =
                    header.take().filter(|_| tree.current.kind != Kind::Skipped)
                {
                    tree.current.numbers.push(reader.invalid(word));
                }
                1
            }
            ..=b' ' => 1,
            _ => {
                let word = word(rest);
                let is_number = matches!(first, b'0'..=b'9' | b'-' | b'+' | b'.');
                match (&mut header, tree.current.kind) {
                    _ if trim(word).is_empty() => {}
                    (Some((_, name @ "")), _) => *name = word,
                    (Some(_), _) => {}
                    (None, Kind::Reference) if tree.current.name.is_empty() => {
                        tree.current.name = word.into()
                    }
                    (None, _) if !is_number => header = Some((trim(word), "")),
                    (None, Kind::Skipped) => {}
                    (None, _) => tree
                        .current
                        .numbers
                        .push(lenient_number(word).unwrap_or_else(|| reader.invalid(word))),
                }
                word.len()
            }
        };
        rest = &rest[length..];
    }
    Ok(tree.finish())
}

/// At least one byte. The `#` of a number such as `1.#IND00` starts no comment.
fn word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let ends = |&index: &usize| match bytes[index] {
        ..=b' ' | b',' | b';' | b'{' | b'}' | b'"' => true,
        b'#' => bytes[index - 1] != b'.',
        b'/' => bytes.get(index + 1) == Some(&b'/'),
        _ => false,
    };
    let word = &text[..(1..bytes.len()).find(ends).unwrap_or(bytes.len())];
    // A wide or no-break space divides words too, and is a word of its own.
    let blank = (!word.is_ascii()).then(|| word.find(is_blank)).flatten();
    blank.map_or(word, |blank| &word[..word.ceil_char_boundary(blank.max(1))])
}
