//! Reads `[[light]]` and `[[flare]]` tables.

use glam::{DVec2, Vec3};
use hashbrown::HashSet;

use super::table::{Read, Table, number};
use crate::diagnostic::over_limit;
use crate::scene::light::label;
use crate::text::look_up;
use crate::{
    Diagnostic, FlareSprite, FlareTable, Formula, Kelvin, LightTable, LightsFile, SpriteShape,
    limits,
};

#[rustfmt::skip]
const LIGHT_KEYS: &[&str] = &[
    "name", "type", "car", "position", "yaw", "pitch", "radius", "inner_radius", "source", "watts",
    "lumens", "kelvin", "color", "inner_angle", "outer_angle", "length", "rotation", "size",
    "disc_radius", "texture", "flare", "when",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Scene,
    Car,
}

/// `faulty` decides whether a bad table ends the reading or is left out.
pub(super) fn read(
    top: &Table,
    space: Space,
    faulty: impl Fn(Diagnostic) -> Read<()>,
) -> Read<LightsFile> {
    let mut file = LightsFile::default();
    let lights = top.tables("light", "light")?;
    if lights.len() > limits::LIGHTS {
        return Err(top.error("light", over_limit(limits::LIGHTS, "lights")));
    }
    for (index, table) in lights.enumerate() {
        match table.and_then(|table| light(table, index + 1, space)) {
            Ok(light) => file.lights.push(light),
            Err(error) => faulty(error)?,
        }
    }
    let mut names = HashSet::new();
    for table in top.tables("flare", "flare")? {
        match table.and_then(|table| flare(&table, &mut names)) {
            Ok(flare) => file.flares.push(flare),
            Err(error) => faulty(error)?,
        }
    }
    Ok(file)
}

fn light(mut table: Table, number_in_file: usize, space: Space) -> Read<LightTable> {
    let name = table.string("name")?;
    table.label = label(number_in_file, name.as_deref());
    let place = table.allow(LIGHT_KEYS)?;
    table.either("watts", "lumens")?;
    table.either("kelvin", "color")?;
    let light = LightTable {
        number: number_in_file,
        name,
        kind: table.required("type", Table::string)?,
        car: match (space, table.value("car")) {
            (Space::Car, _) => Some(table.required("car", Table::index)?),
            (Space::Scene, None) => None,
            (Space::Scene, Some(_)) => {
                return Err(table.error("car", "`car` belongs in a train's lights.toml"));
            }
        },
        position: table.required("position", Table::metres)?.into(),
        yaw: table.number("yaw")?,
        pitch: table.number("pitch")?,
        radius: table.required("radius", Table::number)?,
        inner_radius: table.number("inner_radius")?,
        source: table.string("source")?,
        watts: table.number("watts")?,
        lumens: table.number("lumens")?,
        kelvin: table.typed("kelvin", "a finite number or a name", |value| {
            match value.as_str() {
                Some(name) => Some(Kelvin::Name(name.into())),
                None => number(value).map(|kelvin| Kelvin::Number(kelvin as f32)),
            }
        })?,
        color: table.color("color")?,
        inner_angle: table.number("inner_angle")?,
        outer_angle: table.number("outer_angle")?,
        length: table.number("length")?,
        rotation: table.number("rotation")?,
        size: table.metres("size")?.map(|size| DVec2::from(size).as_vec2()),
        disc_radius: table.number("disc_radius")?,
        texture: table.path("texture")?,
        flare: table.string("flare")?,
        when: table.string("when")?.map(|text| formula(&table, &text)).transpose()?,
        place,
    };
    match light.watts.or(light.lumens) {
        Some(_) => Ok(light),
        None => Err(table.error("watts", "there is no flux; give `watts` or `lumens`")),
    }
}

fn formula(table: &Table, text: &str) -> Read<Formula> {
    Formula::parse(text).map_err(|fault| {
        table.error("when", format!("in `when`, {}", fault.message)).with_help(fault.help)
    })
}

fn flare(table: &Table, names: &mut HashSet<String>) -> Read<FlareTable> {
    let place = table.allow(&["name", "sprites"])?;
    let name = table.required("name", Table::string)?;
    if !names.insert(name.to_lowercase()) {
        return Err(table.error("name", format!("an earlier flare is also called `{name}`")));
    }
    let sprites = table.tables("sprites", "sprite")?.map(|table| sprite(&table?));
    let sprites = sprites.collect::<Read<Vec<_>>>()?;
    if sprites.is_empty() {
        return Err(table.error("sprites", "`sprites` needs at least one sprite"));
    }
    Ok(FlareTable { name, sprites, place })
}

fn sprite(table: &Table) -> Read<FlareSprite> {
    use SpriteShape::*;
    table.allow(&["shape", "position", "size", "color", "intensity"])?;
    let shapes = [("glow", Glow), ("ring", Ring), ("streak", Streak), ("disc", Disc)];
    let shape = |table: &Table, key: &str| {
        table.typed(key, "\"glow\", \"ring\", \"streak\" or \"disc\"", |value| {
            look_up(&shapes, value.as_str()?)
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
