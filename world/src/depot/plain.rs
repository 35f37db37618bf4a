//! The shapes of models whose parts are not sorted: scenery, bogies, and an author's own levels.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use railod_classify::{find_lamps, is_lamp_alone};
use railod_models::Model;
use railod_tiers::Layer;

use super::placed::{Placed, settled_poses};
use crate::shape::DrawShape;

/// By the address of the model, which its shape keeps alive.
#[derive(Debug, Default)]
pub(super) struct PlainShapes(Mutex<HashMap<usize, Weak<DrawShape>>>);

impl PlainShapes {
    pub(super) fn of(&self, model: &Arc<Model>) -> Arc<DrawShape> {
        let address = Arc::as_ptr(model).addr();
        let known = self.lock().get(&address).and_then(Weak::upgrade);
        known.unwrap_or_else(|| {
            let shape = Arc::new(plain_shape(model));
            self.lock().insert(address, Arc::downgrade(&shape));
            shape
        })
    }

    pub(super) fn forget_dropped(&self) {
        self.lock().retain(|_, shape| shape.strong_count() > 0);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<usize, Weak<DrawShape>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Finding lamps takes a survey of the model, which this spares.
pub(super) fn lampless_shape(model: &Arc<Model>) -> DrawShape {
    DrawShape::new(Arc::clone(model), vec![Layer::Body; model.parts.len()], &[], &[])
}

/// Its lamp parts have their own layer, so that they stay and follow the train's lights from afar.
fn plain_shape(model: &Arc<Model>) -> DrawShape {
    let meshes = model.parts.iter().flat_map(|part| part.states.iter().flatten());
    if meshes.into_iter().all(|state| state.mesh.lit_polygons() == 0) {
        return lampless_shape(model);
    }
    let poses = settled_poses(model, None);
    let parts = Placed { model, poses: &poses, transform: Default::default() }.parts();
    let layers =
        parts.iter().map(|part| if is_lamp_alone(part) { Layer::Lamp } else { Layer::Body });
    DrawShape::new(Arc::clone(model), layers.collect(), &find_lamps(&parts), &poses)
}
