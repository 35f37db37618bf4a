//! Assets that stay in the library while nothing uses them.

use std::sync::Arc;

use super::World;
use crate::depot::{LoadedCar, Prop};
use crate::error::WorldError;
use crate::ids::{AssetId, ShapeId};

pub(super) struct Held {
    /// Their shapes depend on the options. A prop's do not.
    cars: Vec<Arc<LoadedCar>>,
    shapes: Vec<ShapeId>,
}

impl World {
    /// Puts some cars' shapes and textures in the library before any train needs them, and keeps them
    /// there after the last has gone. A renderer then uploads them once, and ahead of time.
    pub fn add_train_asset(&mut self, cars: &[Arc<LoadedCar>]) -> AssetId {
        let shapes = self.use_shapes_of(cars);
        self.held.insert(Held { cars: cars.to_vec(), shapes })
    }

    /// The same for a scenery model.
    pub fn add_prop_asset(&mut self, prop: &Prop) -> AssetId {
        let shapes = [&prop.shape].into_iter().chain(&prop.coarse);
        let shapes = shapes.map(|shape| self.assets.use_shape(shape)).collect();
        self.held.insert(Held { cars: Vec::new(), shapes })
    }

    /// Lets an asset go. Whatever still uses it is not affected.
    pub fn remove_asset(&mut self, asset: AssetId) -> Result<(), WorldError> {
        let held = self.held.remove(asset).ok_or(WorldError::StaleAsset)?;
        held.shapes.into_iter().for_each(|shape| self.assets.release_shape(shape));
        Ok(())
    }

    /// Holds the shapes that each train needs under the present options.
    pub(super) fn rehold(&mut self) {
        let mut all = std::mem::take(&mut self.held);
        for held in all.values_mut().filter(|held| !held.cars.is_empty()) {
            let old = std::mem::replace(&mut held.shapes, self.use_shapes_of(&held.cars));
            old.into_iter().for_each(|shape| self.assets.release_shape(shape));
        }
        self.held = all;
    }

    fn use_shapes_of(&mut self, cars: &[Arc<LoadedCar>]) -> Vec<ShapeId> {
        let mut shapes = Vec::new();
        for kind in cars.iter().map(|car| car.kind_for(&self.options)) {
            shapes.extend(kind.models.iter().map(|model| self.assets.use_shape(&model.shape)));
        }
        shapes
    }
}
