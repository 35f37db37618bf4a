//! Objects beside the track: adding, moving and removing them.

use std::collections::BTreeMap;

use glam::DVec3;
use railod_tiers::{Ladder, SceneryLod, SceneryTraits};
use slotmap::SlotMap;

use super::assets::Assets;
use super::cells::{Cell, CellKey, Live, LiveSight, Sight, Spot, key_for, visit_near};
use super::rig::Rig;
use crate::depot::Prop;
use crate::error::WorldError;
use crate::ids::{ObjectId, ShapeId};
use crate::placement::Placement;

/// How one scenery object is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Role {
    /// A signal is never hidden for its size.
    pub signal: bool,
    /// Where a two-level MDL model turns coarse, in metres.
    pub switch: Option<f32>,
    /// Draws a two-level MDL model at its coarse level, always.
    pub coarse: bool,
}

/// An object outside any cell.
enum Object {
    /// With what each view remembers of it.
    Still(Spot, ShapeId, Vec<SceneryLod>),
    Live(Box<Live>),
}

#[derive(Clone, Copy)]
enum Index {
    Still(usize),
    Live(usize),
}

#[derive(Default)]
pub(crate) struct Scenery {
    cells: BTreeMap<CellKey, Cell>,
    places: SlotMap<ObjectId, (CellKey, Index)>,
    /// How many slots views have taken.
    views: usize,
    /// Counts the animated objects ever added, to give each its own random numbers.
    seeds: u64,
}

impl Scenery {
    pub(crate) fn add(
        &mut self,
        prop: &Prop,
        placement: Placement,
        role: Role,
        assets: &mut Assets,
    ) -> ObjectId {
        let shape = prop.coarse.as_ref().filter(|_| role.coarse).unwrap_or(&prop.shape);
        let is_exempt = SceneryTraits { signal: role.signal, ..prop.traits }.is_exempt();
        let spot = Spot::new(placement, shape.sphere.0, is_exempt);
        let switch = prop.coarse.as_ref().zip(role.switch);
        let object = if switch.is_some() || shape.is_animated() {
            self.seeds += 1;
            let shapes = [shape].into_iter().chain(switch.map(|(coarse, _)| coarse));
            Object::Live(Box::new(Live {
                spot,
                rigs: shapes.map(|shape| Rig::new(shape, assets, false, self.seeds)).collect(),
                ladder: switch.map(|(_, distance)| Box::new(Ladder::two_level(distance))),
                watches_trains: shape.reads.has_settable(),
                sights: std::iter::repeat_n(LiveSight::default(), self.views).collect(),
            }))
        } else {
            Object::Still(spot, assets.use_shape(shape), Vec::new())
        };
        let id = self.places.insert(((0, 0, 0), Index::Still(0)));
        self.put(id, object, assets);
        id
    }

    pub(crate) fn move_to(
        &mut self,
        id: ObjectId,
        placement: Placement,
        assets: &Assets,
    ) -> Result<(), WorldError> {
        let mut object = self.take(id)?;
        let (spot, shape) = match &mut object {
            Object::Still(spot, shape, _) => (spot, &assets.library.shapes[*shape]),
            Object::Live(live) => (&mut live.spot, &live.rigs[0].shape),
        };
        *spot = Spot::new(placement, shape.sphere.0, spot.is_exempt);
        self.put(id, object, assets);
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: ObjectId, assets: &mut Assets) -> Result<(), WorldError> {
        match self.take(id)? {
            Object::Still(_, shape, _) => assets.release_shape(shape),
            Object::Live(live) => live.rigs.iter().for_each(|rig| rig.release(assets)),
        }
        self.places.remove(id);
        Ok(())
    }

    /// Makes room for a view that has taken this slot. What an earlier view left there is stale.
    pub(crate) fn open_slot(&mut self, slot: usize) {
        self.views = self.views.max(slot + 1);
        for cell in self.cells.values_mut() {
            let unseen = || Sight {
                sizes: vec![SceneryLod::default(); cell.still.len()],
                ..Sight::default()
            };
            cell.sights.resize_with(self.views, unseen);
            cell.live
                .iter_mut()
                .for_each(|(live, _)| live.sights.resize(self.views, LiveSight::default()));
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.values()
    }

    pub(crate) fn visit_near(&mut self, point: DVec3, range: f32, visit: impl FnMut(&mut Cell)) {
        visit_near(&mut self.cells, point, range, visit);
    }

    fn put(&mut self, id: ObjectId, object: Object, assets: &Assets) {
        let (spot, radius) = match &object {
            Object::Still(spot, shape, _) => (*spot, assets.library.shapes[*shape].sphere.1),
            Object::Live(live) => (live.spot, live.rigs[0].figure().radius),
        };
        let key = key_for(&spot, radius);
        let cell = self.cells.entry(key).or_insert_with(|| Cell::new(self.views));
        let index = match object {
            Object::Still(spot, shape, sizes) => {
                cell.enclose(&spot, radius);
                cell.still.push((spot, shape));
                cell.still_ids.push(id);
                for (slot, sight) in cell.sights.iter_mut().enumerate() {
                    sight.sizes.push(sizes.get(slot).copied().unwrap_or_default());
                    sight.is_blank = false;
                }
                Index::Still(cell.still.len() - 1)
            }
            Object::Live(live) => {
                cell.live.push((*live, id));
                Index::Live(cell.live.len() - 1)
            }
        };
        self.places[id] = (key, index);
    }

    /// Takes an object out of its cell, and leaves its id.
    fn take(&mut self, id: ObjectId) -> Result<Object, WorldError> {
        let &(key, index) = self.places.get(id).ok_or(WorldError::StaleObject)?;
        let cell = self.cells.get_mut(&key).ok_or(WorldError::StaleObject)?;
        let (object, moved) = match index {
            Index::Still(at) => {
                let (spot, shape) = cell.still.swap_remove(at);
                cell.still_ids.swap_remove(at);
                let sizes = cell.sights.iter_mut().map(|sight| sight.sizes.swap_remove(at));
                (Object::Still(spot, shape, sizes.collect()), cell.still_ids.get(at).copied())
            }
            Index::Live(at) => {
                let (live, _) = cell.live.swap_remove(at);
                (Object::Live(Box::new(live)), cell.live.get(at).map(|(_, id)| *id))
            }
        };
        moved.into_iter().for_each(|moved| self.places[moved].1 = index);
        if cell.still.is_empty() && cell.live.is_empty() {
            self.cells.remove(&key);
        }
        Ok(object)
    }
}
