//! A light with what is bound to it.

use std::sync::Arc;

use railod_lights::{FlareSprite, Light};
use railod_mesh::Texture;
use railod_models::{Diagnostic, Formula, LightTable, Loader, Severity};

/// A light with its texture, flare and switch.
#[derive(Clone, Debug)]
pub struct LightAsset {
    /// In its car's space, or relative to where it is put in the world.
    pub light: Light,
    /// What a projected light projects.
    pub texture: Option<Arc<Texture>>,
    /// Its lens flare.
    pub flare: Option<Arc<[FlareSprite]>>,
    /// It is on while this is not 0.
    pub when: Option<Formula>,
}

impl From<Light> for LightAsset {
    fn from(light: Light) -> Self {
        Self { light, texture: None, flare: None, when: None }
    }
}

impl LightAsset {
    /// At the origin, with its texture loaded.
    pub(crate) fn load(table: &LightTable, loader: &Loader) -> Result<Self, Diagnostic> {
        let texture = table.texture.as_ref().map(|path| loader.texture(path)).transpose();
        let fault =
            |cause: Diagnostic| table.diagnostic(Severity::Error, "texture", cause.to_string());
        Ok(Self {
            light: table.light,
            texture: texture.map_err(fault)?,
            flare: table.flare.clone(),
            when: table.when.clone(),
        })
    }
}
