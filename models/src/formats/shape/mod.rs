//! MSTS shapes: every distance level, in its rest pose.

mod block;
mod level;
mod tables;

use std::borrow::Cow;
use std::path::Path;

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use self::block::{Body, Kind};
use self::level::Written;
use self::tables::Lists;
use super::{Draft, LEVELS};
use crate::bytes::Bytes;
use crate::diagnostic::over_limit;
use crate::reader::Reader;
use crate::source::Source;
use crate::{Diagnostic, Loader, limits};

/// Of `SIMISA...`, and again of the `JINX...` that follows it.
const HEADER: usize = 16;

/// The payload of a shape or an ACE texture. The error is the cause, in words.
pub(crate) fn unwrap_container(file: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let (header, payload) = file.split_at_checked(HEADER).ok_or("the file is cut short")?;
    if !header.starts_with(b"SIMISA@F") {
        return Ok(payload.into());
    }
    let too_large = || over_limit(limits::FILE_BYTES, "inflated bytes");
    if Bytes(header).u32_at(8).is_some_and(|size| size as usize > limits::FILE_BYTES) {
        return Err(too_large());
    }
    decompress_to_vec_zlib_with_limit(payload, limits::FILE_BYTES).map(Cow::from).map_err(|error| {
        match error.status {
            TINFLStatus::HasMoreOutput => too_large(),
            _ => "the compressed data is cut short or damaged".into(),
        }
    })
}

pub(super) fn read(loader: &Loader, path: &Path, file: Vec<u8>) -> Result<Vec<Draft>, Diagnostic> {
    let payload = match file.starts_with(b"SIMISA") {
        true => unwrap_container(&file).map_err(|why| Diagnostic::error(path, why))?,
        false => Cow::from(&file[..]),
    };
    if let Some(blocks) = payload.get(HEADER..).filter(|_| payload.starts_with(b"JINX0s1b")) {
        let source = Source::new(path.to_owned(), String::new());
        return build(&Reader::new(loader, &source), Body::Binary(Bytes(blocks)));
    }
    let source = Source::decode(path, &payload, loader.encoding());
    let start = source.text[..source.text.floor_char_boundary(4 * HEADER)]
        .to_ascii_uppercase()
        .find("JINX0S1T");
    let start = start.ok_or_else(|| {
        Diagnostic::error(path, "not an MSTS shape: it has no `SIMISA` and `JINX0s1` header")
    })?;
    let reader = Reader::new(loader, &source);
    reader.check_decoding(std::iter::once(reader.text()));
    build(&reader, Body::Text(source.text[start + 8..].trim_start_matches('_')))
}

fn build(reader: &Reader, mut file: Body) -> Result<Vec<Draft>, Diagnostic> {
    let missing = |at, kind: Kind| {
        reader.error(at, format_args!("the `{}` block is missing or cut short", kind.name()))
    };
    let shape = file.find(Kind::Shape).ok_or_else(|| missing("", Kind::Shape))?;
    let lists = Lists::new(reader, shape);
    let tables = lists.tables()?;
    let list =
        lists.get(Kind::LodControls).ok_or_else(|| missing(shape.at(), Kind::LodControls))?;
    let controls = list.items(Kind::LodControl).map(|control| {
        let levels = Some(Written::all(control)).filter(|levels| !levels.is_empty());
        levels.ok_or_else(|| missing(control.at(), Kind::Level))
    });
    let controls: Vec<_> = controls.collect::<Result<_, _>>()?;

    // A level starts wherever any control changes, and a control's last level runs for ever.
    let changes = controls.iter().flat_map(|levels| &levels[..levels.len() - 1]);
    let mut starts: Vec<f32> = changes.map(|it| it.until).filter(|it| it.is_finite()).collect();
    starts.sort_by(f32::total_cmp);
    starts.dedup();
    let level = |from: Option<f32>| {
        let mut draft = Draft::new(reader.path());
        draft.from = from;
        for levels in &controls {
            let ended = levels.partition_point(|it| from.is_some_and(|from| it.until <= from));
            levels[ended.min(levels.len() - 1)].add_to(&mut draft, reader, &tables)?;
        }
        Ok(draft)
    };
    let mut drafts = vec![level(None)?];
    for from in starts {
        let triangles: usize = drafts.iter().map(Draft::triangles).sum();
        let coarser = (reader.within("", drafts.len() + 1, LEVELS, "levels"))
            .and_then(|()| level(Some(from)))
            .and_then(|draft: Draft| {
                let all = triangles + draft.triangles();
                reader.within("", all, limits::TRIANGLES, "triangles").map(|()| draft)
            });
        match coarser {
            Ok(draft) => drafts.push(draft),
            Err(cause) => {
                reader
                    .warn("", format_args!("{}; levels from {from} m are left out", cause.message));
                break;
            }
        }
    }
    Ok(drafts)
}
