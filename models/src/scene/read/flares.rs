//! Reads `[[flare]]` tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use railod_lights::{BUILT_IN_FLARES, FlareShape, FlareSprite};

use super::table::{Read, Table};
use crate::Diagnostic;

/// The flares that one file's lights may name, in lower case.
pub(super) type Flares = BTreeMap<String, Arc<[FlareSprite]>>;

/// `faulty` decides whether a bad table ends the reading or is left out.
pub(super) fn read(top: &Table, faulty: impl Fn(Diagnostic) -> Read<()>) -> Read<Flares> {
    let mut flares = Flares::new();
    for table in top.tables("flare", "flare")? {
        table.and_then(|table| add(&table, &mut flares)).or_else(&faulty)?;
    }
    for (name, sprites) in BUILT_IN_FLARES {
        flares.entry(name.to_owned()).or_insert_with(|| sprites.into());
    }
    Ok(flares)
}

fn add(table: &Table, flares: &mut Flares) -> Read<()> {
    table.allow(&["name", "sprites"])?;
    let name = table.required("name", Table::string)?;
    if flares.contains_key(&name.to_lowercase()) {
        return Err(table.error("name", format!("an earlier flare is also called `{name}`")));
    }
    let sprites = table.tables("sprites", "sprite")?.map(|table| sprite(&table?));
    let sprites = sprites.collect::<Read<Arc<[_]>>>()?;
    if sprites.is_empty() {
        return Err(table.error("sprites", "`sprites` needs at least one sprite"));
    }
    flares.insert(name.to_lowercase(), sprites);
    Ok(())
}

fn sprite(table: &Table) -> Read<FlareSprite> {
    table.allow(&["shape", "position", "size", "color", "intensity"])?;
    let shape = |table: &Table, key: &str| {
        table.typed(key, "\"glow\", \"ring\", \"streak\" or \"disc\"", |value| {
            FlareShape::from_name(value.as_str()?)
        })
    };
    Ok(FlareSprite {
        shape: table.required("shape", shape)?,
        position: table.number("position")?.unwrap_or(0.0),
        size: table.required("size", Table::positive)?,
        color: table.color("color")?.unwrap_or(Vec3::ONE),
        intensity: table
            .number_where("intensity", "0 or more", |number| number >= 0.0)?
            .unwrap_or(1.0),
    })
}
