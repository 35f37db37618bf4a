//! The variables that the panel sets on every train.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use railod_render::World;

/// How long doors take to open or shut, in seconds.
const DOOR_TIME: f64 = 2.0;
pub(super) const DOORS: [&str; 2] = ["leftDoors", "rightDoors"];

#[derive(Default)]
pub(super) struct Controls {
    /// Only what the user has touched, so that each train keeps the rest of its own state.
    overrides: BTreeMap<String, f64>,
    pub(super) doors_open: [Option<bool>; 2],
    /// What the trains' formulas read, less what has a control of its own or runs by itself.
    pub(super) variables: Vec<String>,
}

impl Controls {
    pub(super) fn learn(&mut self, world: &World) {
        let mut seen = HashSet::new();
        let mut names = BTreeSet::new();
        for (car, _) in world
            .trains()
            .flat_map(|train| world.cars(train).into_iter().flatten())
            .filter(|(car, _)| seen.insert(Arc::as_ptr(car)))
        {
            names.extend(car.kind.models.iter().flat_map(|model| model.shape.model.variables()));
            names.extend(
                car.lights
                    .iter()
                    .filter_map(|light| light.when.as_ref())
                    .flat_map(|when| when.variables()),
            );
        }
        let covered = ["leftDoors", "rightDoors", "doors", "speed", "odometer", "time"];
        names.retain(|name| !covered.iter().any(|start| name.starts_with(start)));
        self.variables = names.into_iter().collect();
    }

    /// The user's value, or else the first train's.
    pub(super) fn get(&self, world: &World, name: &str) -> f64 {
        let own = || world.state(world.trains().next()?).ok()?.get(name);
        self.overrides.get(name).copied().or_else(own).unwrap_or(0.0)
    }

    pub(super) fn set(&mut self, name: &str, value: f64) {
        self.overrides.insert(name.to_owned(), value);
    }

    pub(super) fn apply(&mut self, world: &mut World, dt: f32) {
        for (name, open) in DOORS.into_iter().zip(self.doors_open) {
            if let Some(open) = open {
                let step = f64::from(dt) / DOOR_TIME * if open { 1.0 } else { -1.0 };
                self.set(name, (self.get(world, name) + step).clamp(0.0, 1.0));
                self.set(&format!("{name}Target"), open.into());
            }
        }
        for train in world.trains().collect::<Vec<_>>() {
            self.overrides.retain(|name, value| world.set(train, name, *value).is_ok());
        }
    }
}
