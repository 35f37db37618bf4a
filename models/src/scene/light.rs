//! `[[light]]` and `[[flare]]` tables.

use std::path::PathBuf;

use glam::{DVec3, Vec2, Vec3};

use crate::{Diagnostic, Formula, Place, Severity};

/// A train's `lights.toml`.
#[derive(Clone, Debug, Default)]
pub struct LightsFile {
    /// Each `[[light]]` that could be read, in car space.
    pub lights: Vec<LightTable>,
    /// Each `[[flare]]` that could be read.
    pub flares: Vec<FlareTable>,
}

/// A `[[light]]` as written. Its names, ranges and defaults are left to whoever builds the light.
#[derive(Clone, Debug)]
pub struct LightTable {
    /// Which light of its file it is, from 1.
    pub number: usize,
    /// The author's name for it.
    pub name: Option<String>,
    /// `type`.
    pub kind: String,
    /// Its car: always given in `lights.toml`, and never in a scene.
    pub car: Option<usize>,
    /// In the scene, or in its car.
    pub position: DVec3,
    /// Degrees.
    pub yaw: Option<f32>,
    /// Degrees.
    pub pitch: Option<f32>,
    /// Metres.
    pub radius: f32,
    /// Metres.
    pub inner_radius: Option<f32>,
    /// The kind of lamp, for `watts`.
    pub source: Option<String>,
    /// Exactly one of `watts` and `lumens` is given.
    pub watts: Option<f32>,
    /// Exactly one of `watts` and `lumens` is given.
    pub lumens: Option<f32>,
    /// Never given together with `color`.
    pub kelvin: Option<Kelvin>,
    /// Linear.
    pub color: Option<Vec3>,
    /// Half-angle in degrees.
    pub inner_angle: Option<f32>,
    /// Half-angle in degrees.
    pub outer_angle: Option<f32>,
    /// Of a line, in metres.
    pub length: Option<f32>,
    /// Of a line, in degrees.
    pub rotation: Option<f32>,
    /// Of an area or projected light: x and z in metres.
    pub size: Option<Vec2>,
    /// Of a circle, in metres.
    pub disc_radius: Option<f32>,
    /// Of a projected light. The file exists.
    pub texture: Option<PathBuf>,
    /// The name of a lens flare.
    pub flare: Option<String>,
    /// The light is on while this is not 0.
    pub when: Option<Formula>,
    /// Where the table is.
    pub place: Place,
}

/// A colour temperature.
#[derive(Clone, Debug, PartialEq)]
pub enum Kelvin {
    /// In kelvin.
    Number(f32),
    /// By name, such as "candle".
    Name(String),
}

/// A `[[flare]]`.
#[derive(Clone, Debug)]
pub struct FlareTable {
    /// What lights call it. Unique in its file.
    pub name: String,
    /// What it draws.
    pub sprites: Vec<FlareSprite>,
    /// Where the table is.
    pub place: Place,
}

/// One element of a lens flare.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlareSprite {
    /// Its look.
    pub shape: SpriteShape,
    /// Along the line from the light through the middle of the screen. 0 if not given.
    pub position: f32,
    /// A fraction of the screen's height, above 0.
    pub size: f32,
    /// Linear. White if not given.
    pub color: Vec3,
    /// 0 or more. 1 if not given.
    pub intensity: f32,
}

/// The look of a [`FlareSprite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteShape {
    /// A soft spot.
    Glow,
    /// A thin circle.
    Ring,
    /// A level line.
    Streak,
    /// A filled circle.
    Disc,
}

impl LightTable {
    /// A diagnostic at `key` that names this light: "light 3: `message`".
    pub fn diagnostic(
        &self,
        severity: Severity,
        key: &str,
        message: impl AsRef<str>,
    ) -> Diagnostic {
        let label = label(self.number, self.name.as_deref());
        self.place.diagnostic(severity, key, format!("{label}: {}", message.as_ref()))
    }
}

pub(super) fn label(number: usize, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("light {number} ({name})"),
        None => format!("light {number}"),
    }
}
