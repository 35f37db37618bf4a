//! STK's MDL: components that refer to each other, at one or two levels of detail.

mod color;
mod geometry;
mod hierarchy;
mod keyword;
mod parse;
mod statement;
mod style;

use std::path::Path;

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};

use self::geometry::Geometry;
use self::hierarchy::Hierarchy;
use self::parse::Content;
use self::style::Style;
use super::{Corner, Draft, Paint};
use crate::reader::Reader;
use crate::source::Source;
use crate::text::{lines, uncommented};
use crate::texture::AlphaUse;
use crate::{Diagnostic, Loader};

/// MDL's (x, y, z), right-handed with Z up, is our (-y, z, x).
const TO_OUR_AXES: DAffine3 = DAffine3 {
    matrix3: DMat3::from_cols(DVec3::Z, DVec3::NEG_X, DVec3::Y),
    translation: DVec3::ZERO,
};

/// One draft for each level, the fine one first.
pub(super) fn read(loader: &Loader, path: &Path, bytes: Vec<u8>) -> Result<Vec<Draft>, Diagnostic> {
    let source = Source::decode(path, bytes, loader.encoding());
    let reader = Reader::new(loader, &source);
    reader.check_decoding(lines(&source.text).map(|line| uncommented(line, b'#')));
    let components = parse::parse(&reader)?;
    let names = hierarchy::names(&reader, &components);
    let two_levels = components.iter().any(|component| component.level == Some(1));

    let mut drafts = Vec::new();
    for level in 0..=usize::from(two_levels) {
        let mut hierarchy = Hierarchy::new(&reader, &components, &names, level);
        match hierarchy.resolve(two_levels)? {
            Some(root) => {
                let mut draft = Draft::new(path);
                place(&hierarchy, root, TO_OUR_AXES, Style::default(), None, &mut draft)?;
                drafts.push(draft);
            }
            None if two_levels => reader.warn(
                components[0].name,
                "level 0 has no `Root` and no component; level 1 is drawn for it",
            ),
            None => {
                return Err(
                    Diagnostic::error(path, "there is no `Component`, and so no `Root`").at_line(1)
                );
            }
        }
    }
    Ok(drafts)
}

fn place(
    hierarchy: &Hierarchy,
    index: usize,
    parent: DAffine3,
    inherited: Style,
    parent_node: Option<usize>,
    draft: &mut Draft,
) -> Result<(), Diagnostic> {
    let component = &hierarchy.components[index];
    let parent = parent * component.settings.placement.matrix();
    let node = draft.node(component.name, parent_node, parent.translation.as_vec3());
    let inherited = component.settings.style.under(inherited);
    for (number, child) in component.children.iter().enumerate() {
        let transform = parent * child.settings.placement.matrix();
        let style = child.settings.style.under(inherited);
        if let Some(&target) = hierarchy.targets.get(&(index, number)) {
            place(hierarchy, target, transform, style, node, draft)?;
        } else if let Content::Geometry(geometry, texture) = &child.content {
            let mut paint = Paint { material: style.material(), node, ..texture.clone() };
            if style.alpha_test == Some(true) {
                paint.transparency.alpha = AlphaUse::Test(128);
            }
            draft.paint(paint)?;
            add(geometry, transform, child.settings.texture_placement.matrix(), style, draft)?;
        }
    }
    Ok(())
}

fn add(
    geometry: &Geometry,
    transform: DAffine3,
    uv_transform: DAffine3,
    style: Style,
    draft: &mut Draft,
) -> Result<(), Diagnostic> {
    // Such as a flame whose articulation starts at a scale of 0.
    if transform.matrix3 == DMat3::ZERO {
        return Ok(());
    }
    let corner = |point: &geometry::Point, index| {
        let uv = uv_transform.transform_point3(point.uv.extend(0.0).as_dvec3()).as_vec3();
        let position = transform.transform_point3(point.position.as_dvec3()).as_vec3();
        Corner { point: index, position, normal: Vec3::ZERO, uv: Vec2::new(uv.x, 1.0 - uv.y) }
    };
    let mut points: Vec<_> =
        geometry.points.iter().zip(0..).map(|(point, index)| corner(point, index)).collect();
    let reverse = style.counter_clockwise != Some(false);
    let clockwise = |[a, b, c]: [u32; 3]| {
        if reverse { [a, c, b] } else { [a, b, c] }.map(|index| index as usize)
    };

    if !geometry.sharp && style.smooth != Some(false) {
        let twin = |index: usize| geometry.points[index].twin as usize;
        let mut sums = vec![Vec3::ZERO; points.len()];
        for triangle in geometry.triangles.iter().copied().map(clockwise) {
            let [a, b, c] = triangle.map(|index| points[index].position);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            // Weighted by angle, so that the way a quad is split does not tilt the normal.
            for (index, angle) in
                triangle.into_iter().zip([(b - a, c - a), (c - b, a - b), (a - c, b - c)])
            {
                sums[twin(index)] += normal * angle.0.angle_between(angle.1);
            }
        }
        points.iter_mut().enumerate().for_each(|(index, point)| point.normal = sums[twin(index)]);
    }

    let (mut rest, mut corners) = (&geometry.triangles[..], Vec::new());
    for &count in &geometry.faces {
        let (face, after) = rest.split_at(count as usize);
        corners.clear();
        corners.extend(face.iter().copied().flat_map(clockwise).map(|index| points[index]));
        draft.split_face(
            &corners,
            (0..face.len()).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)),
        )?;
        rest = after;
    }
    Ok(())
}
