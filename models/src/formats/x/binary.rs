//! The binary encoding of `.x`, and the compression of both encodings.

use std::borrow::Cow;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::block::{Block, Kind, Tree};
use crate::bytes::Bytes;
use crate::diagnostic::over_limit;
use crate::reader::Reader;
use crate::{Diagnostic, limits};

enum Token<'a> {
    Name(&'a [u8]),
    String(&'a [u8]),
    Integers(&'a [u8]),
    Floats(&'a [u8]),
    Open,
    Close,
    Template,
    Other,
}

fn token<'a>(bytes: &mut Bytes<'a>, float_size: usize) -> Option<Token<'a>> {
    let counted = |bytes: &mut Bytes<'a>, size: usize| {
        let count = bytes.u32()? as usize;
        bytes.take(count.checked_mul(size)?)
    };
    Some(match bytes.u16()? {
        1 => Token::Name(counted(bytes, 1)?),
        2 => Token::String(counted(bytes, 1)?),
        3 => Token::Integers(bytes.take(4)?),
        5 => bytes.take(16).map(|_| Token::Other)?,
        6 => Token::Integers(counted(bytes, 4)?),
        7 => Token::Floats(counted(bytes, float_size)?),
        10 => Token::Open,
        11 => Token::Close,
        31 => Token::Template,
        // Some writers follow a string with a 32-bit terminator, whose upper half is 0.
        0 | 12..=20 | 40..=53 => Token::Other,
        _ => return None,
    })
}

pub(super) fn parse<'a>(
    reader: &Reader,
    body: &'a [u8],
    float_size: usize,
) -> Result<Block<'a>, Diagnostic> {
    let decode = |bytes| reader.loader.encoding().decode_without_bom_handling(bytes).0;
    let (mut tree, mut bytes) = (Tree::new(reader), Bytes(body));
    let mut header: Option<(Kind, Cow<str>)> = None;
    while !bytes.0.is_empty() {
        let offset = body.len() - bytes.0.len();
        let block = &mut tree.current;
        match token(&mut bytes, float_size) {
            Some(Token::Name(name)) => match &mut header {
                _ if block.kind == Kind::Reference => block.name = decode(name),
                Some((_, known)) => *known = decode(name),
                None => header = Some((Kind::named(&decode(name)), "".into())),
            },
            Some(Token::String(string)) => block.string = Some(decode(string)),
            Some(Token::Integers(list)) => {
                block
                    .numbers
                    .extend(list.as_chunks().0.iter().map(|&n| f64::from(u32::from_le_bytes(n))));
            }
            Some(Token::Floats(list)) if float_size == 8 => {
                block.floats.extend(list.as_chunks().0.iter().map(|&n| f64::from_le_bytes(n)));
            }
            Some(Token::Floats(list)) => {
                block
                    .floats
                    .extend(list.as_chunks().0.iter().map(|&n| f64::from(f32::from_le_bytes(n))));
            }
            Some(Token::Open) => {
                let (kind, name) = header.take().unwrap_or((Kind::Reference, "".into()));
                tree.open(kind, name, "")?;
            }
            Some(Token::Close) => {
                header = None;
                tree.close("");
            }
            Some(Token::Template) => header = Some((Kind::Skipped, "".into())),
            Some(Token::Other) => {}
            None => {
                let fault = format!(
                    "the token at byte {offset} of the body is unknown, or longer than the file"
                );
                reader.warn("", format_args!("{fault}; the rest is left out"));
                break;
            }
        }
    }
    Ok(tree.finish())
}

/// Joins MSZIP blocks: raw deflate streams, each of which may refer to the output before it.
pub(super) fn inflate(compressed: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = || "the compressed data is cut short or damaged".to_owned();
    let too_large = || over_limit(limits::FILE_BYTES, "inflated bytes");
    let mut bytes = Bytes(compressed);
    if bytes.u32().ok_or_else(damaged)? as usize > limits::FILE_BYTES {
        return Err(too_large());
    }
    let (mut body, mut state) = (Vec::new(), Box::<DecompressorOxide>::default());
    while !bytes.0.is_empty() {
        let (size, stored) = bytes.u16().zip(bytes.u16()).ok_or_else(damaged)?;
        let stream = bytes
            .take(stored.into())
            .and_then(|block| block.strip_prefix(b"CK"))
            .ok_or_else(damaged)?;
        let (start, size) = (body.len(), usize::from(size));
        if start + size > limits::FILE_BYTES {
            return Err(too_large());
        }
        body.resize(start + size, 0);
        state.init();
        let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut state, stream, &mut body, start, flags);
        if (status, written) != (TINFLStatus::Done, size) {
            return Err(damaged());
        }
    }
    Ok(body)
}
