//! Loksim3D `.l3dobj`: points, faces and one texture, in XML.

use std::path::Path;

use glam::{DVec2, DVec3, Vec2};
use roxmltree::Node;

use super::{Corner, Draft, Paint};
use crate::reader::Reader;
use crate::text::{boolean, strict_number, trim};
use crate::texture::Key;
use crate::xml::{self, children, place};
use crate::{Animation, Channel, Diagnostic, Formula, Loader, limits};

pub(super) fn read(loader: &Loader, path: &Path, bytes: Vec<u8>) -> Result<Draft, Diagnostic> {
    let mut source = xml::decode(loader, path, &bytes);
    source.text = without_doubled_quotes(&source.text);
    let reader = Reader::new(loader, &source);
    let document = xml::parse(&reader)?;
    let object = document.root_element();
    if !xml::is(object, "OBJECT") {
        return Err(reader.error(place(object), "not a Loksim3D object: the root must be <OBJECT>"));
    }

    let mut draft = Draft::new(path);
    let settings = children(object, "Props").next();
    let paint = settings.map(|props| paint(&reader, props)).unwrap_or_default();
    let texture = paint.day.as_ref().and_then(|file| loader.texture(file.path()).ok());
    let per_pixel = texture.map_or(Vec2::ZERO, |image| image.whole_size().as_vec2().recip());
    draft.paint(paint)?;
    if settings.is_some_and(|props| is_set(props, "AutoRotate")) {
        draft.animation = Some(facing_the_camera());
    }

    let (mut points, mut corners) = (Vec::new(), Vec::new());
    for (node, props) in
        object.children().filter_map(|node| Some((node, children(node, "Props").next()?)))
    {
        if xml::is(node, "Point") && attribute(props, "Vekt").is_some() {
            let vector = |name| {
                attribute(props, name)
                    .map_or(DVec3::ZERO, |text| numbers(&reader, props, text, ';').into())
                    .as_vec3()
            };
            points.push(Corner {
                point: points.len() as u32,
                position: vector("Vekt"),
                normal: vector("Normal"),
                uv: Vec2::ZERO,
            });
        } else if xml::is(node, "Flaeche") {
            reader.within(
                place(props),
                place(props).len(),
                limits::LINE_BYTES,
                "bytes in a face",
            )?;
            match face(&reader, props, &points, per_pixel, &mut corners) {
                Some(()) => draft.face(&corners)?,
                None => reader.warn(
                    place(props),
                    "`Points` must name 3 or more earlier points; the face is left out",
                ),
            }
        }
    }
    Ok(draft)
}

/// Turns `=""a.bmp""` into `= "a.bmp" `, and leaves an empty `=""` alone.
fn without_doubled_quotes(text: &str) -> String {
    let mut pieces = text.split("\"\"");
    let mut mended = String::from(pieces.next().unwrap_or(""));
    for piece in pieces {
        let ends_attribute = piece.starts_with(|c: char| c.is_whitespace() || c == '/' || c == '>');
        mended += match (mended.trim_end().ends_with('='), ends_attribute) {
            (true, true) => "\"\"",
            (true, false) => " \"",
            (false, _) => "\" ",
        };
        mended += piece;
    }
    mended
}

fn attribute<'a>(props: Node<'a, '_>, name: &str) -> Option<&'a str> {
    props
        .attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|found| trim(found.value()))
}

fn is_set(props: Node, name: &str) -> bool {
    attribute(props, name).and_then(boolean) == Some(true)
}

fn paint(reader: &Reader, props: Node) -> Paint {
    let texture = |name| reader.texture(place(props), attribute(props, name)?);
    let mut paint = Paint { day: texture("Texture"), ..Paint::default() };
    paint.material.two_sided =
        is_set(props, "Drawrueckseiten") || attribute(props, "Drawrueckseiten") == Some("");
    paint.transparency.mask = texture("TransTexture").map(|file| file.path().to_owned());
    paint.transparency.key = match attribute(props, "TransparentTyp") {
        Some("1") => Some(Key::Exact([0; 3])),
        Some("2") => Some(Key::TopLeft),
        Some(_) => None,
        None => is_set(props, "Transparent").then_some(Key::Exact([0; 3])),
    };
    paint
}

/// Turns the object's front, which looks along -Z, toward the camera.
fn facing_the_camera() -> Animation {
    let turn = Formula::parse("billboardY - pi / 2")
        .ok()
        .map(|formula| Channel { formula, direction: DVec3::Y });
    Animation { rotate: [None, turn, None], ..Animation::default() }
}

fn face(
    reader: &Reader,
    props: Node,
    points: &[Corner],
    per_pixel: Vec2,
    corners: &mut Vec<Corner>,
) -> Option<()> {
    let list = |name| {
        attribute(props, name).unwrap_or("").split(';').map(trim).filter(|item| !item.is_empty())
    };
    let mut pixels = list("Texture");
    corners.clear();
    for index in list("Points") {
        let pixel =
            pixels.next().map_or(DVec2::ZERO, |text| numbers(reader, props, text, ',').into());
        corners.push(Corner {
            uv: pixel.as_vec2() * per_pixel,
            ..*points.get(index.parse::<usize>().ok()?)?
        });
    }
    (corners.len() >= 3).then_some(())
}

fn numbers<const N: usize>(reader: &Reader, props: Node, text: &str, separator: char) -> [f64; N] {
    let mut fields = text.split(separator).map(trim);
    [(); N].map(|()| {
        fields.next().and_then(strict_number).unwrap_or_else(|| {
            reader.warn(
                place(props),
                format_args!(
                    "`{text}` is not {N} numbers with `{separator}` between; the others count as 0"
                ),
            );
            0.0
        })
    })
}
