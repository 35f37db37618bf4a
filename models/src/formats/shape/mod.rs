//! MSTS shapes: the nearest distance level, in its rest pose.

mod block;
mod tables;

use std::borrow::Cow;
use std::path::Path;

use glam::{Affine3A, Vec2, Vec3};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use self::block::{Body, Kind};
use self::tables::{Lists, Tables};
use super::{Corner, Draft};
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

pub(super) fn read(loader: &Loader, path: &Path, file: Vec<u8>) -> Result<Draft, Diagnostic> {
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

fn build(reader: &Reader, mut file: Body) -> Result<Draft, Diagnostic> {
    let missing = |at, kind: Kind| {
        reader.error(at, format_args!("the `{}` block is missing or cut short", kind.name()))
    };
    let shape = file.find(Kind::Shape).ok_or_else(|| missing("", Kind::Shape))?;
    let lists = Lists::new(reader, shape);
    let tables = lists.tables()?;
    let mut draft = Draft::new(reader.path());
    let controls =
        lists.get(Kind::LodControls).ok_or_else(|| missing(shape.at(), Kind::LodControls))?;
    for control in controls.items(Kind::LodControl) {
        let (parents, objects) =
            nearest_level(control).ok_or_else(|| missing(control.at(), Kind::Level))?;
        let level = Level {
            reader,
            tables: &tables,
            parents: parents.integers().take(tables.matrices.len()).collect(),
        };
        for mut object in objects.items(Kind::SubObject) {
            match object.find(Kind::Vertices).zip(object.find(Kind::Primitives)) {
                Some((vertices, primitives)) => {
                    level.sub_object(vertices, primitives, &mut draft)?
                }
                None => reader.warn(object.at(), "a `sub_object` is cut short, and is left out"),
            }
        }
    }
    Ok(draft)
}

/// The `hierarchy` and `sub_objects` of the level with the least distance.
fn nearest_level(mut control: Body) -> Option<(Body, Body)> {
    let levels = control.find(Kind::Levels)?.items(Kind::Level).filter_map(|mut level| {
        let mut header = level.find(Kind::LevelHeader)?;
        let [distance] = header.find(Kind::Selection)?.floats()?;
        Some((distance, header.find(Kind::Hierarchy)?, level.find(Kind::SubObjects)?))
    });
    levels.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, parents, objects)| (parents, objects))
}

struct Level<'a> {
    reader: &'a Reader<'a>,
    tables: &'a Tables,
    parents: Vec<i32>,
}

impl Level<'_> {
    fn sub_object(
        &self,
        vertices: Body,
        primitives: Body,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        let vertices: Vec<_> = vertices
            .items(Kind::Vertex)
            .take(limits::VERTICES + 1)
            .map(|body| self.vertex(body))
            .collect();
        self.reader.within("", vertices.len(), limits::VERTICES, "vertices")?;
        let mut transform = Affine3A::IDENTITY;
        for (kind, mut body) in primitives.skip(1).into_iter().flat_map(Body::blocks) {
            if kind == Kind::StateIndex {
                let state = body.index().and_then(|index| self.tables.states.get(index));
                if state.is_none() {
                    self.reader
                        .warn(body.at(), "there is no such `prim_state`; the faces are white");
                }
                let (paint, matrix) = state.cloned().unwrap_or_default();
                transform = self.transform(matrix)?;
                draft.paint(paint)?;
            } else if kind == Kind::TriangleList {
                let Some(list) = body.find(Kind::VertexIndices) else { continue };
                let mut corners = list.integers().map(|index| {
                    let (position, normal, uv) = (*vertices.get(usize::try_from(index).ok()?)?)?;
                    let (position, normal) =
                        (transform.transform_point3(position), transform.transform_vector3(normal));
                    Some(Corner { point: index as u32, position, normal, uv })
                });
                while let (Some(a), Some(b), Some(c)) =
                    (corners.next(), corners.next(), corners.next())
                {
                    match (a, b, c) {
                        (Some(a), Some(b), Some(c)) => draft.face(&[a, b, c])?,
                        _ => self.reader.warn(
                            list.at(),
                            "triangles that name a missing vertex or point are left out",
                        ),
                    }
                }
            }
        }
        Ok(())
    }

    fn vertex(&self, body: Body) -> Option<(Vec3, Vec3, Vec2)> {
        let mut body = body.skip(1)?;
        let position = *self.tables.points.get(body.index()?)?;
        let normal = self.tables.normals.get(body.index()?).copied();
        let uv = || {
            self.tables
                .uvs
                .get(body.skip(2)?.find(Kind::VertexUvs)?.integers().next()? as usize)
                .copied()
        };
        Some((position, normal.unwrap_or_default(), uv().unwrap_or_default()))
    }

    /// A matrix under all its parents, up to one that is out of range or met twice.
    fn transform(&self, mut next: Option<usize>) -> Result<Affine3A, Diagnostic> {
        let (mut transform, mut seen) = (Affine3A::IDENTITY, Vec::new());
        while let Some(index) =
            next.filter(|index| *index < self.tables.matrices.len() && !seen.contains(index))
        {
            transform = self.tables.matrices[index] * transform;
            seen.push(index);
            self.reader.within("", seen.len(), limits::DEPTH, "nested matrices")?;
            next = self.parents.get(index).and_then(|&parent| parent.try_into().ok());
        }
        Ok(transform)
    }
}
