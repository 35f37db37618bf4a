//! XML files as trees, with places for diagnostics.

use std::path::Path;

use encoding_rs::Encoding;
use roxmltree::{Document, Node};

use crate::reader::Reader;
use crate::source::Source;
use crate::text::{is_blank, trim};
use crate::{Diagnostic, Loader, limits};

/// Decodes by the byte-order mark, else the encoding that the file declares, else the loader's.
pub(crate) fn decode(loader: &Loader, path: &Path, bytes: &[u8]) -> Source {
    let declared = || {
        let declaration =
            bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&b| b == b'>').next()?;
        let after = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
        Encoding::for_label(after.split(|b| b"\"'".contains(b)).nth(1)?)
            .map(Encoding::output_encoding)
    };
    let mut source = Source::decode(path, bytes, declared().unwrap_or(loader.encoding()));
    source.is_xml = true;
    source
}

pub(crate) fn parse<'a>(reader: &Reader<'a>) -> Result<Document<'a>, Diagnostic> {
    let whole = reader.text();
    reader.within("", whole.len(), limits::SETTINGS_BYTES, "bytes in a file of this kind")?;
    check_shape(reader)?;
    let after_comment = |piece: &'a str| piece.split_once("-->").map_or(piece, |(_, rest)| rest);
    let undecoded = reader.check_decoding(whole.split("<!--").map(after_comment));
    // Blank lines may not precede the declaration in XML, but do in files that people save.
    let text = whole.trim_start_matches(is_blank);
    Document::parse(text).map_err(|error| {
        undecoded.iter().for_each(|line| reader.lose(line));
        let line = text.split('\n').nth(error.pos().row as usize - 1).unwrap_or(text);
        let line = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                text.trim_end().lines().last().unwrap_or(text)
            }
            _ => line,
        };
        reader.error(line.trim(), format_args!("malformed XML: {error}"))
    })
}

/// Bounds nesting and attributes: the parser compares each attribute and namespace with the others.
fn check_shape(reader: &Reader) -> Result<(), Diagnostic> {
    const ATTRIBUTES: usize = 256;
    let (mut rest, mut depth) = (reader.text(), 0usize);
    while let Some(start) = rest.find('<') {
        let tag = &rest[start..];
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = opaque.iter().find(|(open, _)| tag.starts_with(open)) {
            rest = tag[open.len()..].split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        let (mut quote, mut attributes) = (None, 0);
        let end = tag.find(|c| {
            if quote == Some(c) {
                quote = None;
            } else if quote.is_none() && matches!(c, '"' | '\'') {
                (quote, attributes) = (Some(c), attributes + 1);
            }
            c == '>' && quote.is_none()
        });
        let (tag, after) = tag.split_at(end.unwrap_or(tag.len()));
        depth = if tag.starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!tag.ends_with('/'))
        };
        reader.within(tag, depth, limits::DEPTH, "nested elements")?;
        reader.within(tag, attributes, ATTRIBUTES, "attributes in an element")?;
        rest = after;
    }
    Ok(())
}

/// The first words inside an element.
pub(crate) fn text<'a>(node: Node<'a, '_>) -> &'a str {
    let texts = node.children().filter(Node::is_text).filter_map(|child| child.text());
    texts.map(trim).find(|text| !text.is_empty()).unwrap_or("")
}

/// The element's own text in the file.
pub(crate) fn place<'a>(node: Node<'_, 'a>) -> &'a str {
    &node.document().input_text()[node.range()]
}

/// The child elements of a name, in any case.
pub(crate) fn children<'d, 'a>(
    node: Node<'d, 'a>,
    name: &str,
) -> impl Iterator<Item = Node<'d, 'a>> {
    node.children().filter(move |child| is(*child, name))
}

pub(crate) fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}
