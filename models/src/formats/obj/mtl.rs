//! Wavefront `.mtl` material libraries.

use hashbrown::HashMap;

use super::{numbers, statement};
use crate::formats::Paint;
use crate::reader::Reader;
use crate::text::{lines, uncommented};
use crate::{Diagnostic, Material, limits};

/// Adds the file's materials, by their lower-case names.
pub(super) fn read(
    reader: &Reader,
    materials: &mut HashMap<String, Paint>,
) -> Result<(), Diagnostic> {
    reader.check_decoding(lines(reader.text()).map(|line| uncommented(line, b'#')));
    let mut current = None;
    for (keyword, rest) in lines(reader.text()).map(statement) {
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("newmtl") {
            reader.within(keyword, materials.len(), limits::PIECES, "materials")?;
            current =
                Some(materials.entry(rest.to_lowercase()).insert(Paint::default()).into_mut());
        }
        let Some(paint) = current.as_deref_mut() else { continue };
        let color = &mut paint.material.color;
        if is("Kd") {
            let [r, g, b] = numbers(reader, keyword, rest).map(|value| (255.0 * value) as u8);
            *color = Material::from_srgb([r, g, b, 255]).color.with_w(color.w);
        } else if is("d") {
            let [alpha] = numbers(reader, keyword, rest);
            color.w = alpha.clamp(0.0, 1.0) as f32;
        } else if is("map_Kd") || (is("map_Ka") && paint.day.is_none()) {
            // Options may come before the name, and the name may hold spaces.
            let last = rest.split_whitespace().next_back().unwrap_or(rest);
            let found = |name| reader.loader.resolve(reader.source.folder(), name).is_some();
            let name =
                if rest.starts_with('-') || (!found(rest) && found(last)) { last } else { rest };
            paint.day = reader.texture(name, name);
        }
    }
    Ok(())
}
