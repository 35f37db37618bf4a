//! Reads `[[light]]` tables.

use glam::{DVec2, Vec3};
use railod_lights::{
    Caution, LightError, LightKind, LightSpec, MAX_FLUX, Power, Source, Temperature, Tone,
};

use super::flares::{self, Flares};
use super::route::track_position;
use super::table::{Read, Table, number};
use crate::diagnostic::over_limit;
use crate::scene::light::label;
use crate::{Diagnostic, Formula, LightTable, Loader, Severity, did_you_mean, limits};

#[rustfmt::skip]
const LIGHT_KEYS: &[&str] = &[
    "name", "type", "car", "at", "position", "yaw", "pitch", "radius", "inner_radius", "source",
    "watts", "lumens", "kelvin", "color", "inner_angle", "outer_angle", "length", "rotation",
    "size", "disc_radius", "texture", "flare", "when",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Scene,
    /// A scene with a route.
    Route,
    Car,
}

/// `faulty` decides whether a bad table ends the reading or is left out.
pub(super) fn read(
    loader: &Loader,
    top: &Table,
    space: Space,
    faulty: impl Fn(Diagnostic) -> Read<()>,
) -> Read<Vec<LightTable>> {
    let tables = top.tables("light", "light")?;
    if tables.len() > limits::LIGHTS {
        return Err(top.error("light", over_limit(limits::LIGHTS, "lights")));
    }
    let flares = flares::read(top, &faulty)?;
    let mut lights = Vec::new();
    for (index, table) in tables.enumerate() {
        match table.and_then(|table| light(loader, table, index + 1, space, &flares)) {
            Ok(light) => lights.push(light),
            Err(error) => faulty(error)?,
        }
    }
    Ok(lights)
}

fn light(
    loader: &Loader,
    mut table: Table,
    number: usize,
    space: Space,
    flares: &Flares,
) -> Read<LightTable> {
    let name = table.string("name")?;
    table.label = label(number, name.as_deref());
    let place = table.allow(LIGHT_KEYS)?;
    let car = match (space, table.value("car")) {
        (Space::Car, _) => Some(table.required("car", Table::index)?),
        (_, None) => None,
        (_, Some(_)) => {
            return Err(table.error("car", "`car` belongs in a train's lights.toml"));
        }
    };
    let spec = spec(&table)?;
    let (texture, is_projected) = (table.path("texture")?, spec.kind == LightKind::Projected);
    if is_projected && texture.is_none() {
        return Err(table.error("type", "a projected light needs a `texture`"));
    }
    let flare = |name: String| {
        let found = flares.get(&name.to_lowercase()).cloned();
        found.ok_or_else(|| unknown(&table, "flare", &name, flares.keys().map(String::as_str)))
    };
    let unused_texture = (texture.is_some() && !is_projected).then_some(Caution::Unused("texture"));
    let light = LightTable {
        number,
        name,
        car,
        at: track_position(&table, space == Space::Route)?,
        position: table.required("position", Table::metres)?.into(),
        light: spec
            .build(Vec3::ZERO)
            .map_err(|error| table.error(key_of(error, &spec), error.to_string()))?,
        texture: texture.filter(|_| is_projected),
        flare: table.string("flare")?.map(flare).transpose()?,
        when: table.string("when")?.map(|text| formula(&table, &text)).transpose()?,
        place,
    };
    for caution in spec.cautions().chain(unused_texture) {
        loader.report(warning(&light, &spec, caution));
    }
    Ok(light)
}

fn spec(table: &Table) -> Read<LightSpec> {
    table.either("watts", "lumens")?;
    table.either("kelvin", "color")?;
    let word = table.required("type", Table::string)?;
    let kind = LightKind::from_name(&word)
        .ok_or_else(|| unknown(table, "type", &word, LightKind::ALL.map(LightKind::name)))?;
    let source = |word: String| {
        Source::from_name(&word)
            .ok_or_else(|| unknown(table, "source", &word, Source::ALL.map(Source::name)))
    };
    let source = table.string("source")?.map(source).transpose()?;
    let watts = table.number("watts")?.map(|watts| Power::Watts(watts, source));
    let power = watts.or(table.number("lumens")?.map(Power::Lumens));
    let radians = |key| table.number(key).map(|degrees| degrees.map(f32::to_radians));
    Ok(LightSpec {
        kind,
        radius: table.required("radius", Table::number)?,
        power: power
            .ok_or_else(|| table.error("watts", "there is no flux; give `watts` or `lumens`"))?,
        tone: kelvin(table)?.map(Tone::Kelvin).or(table.color("color")?.map(Tone::Rgb)),
        inner_radius: table.number("inner_radius")?,
        inner_angle: radians("inner_angle")?,
        outer_angle: radians("outer_angle")?,
        yaw: radians("yaw")?,
        pitch: radians("pitch")?,
        rotation: radians("rotation")?,
        length: table.number("length")?,
        size: table.metres("size")?.map(|size| DVec2::from(size).as_vec2()),
        disc_radius: table.number("disc_radius")?,
    })
}

fn kelvin(table: &Table) -> Read<Option<f32>> {
    let Some(name) = table.value("kelvin").and_then(|value| value.get_ref().as_str()) else {
        let kelvin = table.typed("kelvin", "a finite number or a name", number)?;
        return Ok(kelvin.map(|kelvin| kelvin as f32));
    };
    let named = Temperature::from_name(name).map(Temperature::kelvin);
    named
        .map(Some)
        .ok_or_else(|| unknown(table, "kelvin", name, Temperature::ALL.map(Temperature::name)))
}

fn formula(table: &Table, text: &str) -> Read<Formula> {
    Formula::parse(text).map_err(|fault| {
        table.error("when", format!("in `when`, {}", fault.message)).with_help(fault.help)
    })
}

/// The key whose value is at fault.
fn key_of(error: LightError, spec: &LightSpec) -> &'static str {
    match (error, spec.kind, spec.power) {
        (LightError::Position, ..) => "position",
        (LightError::Orientation, ..) => "pitch",
        (LightError::Radius, ..) => "radius",
        (LightError::InnerRadius, ..) => "inner_radius",
        (LightError::Flux, _, Power::Watts(..)) => "watts",
        (LightError::Flux, _, Power::Lumens(_)) => "lumens",
        (LightError::Color, ..) => "color",
        (LightError::Kelvin, ..) => "kelvin",
        (LightError::Size, LightKind::Line, _) => "length",
        (LightError::Size, LightKind::Circle, _) => "disc_radius",
        (LightError::Size, ..) => "size",
        (LightError::InnerAngle, ..) => "inner_angle",
        (LightError::Angle | LightError::ProjectedAngle, ..) => "outer_angle",
    }
}

fn warning(light: &LightTable, spec: &LightSpec, caution: Caution) -> Diagnostic {
    let warn = |key: &str, message: String| light.diagnostic(Severity::Warning, key, message);
    let kind = spec.kind.name();
    match caution {
        Caution::Capped(flux) => warn(
            key_of(LightError::Flux, spec),
            format!("{flux} lumens is over the limit, and counts as {MAX_FLUX}"),
        ),
        Caution::Unused(key) => {
            warn(key, format!("`{key}` means nothing to a {kind} light, and is ignored"))
        }
        Caution::PointsAtSky => {
            warn("type", format!("this {kind} light has no `pitch`, so it points at the sky"))
                .with_help(
                    "write `pitch = 90` for level, 180 for down, or 0 if up is meant".to_owned(),
                )
        }
    }
}

fn unknown<'a>(
    table: &Table,
    key: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    let help = did_you_mean(word, known.iter().copied())
        .unwrap_or_else(|| format!("use one of {}", known.join(", ")));
    table.error(key, format!("unknown {key} `{word}`")).with_help(help)
}
