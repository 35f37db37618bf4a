//! Lights that stand by themselves.

use std::sync::Arc;

use glam::DVec3;
use railod_lights::{Light, LightState};

use super::World;
use crate::error::WorldError;
use crate::ids::LightId;
use crate::light_asset::LightAsset;
use crate::state::Anchor;
use crate::view::strength;

impl World {
    /// Adds a light at `position`.
    pub fn add_light(
        &mut self,
        position: impl Into<DVec3>,
        light: impl Into<LightAsset>,
    ) -> LightId {
        self.install(Anchor::Fixed(position.into()), Arc::new(light.into()))
    }

    /// Moves a light. It keeps its place in the budget, and its fade.
    pub fn move_light(
        &mut self,
        light: LightId,
        position: impl Into<DVec3>,
    ) -> Result<(), WorldError> {
        self.lights.get_mut(light)?.anchor = Anchor::Fixed(position.into());
        Ok(())
    }

    /// Aims, dims or recolours a light. It keeps its texture, flare and switch.
    pub fn change_light(&mut self, light: LightId, to: Light) -> Result<(), WorldError> {
        Arc::make_mut(&mut self.lights.get_mut(light)?.asset).light = to;
        Ok(())
    }

    /// Removes a light.
    pub fn remove_light(&mut self, light: LightId) -> Result<(), WorldError> {
        let number = self.lights.swap_remove(light, &mut self.assets)?;
        self.drawings
            .values_mut()
            .for_each(|drawing| _ = drawing.lights.states.swap_remove(number));
        Ok(())
    }

    /// Every light as the main view last drew it, relative to `origin`: the light, whether it was on,
    /// and whether it was within the budget. They are in the order of adding, until one is removed.
    pub fn lights(&self, origin: impl Into<DVec3>) -> impl Iterator<Item = (Light, bool, bool)> {
        let origin = origin.into();
        let levels = Self::levels(self.forced_level, &self.yard, &self.views[self.main]);
        let states = &self.drawings[self.main].lights.states;
        self.lights.installed.iter().zip(states).map(move |(light, state)| {
            let is_on = strength(light, &self.yard, levels, origin, self.time) > 0.0;
            (light.relative_to(origin, &self.yard.cars), is_on, state.is_chosen())
        })
    }

    pub(super) fn install(&mut self, anchor: Anchor, light: Arc<LightAsset>) -> LightId {
        self.drawings
            .values_mut()
            .for_each(|drawing| drawing.lights.states.push(LightState::default()));
        self.lights.add(anchor, light, &mut self.assets)
    }
}
