//! From `[[light]]` tables to lights.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_lights::{
    BUILT_IN_FLARES, Cone, FlareShape, FlareSprite, KELVIN_RANGE, Light, LightError, LightKind,
    MAX_FLUX, Shape, Source, Temperature, blackbody,
};
use railod_models::{
    Diagnostic, FlareTable, Formula, Kelvin, LightTable, Loader, Severity, SpriteShape, Texture,
    did_you_mean,
};

/// A light with what is bound to it.
#[derive(Clone, Debug)]
pub struct Fitting {
    /// In its car's space, or relative to where it is put in the world.
    pub light: Light,
    /// What a projected light projects.
    pub texture: Option<Arc<Texture>>,
    /// Its lens flare.
    pub flare: Option<Arc<[FlareSprite]>>,
    /// It is on while this is not 0.
    pub when: Option<Formula>,
}

impl From<Light> for Fitting {
    fn from(light: Light) -> Self {
        Self { light, texture: None, flare: None, when: None }
    }
}

/// The flares that one file's lights may name, in lower case.
pub(crate) struct Flares(HashMap<String, Arc<[FlareSprite]>>);

impl Flares {
    pub(crate) fn new(tables: &[FlareTable]) -> Self {
        let sprite = |&railod_models::FlareSprite { shape, position, size, color, intensity }| {
            let shape = match shape {
                SpriteShape::Glow => FlareShape::Glow,
                SpriteShape::Ring => FlareShape::Ring,
                SpriteShape::Streak => FlareShape::Streak,
                SpriteShape::Disc => FlareShape::Disc,
            };
            FlareSprite { shape, position, size, color, intensity }
        };
        let built_in =
            BUILT_IN_FLARES.into_iter().map(|(name, sprites)| (name.to_owned(), sprites.into()));
        let own = tables
            .iter()
            .map(|table| (table.name.to_lowercase(), table.sprites.iter().map(sprite).collect()));
        Self(built_in.chain(own).collect())
    }
}

/// Builds a light at the origin, or says what is wrong with it.
pub(crate) fn fitting(
    table: &LightTable,
    flares: &Flares,
    loader: &Loader,
) -> Result<Fitting, Diagnostic> {
    let light = light(table)?;
    if light.is_capped() {
        let key = if table.watts.is_some() { "watts" } else { "lumens" };
        let message = format!("{} lumens is over the limit, and counts as {MAX_FLUX}", light.flux);
        loader.report(table.diagnostic(Severity::Warning, key, message));
    }
    let kind = light.shape.kind();
    for key in unused_keys(table, kind) {
        let message = format!("`{key}` means nothing to a {} light, and is ignored", kind.name());
        loader.report(table.diagnostic(Severity::Warning, key, message));
    }
    if table.pitch.is_none() && kind != LightKind::Point && light.cone.inner < Cone::ALL_ROUND.inner
    {
        let message = format!("this {} light has no `pitch`, so it points at the sky", kind.name());
        let help = "write `pitch = 90` for level, 180 for down, or 0 if up is meant".to_owned();
        loader.report(table.diagnostic(Severity::Warning, "type", message).with_help(help));
    }
    let texture = match (kind, &table.texture) {
        (LightKind::Projected, None) => {
            return Err(fault(table, "type", "a projected light needs a `texture`"));
        }
        (LightKind::Projected, Some(path)) => Some(
            loader.texture(path).map_err(|cause| fault(table, "texture", &cause.to_string()))?,
        ),
        _ => None,
    };
    let flare = table.flare.as_ref().map(|name| {
        let known = flares.0.keys().map(String::as_str);
        flares
            .0
            .get(&name.to_lowercase())
            .cloned()
            .ok_or_else(|| unknown(table, "flare", name, known))
    });
    Ok(Fitting { light, texture, flare: flare.transpose()?, when: table.when.clone() })
}

fn light(table: &LightTable) -> Result<Light, Diagnostic> {
    let kind = LightKind::from_name(&table.kind)
        .ok_or_else(|| unknown(table, "type", &table.kind, LightKind::ALL.map(LightKind::name)))?;
    let size = table.size.unwrap_or(Vec2::ONE);
    let (shape, size_key) = match kind {
        LightKind::Point => (Shape::Point, "type"),
        LightKind::Spot => (Shape::Spot, "type"),
        LightKind::Line => (Shape::Line { length: table.length.unwrap_or(1.0) }, "length"),
        LightKind::Area => (Shape::Area { size }, "size"),
        LightKind::Circle => {
            (Shape::Circle { radius: table.disc_radius.unwrap_or(0.5) }, "disc_radius")
        }
        LightKind::Projected => (Shape::Projected { size }, "size"),
    };
    let source = table.source.as_ref().map_or(Ok(Source::Led), |name| {
        Source::from_name(name)
            .ok_or_else(|| unknown(table, "source", name, Source::ALL.map(Source::name)))
    })?;
    let flux = table.lumens.unwrap_or_else(|| source.flux(table.watts.unwrap_or(0.0)));

    let radians = |degrees: Option<f32>| degrees.map(f32::to_radians);
    let plain = Light::new(shape, Vec3::ZERO, table.radius, flux);
    // An angle left out gives way to the one that is given.
    let outer = radians(table.outer_angle)
        .unwrap_or(plain.cone.outer.max(radians(table.inner_angle).unwrap_or(0.0)));
    let cone =
        Cone { inner: radians(table.inner_angle).unwrap_or(plain.cone.inner.min(outer)), outer };
    let [yaw, pitch, rotation] =
        [table.yaw, table.pitch, table.rotation].map(|angle| radians(angle).unwrap_or(0.0));
    let light = Light {
        inner_radius: table.inner_radius.unwrap_or(0.0),
        color: color(table)?,
        cone,
        ..plain
    }
    .aimed(yaw, pitch, rotation);

    light.validate().map(|()| light).map_err(|error| {
        let key = match error {
            LightError::Position => "position",
            LightError::Orientation => "pitch",
            LightError::Radius => "radius",
            LightError::InnerRadius => "inner_radius",
            LightError::Flux if table.watts.is_some() => "watts",
            LightError::Flux => "lumens",
            LightError::Color => "color",
            LightError::Size => size_key,
            LightError::InnerAngle => "inner_angle",
            LightError::Angle | LightError::ProjectedAngle => "outer_angle",
        };
        fault(table, key, &error.to_string())
    })
}

fn color(table: &LightTable) -> Result<Vec3, Diagnostic> {
    match &table.kelvin {
        None => Ok(table
            .color
            .map_or(Vec3::ONE, |color| color / color.max_element().max(f32::MIN_POSITIVE))),
        Some(Kelvin::Number(kelvin)) if KELVIN_RANGE.contains(kelvin) => Ok(blackbody(*kelvin)),
        Some(Kelvin::Number(_)) => {
            let (coolest, hottest) = KELVIN_RANGE.into_inner();
            Err(fault(
                table,
                "kelvin",
                &format!("the colour temperature must be from {coolest} to {hottest} K"),
            ))
        }
        Some(Kelvin::Name(name)) => Temperature::from_name(name)
            .map(|temperature| blackbody(temperature.kelvin()))
            .ok_or_else(|| unknown(table, "kelvin", name, Temperature::ALL.map(Temperature::name))),
    }
}

fn unused_keys(table: &LightTable, kind: LightKind) -> impl Iterator<Item = &'static str> {
    let keys = [
        ("length", table.length.is_some(), kind == LightKind::Line),
        ("size", table.size.is_some(), matches!(kind, LightKind::Area | LightKind::Projected)),
        ("disc_radius", table.disc_radius.is_some(), kind == LightKind::Circle),
        ("texture", table.texture.is_some(), kind == LightKind::Projected),
    ];
    keys.into_iter().filter(|&(_, given, used)| given && !used).map(|(key, ..)| key)
}

fn fault(table: &LightTable, key: &str, cause: &str) -> Diagnostic {
    table.diagnostic(Severity::Error, key, cause)
}

fn unknown<'a>(
    table: &LightTable,
    key: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    let help = did_you_mean(word, known.iter().copied())
        .unwrap_or_else(|| format!("use one of {}", known.join(", ")));
    fault(table, key, &format!("unknown {key} `{word}`")).with_help(help)
}
