//! The kinds of car in a world, in lists that a fleet can index.

use std::collections::HashMap;
use std::sync::Arc;

use railod_tiers::Ladder;

use super::assets::Assets;
use crate::depot::CarKind;
use crate::ids::ShapeId;

#[derive(Default)]
pub(crate) struct Kinds {
    pub(crate) ladders: Vec<Ladder>,
    /// One for each of a kind's models.
    pub(crate) shapes: Vec<Vec<ShapeId>>,
    /// By its address, a kind's place in those and how many cars keep it alive.
    users: HashMap<usize, (u32, usize)>,
    free: Vec<u32>,
    /// How many of the kinds have a second level.
    with_levels: usize,
}

impl Kinds {
    /// Returns the kind's place. Its shapes are in the library for as long as it has a car.
    pub(crate) fn add_car(&mut self, kind: &Arc<CarKind>, assets: &mut Assets) -> u32 {
        let (place, cars) = self.users.entry(Arc::as_ptr(kind).addr()).or_insert_with(|| {
            self.with_levels += usize::from(kind.levels.len() > 1);
            let place = self.free.pop().unwrap_or(self.ladders.len() as u32);
            match self.ladders.get_mut(place as usize) {
                Some(ladder) => *ladder = kind.ladder.clone(),
                None => self.ladders.push(kind.ladder.clone()),
            }
            self.shapes.resize(self.ladders.len(), Vec::new());
            self.shapes[place as usize] =
                kind.models.iter().map(|model| assets.use_shape(&model.shape)).collect();
            (place, 0)
        });
        *cars += 1;
        *place
    }

    pub(crate) fn remove_car(&mut self, kind: &Arc<CarKind>, assets: &mut Assets) {
        let address = Arc::as_ptr(kind).addr();
        let Some((place, cars)) = self.users.get_mut(&address) else { return };
        *cars -= 1;
        if *cars == 0 {
            self.with_levels -= usize::from(kind.levels.len() > 1);
            self.shapes[*place as usize].drain(..).for_each(|shape| assets.release_shape(shape));
            self.free.push(*place);
            self.users.remove(&address);
        }
    }

    /// If no ladder has a second level, as with level of detail off, no state machine runs.
    pub(crate) fn has_levels(&self) -> bool {
        self.with_levels > 0
    }
}
