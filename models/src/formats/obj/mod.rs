//! Wavefront `.obj`, with OpenBVE's rules: every face is two-sided, and a comment that names the
//! exporter sets the axes.

mod mtl;

use std::path::Path;

use glam::{DVec2, DVec3, Vec2, Vec3};
use hashbrown::{HashMap, HashSet};

use super::{Corner, Draft, Paint};
use crate::reader::Reader;
use crate::source::Source;
use crate::text::{is_blank, lines, look_up, strict_number, trim, uncommented};
use crate::{Diagnostic, Loader, Role, did_you_mean, limits};

#[derive(Clone, Copy)]
enum Keyword {
    Position,
    Uv,
    Normal,
    Face,
    Use,
    Library,
    Ignored,
}

const KEYWORDS: [(&str, Keyword); 10] = [
    ("v", Keyword::Position),
    ("vt", Keyword::Uv),
    ("vn", Keyword::Normal),
    ("f", Keyword::Face),
    ("usemtl", Keyword::Use),
    ("mtllib", Keyword::Library),
    ("", Keyword::Ignored),
    ("o", Keyword::Ignored),
    ("g", Keyword::Ignored),
    ("s", Keyword::Ignored),
];

pub(super) fn read(loader: &Loader, path: &Path, bytes: Vec<u8>) -> Result<Draft, Diagnostic> {
    let source = Source::decode(path, bytes, loader.encoding());
    let reader = Reader::new(loader, &source);
    reader.check_decoding(lines(&source.text).map(|line| uncommented(line, b'#')));
    let mut obj = Obj { axes: DVec3::ONE, uv_signs: DVec2::ONE, unit: 1.0, ..Obj::default() };
    let (mut draft, mut corners) = (Draft::new(path), Vec::new());
    draft.paint(two_sided(Paint::default()))?;
    for line in lines(&source.text) {
        reader.within(line, line.len(), limits::LINE_BYTES, "bytes in a line")?;
        if let Some((_, comment)) = line.split_once('#') {
            obj.comment(&comment.to_ascii_lowercase());
        }
        let (keyword, rest) = statement(line);
        let vector = || DVec3::from(numbers(&reader, keyword, rest)) * obj.axes;
        match look_up(&KEYWORDS, keyword) {
            Some(Keyword::Position) => obj.positions.push((vector() * obj.unit).as_vec3()),
            Some(Keyword::Normal) => obj.normals.push(vector().as_vec3()),
            Some(Keyword::Uv) => obj
                .uvs
                .push((DVec2::from(numbers(&reader, keyword, rest)) * obj.uv_signs).as_vec2()),
            Some(Keyword::Face) => {
                obj.face(&reader, rest, &mut corners);
                draft.face(&corners)?;
            }
            Some(Keyword::Use) => draft.paint(two_sided(obj.material(&reader, rest)))?,
            Some(Keyword::Library) => obj.libraries(&reader, rest),
            Some(Keyword::Ignored) => {}
            None => reader
                .warn(keyword, format_args!("`{keyword}` is not supported; the line is skipped")),
        }
        let longest = obj.positions.len().max(obj.uvs.len()).max(obj.normals.len());
        reader.within(keyword, longest, limits::VERTICES, "vertices")?;
    }
    Ok(draft)
}

#[derive(Default)]
struct Obj {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    materials: HashMap<String, Paint>,
    libraries: HashSet<std::path::PathBuf>,
    /// Whether a library is missing, which explains any unknown material.
    incomplete: bool,
    axes: DVec3,
    uv_signs: DVec2,
    /// Metres.
    unit: f64,
}

impl Obj {
    fn comment(&mut self, comment: &str) {
        for (exporter, u) in [("blender", 1.0), ("blockbench", 1.0), ("sketchup", -1.0)] {
            if comment.contains(exporter) {
                (self.axes.x, self.uv_signs) = (-1.0, DVec2::new(u, -1.0));
            }
        }
        if let Some((_, unit)) = comment.split_once('=').filter(|(key, _)| key.contains("units")) {
            let units = [("millimeters", 0.001), ("centimeters", 0.01), ("meters", 1.0)];
            self.unit = look_up(&units, trim(unit)).unwrap_or(self.unit);
        }
    }

    /// Leaves `corners` empty if the face is faulty.
    fn face(&self, reader: &Reader, words: &str, corners: &mut Vec<Corner>) {
        corners.clear();
        for word in words.split_whitespace() {
            let mut indices = word.split('/');
            let mut next = |count: usize| {
                let index: isize = indices.next()?.parse().ok()?;
                let index = if index < 0 {
                    count.checked_add_signed(index)?
                } else {
                    (index as usize).checked_sub(1)?
                };
                (index < count).then_some(index)
            };
            let Some(point) = next(self.positions.len()) else {
                corners.clear();
                return reader
                    .warn(word, format_args!("there is no vertex `{word}`; the face is left out"));
            };
            corners.push(Corner {
                point: point as u32,
                position: self.positions[point],
                uv: next(self.uvs.len()).map_or(Vec2::ZERO, |index| self.uvs[index]),
                normal: next(self.normals.len()).map_or(Vec3::ZERO, |index| self.normals[index]),
            });
        }
        if corners.len() < 3 {
            reader.warn(words, "a face needs 3 vertices; it is left out");
        } else if self.axes.x < 0.0 {
            corners.reverse();
        }
    }

    fn material(&self, reader: &Reader, name: &str) -> Paint {
        let found = self.materials.get(&name.to_lowercase());
        if found.is_none() && !self.incomplete {
            let help = || did_you_mean(name, self.materials.keys().map(String::as_str));
            reader.advise(
                name,
                format_args!("there is no material `{name}`; its faces are white"),
                help,
            );
        }
        found.cloned().unwrap_or_default()
    }

    /// One name that holds spaces, or else several.
    fn libraries(&mut self, reader: &Reader, names: &str) {
        const WHITE: &str = "its materials are white";
        let found = |name| reader.loader.resolve(reader.source.folder(), name).is_some();
        let several = !found(names) && names.split_whitespace().any(found);
        for name in names.split(|c| several && is_blank(c)).filter(|name| !name.is_empty()) {
            let Some(file) = reader.file(name, name, Role::Materials, WHITE) else {
                self.incomplete = true;
                continue;
            };
            if self.libraries.insert(file.path().to_owned()) {
                let read =
                    |source| mtl::read(&Reader::new(reader.loader, &source), &mut self.materials);
                if let Err(cause) = reader.loader.settings(file.path()).and_then(read) {
                    reader.report(|| file.failed(cause, WHITE));
                }
            }
        }
    }
}

fn two_sided(mut paint: Paint) -> Paint {
    paint.material.two_sided = true;
    paint
}

/// A line's first word, and the rest without its comment.
fn statement(line: &str) -> (&str, &str) {
    let line = uncommented(line, b'#').trim_end_matches(',');
    let (keyword, rest) = line.split_at(line.find(is_blank).unwrap_or(line.len()));
    (keyword, trim(rest))
}

/// The first `N` words as numbers. One that is absent or invalid is 0, with a warning.
fn numbers<const N: usize>(reader: &Reader, keyword: &str, words: &str) -> [f64; N] {
    let mut words = words.split_whitespace();
    [(); N].map(|()| match words.next() {
        Some(word) => strict_number(word).unwrap_or_else(|| reader.invalid(word)),
        None => {
            reader.warn(
                keyword,
                format_args!("`{keyword}` takes {N} numbers; a missing one counts as 0"),
            );
            0.0
        }
    })
}
