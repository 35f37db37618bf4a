//! `[[light]]` tables.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use railod_lights::{FlareSprite, Light};

use super::place::Place;
use crate::{Diagnostic, Formula, Severity};

/// A `[[light]]` of a scene or of a train's `lights.toml`.
#[derive(Clone, Debug)]
pub struct LightTable {
    /// Which light of its file it is, from 1.
    pub number: usize,
    /// The author's name for it.
    pub name: Option<String>,
    /// Its car: always given in `lights.toml`, and never in a scene.
    pub car: Option<usize>,
    /// The track position from which it is placed and aimed. Never given in `lights.toml`.
    pub at: Option<f64>,
    /// In the scene, or in its car.
    pub position: DVec3,
    /// Valid, and at the origin.
    pub light: Light,
    /// Given for a projected light, and no other. The file exists.
    pub texture: Option<PathBuf>,
    /// Its lens flare: one of its file's `[[flare]]` tables, or a built-in one.
    pub flare: Option<Arc<[FlareSprite]>>,
    /// The light is on while this is not 0.
    pub when: Option<Formula>,
    /// Where the table is.
    pub place: Place,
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
