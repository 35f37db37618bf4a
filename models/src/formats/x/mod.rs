//! DirectX `.x`: text, binary, and each of them compressed.

mod binary;
mod block;
mod mesh;
mod text;

use std::path::Path;

use glam::{DAffine3, DMat4};
use hashbrown::HashMap;

use self::block::{Block, Kind};
use self::mesh::Polygons;
use super::{Draft, Paint};
use crate::reader::Reader;
use crate::source::Source;
use crate::text::trim;
use crate::texture::Key;
use crate::{Diagnostic, Loader, Material, Role, did_you_mean, limits};

const HEADER: usize = 16;

pub(super) fn read(loader: &Loader, path: &Path, bytes: Vec<u8>) -> Result<Draft, Diagnostic> {
    let mut draft = Draft::new(path);
    match redirection(loader, path, &bytes) {
        Some(target) => read_into(loader, &target, loader.bytes(&target)?, &mut draft)?,
        None => read_into(loader, path, bytes, &mut draft)?,
    }
    Ok(draft)
}

/// A file may hold nothing but the path of another.
fn redirection(loader: &Loader, path: &Path, bytes: &[u8]) -> Option<std::path::PathBuf> {
    if bytes.starts_with(b"xof ") || bytes.len() > 1024 {
        return None;
    }
    let source = Source::decode(path, bytes, loader.encoding());
    let target = trim(&source.text);
    Reader::new(loader, &source).needs(source.folder(), target, target, Role::Model);
    loader.resolve(source.folder(), target)
}

fn read_into(
    loader: &Loader,
    path: &Path,
    bytes: Vec<u8>,
    draft: &mut Draft,
) -> Result<(), Diagnostic> {
    let header: [u8; HEADER] = bytes
        .first_chunk()
        .copied()
        .filter(|header: &[u8; HEADER]| header.starts_with(b"xof "))
        .unwrap_or_default();
    let inflated = || binary::inflate(&bytes[HEADER..]).map_err(|why| Diagnostic::error(path, why));
    let float_size = if header.ends_with(b"0064") { 8 } else { 4 };
    let from_binary = |body: &[u8], draft: &mut Draft| {
        let source = Source::new(path.to_owned(), String::new());
        let reader = Reader::new(loader, &source);
        build(&reader, &binary::parse(&reader, body, float_size)?, draft)
    };
    let (source, has_header) = match &header[8..12] {
        b"bin " => return from_binary(&bytes[HEADER..], draft),
        b"bzip" => return from_binary(&inflated()?, draft),
        b"tzip" => (Source::decode(path, inflated()?, loader.encoding()), false),
        _ => (Source::decode(path, bytes, loader.encoding()), true),
    };
    let reader = Reader::new(loader, &source);
    let body = if has_header { after_header(&reader)? } else { reader.text() };
    build(&reader, &text::parse(&reader, body)?, draft)
}

/// The header is matched by words, because editors respace and recase it.
fn after_header<'a>(reader: &Reader<'a>) -> Result<&'a str, Diagnostic> {
    let strip = |text: &'a str, word: &str| {
        let (start, rest) = text.trim_start().split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    };
    let skip_digits =
        |text: &'a str| text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let text = trim(reader.text());
    let body =
        strip(text, "xof").map(skip_digits).and_then(|rest| strip(rest, "txt")).map(skip_digits);
    body.ok_or_else(|| {
        let at = &text[..text.floor_char_boundary(HEADER)];
        reader.error(at, "not a DirectX file: it must start like `xof 0303txt 0032`")
    })
}

fn build(reader: &Reader, root: &Block, draft: &mut Draft) -> Result<(), Diagnostic> {
    let mut builder =
        Builder { reader, draft, named: HashMap::new(), paints: HashMap::new(), numbers: 0 };
    builder.collect_names(root);
    if root.children.is_empty() {
        reader.warn("", "the file has no mesh");
    }
    builder.frame(root, DAffine3::IDENTITY)
}

struct Builder<'b> {
    reader: &'b Reader<'b>,
    draft: &'b mut Draft,
    /// What a `{ name }` can refer to, by whether it is a mesh or a material.
    named: HashMap<(bool, &'b str), &'b Block<'b>>,
    /// Each material that has been read, by its block's address.
    paints: HashMap<*const Block<'b>, Paint>,
    /// Values read so far, which references to meshes can multiply.
    numbers: usize,
}

impl<'b> Builder<'b> {
    fn collect_names(&mut self, parent: &'b Block) {
        for block in &parent.children {
            if matches!(block.kind, Kind::Mesh | Kind::Material) && !block.name.is_empty() {
                self.named.entry((block.kind == Kind::Mesh, &block.name)).or_insert(block);
            }
            self.collect_names(block);
        }
    }

    fn referent(&self, reference: &Block, kind: Kind) -> Option<&'b Block<'b>> {
        let (is_mesh, name) = (kind == Kind::Mesh, &*reference.name);
        let found = self.named.get(&(is_mesh, name)).copied();
        if found.is_none() {
            let help = || {
                did_you_mean(
                    name,
                    self.named.keys().filter(|key| key.0 == is_mesh).map(|key| key.1),
                )
            };
            let noun = if is_mesh { "mesh" } else { "material" };
            self.reader.advise(
                reference.at,
                format_args!("there is no {noun} called `{name}`"),
                help,
            );
        }
        found
    }

    fn frame(&mut self, frame: &'b Block, mut transform: DAffine3) -> Result<(), Diagnostic> {
        if let Some(matrix) = frame.child(Kind::Matrix) {
            match matrix.values().floats() {
                Some(rows) => transform *= DAffine3::from_mat4(DMat4::from_cols_array(&rows)),
                None => {
                    self.reader.warn(matrix.at, "a matrix needs 16 numbers; this one is ignored")
                }
            }
        }
        for block in &frame.children {
            match block.kind {
                Kind::Frame => self.frame(block, transform)?,
                Kind::Mesh => self.mesh(block, transform)?,
                Kind::Reference => self
                    .referent(block, Kind::Mesh)
                    .map_or(Ok(()), |mesh| self.mesh(mesh, transform))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn mesh(&mut self, mesh: &'b Block, transform: DAffine3) -> Result<(), Diagnostic> {
        // A block costs about as much to read as this many values.
        let size =
            |block: &Block| block.numbers.len() + block.floats.len() + 16 * block.children.len();
        self.numbers += size(mesh) + mesh.children.iter().map(size).sum::<usize>();
        self.reader.within(mesh.at, self.numbers, 8 * limits::VERTICES, "values in meshes")?;
        let mut values = mesh.values();
        let faces = values.vectors::<3>().and_then(|_| values.count()).unwrap_or(0);
        self.reader.within(mesh.at, faces, limits::TRIANGLES, "triangles")?;
        let Some(polygons) = Polygons::read(self.reader, mesh, transform) else { return Ok(()) };
        let (paints, by_face) = self.materials(mesh, polygons.faces.len());

        // One surface for each material, in the order of first use.
        let mut first_use = HashMap::new();
        let mut order: Vec<_> = (0..polygons.faces.len())
            .map(|face| {
                let material =
                    by_face.get(face).or(by_face.last()).map_or(0, |&index| index as usize);
                (*first_use.entry(material).or_insert(face), face, material)
            })
            .collect();
        order.sort_unstable();

        let mut corners = Vec::new();
        for (first, face, material) in order {
            if face == first {
                self.draft.paint(paints.get(material).cloned().unwrap_or_default())?;
            }
            match polygons.corners(face, &mut corners) {
                Some(()) => {
                    self.draft.colored_face(&corners, |at| polygons.color(corners[at].point))?
                }
                None => self.reader.warn(
                    mesh.at,
                    format_args!("face {face} names a vertex that is not there, and is left out"),
                ),
            }
        }
        Ok(())
    }

    /// The mesh's materials, and each face's index of them.
    fn materials(&mut self, mesh: &'b Block, faces: usize) -> (Vec<Paint>, &'b [f64]) {
        let Some(list) = mesh.child(Kind::MaterialList) else { return (Vec::new(), &[]) };
        let paints = list.children.iter().filter_map(|block| match block.kind {
            Kind::Material => Some(self.paint_once(block)),
            Kind::Reference => Some(
                self.referent(block, Kind::Material)
                    .map(|found| self.paint_once(found))
                    .unwrap_or_default(),
            ),
            _ => None,
        });
        let paints: Vec<_> = paints.collect();
        let mut values = list.values();
        let by_face = values.count().and_then(|_| values.list()).unwrap_or_default();
        if by_face.len() != faces && by_face.len() != 1 {
            self.reader.warn(
                list.at,
                format_args!("this lists materials for {} faces, not {faces}", by_face.len()),
            );
        } else if by_face.iter().any(|&index| index as usize >= paints.len()) {
            self.reader.warn(list.at, "a face names a material that is not there, and is white");
        }
        (paints, by_face)
    }

    fn paint_once(&mut self, block: &'b Block<'b>) -> Paint {
        self.paints.entry(block).or_insert_with(|| paint(self.reader, block)).clone()
    }
}

fn paint(reader: &Reader, block: &Block) -> Paint {
    let mut paint = Paint::default();
    match block.values().floats().map(|values| values.map(|value| (255.0 * value) as u8)) {
        Some([r, g, b, a, _power, _, _, _, glow_r, glow_g, glow_b]) => {
            paint.material = Material::from_srgb([r, g, b, a]);
            paint.material.emissive =
                Material::from_srgb([glow_r, glow_g, glow_b, 255]).color.truncate();
        }
        None => reader.warn(block.at, "a material needs 11 numbers; this one is white"),
    }
    if let Some(name) = block.child(Kind::TextureFilename).and_then(|file| file.string.as_deref()) {
        paint.day = reader.texture(name, trim(name));
        // As in OpenBVE once a route is loaded.
        paint.transparency.key = Some(Key::Exact([0; 3]));
    }
    paint
}
