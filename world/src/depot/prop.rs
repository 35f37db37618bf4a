//! Models that stand beside the track.

use std::path::Path;
use std::sync::Arc;

use railod_models::{Diagnostic, Model};
use railod_tiers::SceneryTraits;

use super::Depot;
use crate::shape::DrawShape;

/// A scenery model, shared by every object that uses it.
#[derive(Debug)]
pub struct Prop {
    pub(crate) shape: Arc<DrawShape>,
    /// Level 1 of a two-level MDL model.
    pub(crate) coarse: Option<Arc<DrawShape>>,
    pub(crate) traits: SceneryTraits,
}

impl Depot {
    /// Loads a model as scenery.
    pub fn prop(&mut self, path: &Path) -> Result<Arc<Prop>, Diagnostic> {
        if let Some(prop) = self.props.get(path) {
            return Ok(Arc::clone(prop));
        }
        let prop = Arc::new(self.prop_of(&self.loader.model(path)?));
        self.props.insert(path.to_owned(), Arc::clone(&prop));
        Ok(prop)
    }

    /// The same for a model that is in memory, such as one of a host's own meshes.
    pub fn prop_of(&self, model: &Arc<Model>) -> Prop {
        self.prop_with(model, self.shapes.of(model))
    }

    /// The same, with no lamps that stay visible from afar.
    pub(crate) fn lampless_prop(&self, model: &Arc<Model>) -> Prop {
        self.prop_with(model, Arc::new(super::plain::lampless_shape(model)))
    }

    fn prop_with(&self, model: &Model, shape: Arc<DrawShape>) -> Prop {
        let traits = SceneryTraits {
            lit: shape.materials.iter().any(|material| material.is_lit()),
            signal: false,
            animated: !shape.joints.is_empty(),
        };
        Prop { shape, coarse: model.coarse.as_ref().map(|coarse| self.shapes.of(coarse)), traits }
    }
}
