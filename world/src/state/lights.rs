//! The lights of a world, fixed or on cars.

use std::sync::Arc;

use glam::DVec3;
use railod_lights::Light;
use railod_tiers::LightPlace;
use slotmap::SlotMap;

use super::assets::Assets;
use super::car::Car;
use crate::error::WorldError;
use crate::ids::{LightId, TextureId};
use crate::light_asset::LightAsset;

#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Fixed(DVec3),
    Car { number: usize, place: LightPlace },
}

pub(crate) struct Installed {
    id: LightId,
    pub(crate) anchor: Anchor,
    pub(crate) asset: Arc<LightAsset>,
    pub(crate) beam: Option<TextureId>,
}

impl Installed {
    #[inline]
    pub(crate) fn relative_to(&self, origin: DVec3, cars: &[Car]) -> Light {
        let light = &self.asset.light;
        match self.anchor {
            Anchor::Fixed(position) => {
                Light { position: light.position + (position - origin).as_vec3(), ..*light }
            }
            Anchor::Car { number, .. } => {
                let body = cars[number].body();
                light.transformed(body.rotation, (body.origin - origin).as_vec3())
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Lights {
    /// Each view's light states share this numbering.
    pub(crate) installed: Vec<Installed>,
    /// How many of them project a texture.
    pub(crate) beams: usize,
    numbers: SlotMap<LightId, usize>,
}

impl Lights {
    pub(crate) fn add(
        &mut self,
        anchor: Anchor,
        asset: Arc<LightAsset>,
        assets: &mut Assets,
    ) -> LightId {
        let id = self.numbers.insert(self.installed.len());
        let beam = asset.texture.as_ref().map(|texture| assets.use_texture(texture));
        self.beams += usize::from(beam.is_some());
        self.installed.push(Installed { id, anchor, asset, beam });
        id
    }

    pub(crate) fn get_mut(&mut self, id: LightId) -> Result<&mut Installed, WorldError> {
        Ok(&mut self.installed[*self.numbers.get(id).ok_or(WorldError::StaleLight)?])
    }

    /// Returns its number, which the last light takes.
    pub(crate) fn swap_remove(
        &mut self,
        id: LightId,
        assets: &mut Assets,
    ) -> Result<usize, WorldError> {
        let number = self.numbers.remove(id).ok_or(WorldError::StaleLight)?;
        if let Some(beam) = self.installed.swap_remove(number).beam {
            self.beams -= 1;
            assets.release_texture(beam);
        }
        if let Some(moved) = self.installed.get(number) {
            self.numbers[moved.id] = number;
        }
        Ok(number)
    }

    /// Ties a car's lights to its number and its kind, after either has changed.
    pub(crate) fn anchor_to(&mut self, car: &Car, number: usize) {
        for &id in &car.lights {
            let light = &mut self.installed[self.numbers[id]];
            light.anchor = Anchor::Car { number, place: car.kind.place_of(&light.asset.light) };
        }
    }
}
