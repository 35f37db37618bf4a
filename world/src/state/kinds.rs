//! The ladders of the kinds of car in a world, in a list that a fleet can index.

use std::collections::HashMap;
use std::sync::Arc;

use railod_tiers::Ladder;

use crate::depot::CarKind;

#[derive(Default)]
pub(crate) struct Kinds {
    pub(crate) ladders: Vec<Ladder>,
    /// By its address, a kind's place in `ladders` and how many cars keep it alive.
    users: HashMap<usize, (u32, usize)>,
    free: Vec<u32>,
    /// How many of the kinds have a second level.
    with_levels: usize,
}

impl Kinds {
    /// Returns the place of the kind's ladder.
    pub(crate) fn add_car(&mut self, kind: &Arc<CarKind>) -> u32 {
        let (place, cars) = self.users.entry(Arc::as_ptr(kind).addr()).or_insert_with(|| {
            self.with_levels += usize::from(kind.levels.len() > 1);
            let place = self.free.pop().unwrap_or(self.ladders.len() as u32);
            match self.ladders.get_mut(place as usize) {
                Some(ladder) => *ladder = kind.ladder.clone(),
                None => self.ladders.push(kind.ladder.clone()),
            }
            (place, 0)
        });
        *cars += 1;
        *place
    }

    pub(crate) fn remove_car(&mut self, kind: &Arc<CarKind>) {
        let address = Arc::as_ptr(kind).addr();
        let Some((place, cars)) = self.users.get_mut(&address) else { return };
        *cars -= 1;
        if *cars == 0 {
            self.with_levels -= usize::from(kind.levels.len() > 1);
            self.free.push(*place);
            self.users.remove(&address);
        }
    }

    /// If no ladder has a second level, as with level of detail off, no state machine runs.
    pub(crate) fn has_levels(&self) -> bool {
        self.with_levels > 0
    }
}
