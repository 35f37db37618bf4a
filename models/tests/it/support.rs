//! Small files built in place, and what loading them gives.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use railod_models::{Diagnostic, Loader, MemoryFiles, Mesh, Model};

/// A 3 x 2 quad that faces -Z.
pub(crate) const QUAD: &str = "CreateMeshBuilder\nAddVertex,0,0,0\nAddVertex,0,2,0\nAddVertex,3,2,0\nAddVertex,3,0,0\nAddFace,0,1,2,3\n";

pub(crate) fn loader<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Loader {
    Loader::new(files.iter().map(|(path, bytes)| (path, bytes.as_ref())).collect::<MemoryFiles>())
}

pub(crate) struct Loaded {
    pub(crate) model: Arc<Model>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Loads the first file.
pub(crate) fn load<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Loaded {
    let loader = loader(files);
    let model = loader.model(Path::new(files[0].0)).unwrap();
    Loaded { model, diagnostics: loader.take_diagnostics() }
}

/// The first file's mesh, which must load without a word.
#[track_caller]
pub(crate) fn clean<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Arc<Mesh> {
    let loaded = load(files);
    assert_eq!(loaded.diagnostics, []);
    loaded.mesh()
}

/// Why the first file is refused.
pub(crate) fn refusal<B: AsRef<[u8]>>(files: &[(&str, B)]) -> String {
    loader(files).model(Path::new(files[0].0)).map(drop).unwrap_err().to_string()
}

impl Loaded {
    pub(crate) fn mesh(&self) -> Arc<Mesh> {
        Arc::clone(&self.model.parts[0].states[0].as_ref().unwrap().mesh)
    }
}

/// Checks each diagnostic's line, and a part of what it says.
#[track_caller]
pub(crate) fn assert_says(diagnostics: &[Diagnostic], expected: &[(u32, &str)]) {
    let all: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    assert_eq!(all.len(), expected.len(), "{all:#?}");
    for ((diagnostic, text), (line, part)) in diagnostics.iter().zip(&all).zip(expected) {
        assert!(
            diagnostic.line.unwrap_or(0) == *line && text.contains(part),
            "{text}\nwanted {line}: {part}"
        );
    }
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_box(mesh: &Mesh, min: [f32; 3], max: [f32; 3]) {
    let bounds = mesh.bounds().unwrap();
    assert_near(bounds.min, min);
    assert_near(bounds.max, max);
}

/// Positive when a closed mesh's fronts face outward.
pub(crate) fn volume(mesh: &Mesh) -> f32 {
    mesh.corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Whether every stored normal lies on its triangle's front side.
pub(crate) fn normals_face_front(mesh: &Mesh) -> bool {
    mesh.triangles.iter().all(|triangle| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let front = (b.position - a.position).cross(c.position - a.position);
        [a, b, c].iter().all(|vertex| vertex.normal.dot(front) > 0.0)
    })
}

pub(crate) fn image(format: image::ImageFormat, width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let height = pixels.len() as u32 / width;
    let mut image = image::DynamicImage::from(
        image::RgbaImage::from_raw(width, height, pixels.concat()).unwrap(),
    );
    if format == image::ImageFormat::Jpeg {
        image = image.into_rgb8().into();
    }
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    image(image::ImageFormat::Png, width, pixels)
}

/// The same text as editors and systems save it.
pub(crate) fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', " \t\n\n\t").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

/// Those, and the changes that OpenBVE's line-based formats allow as well.
pub(crate) fn loose_savings(text: &str) -> Vec<Vec<u8>> {
    let mut all = savings(text);
    let padded = text.replace('\n', ",,,\n");
    all.extend(
        [text.replace('\n', "\r"), text.to_uppercase(), padded, format!("{text}\x1a")]
            .map(Vec::from),
    );
    all
}
