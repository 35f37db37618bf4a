//! Models that stand beside the track.

use std::path::Path;
use std::sync::Arc;

use railod_models::Diagnostic;
use railod_tiers::SceneryTraits;

use super::Depot;
use crate::Shape;

/// A scenery model, shared by every object that uses it.
#[derive(Debug)]
pub struct Prop {
    pub(crate) shape: Arc<Shape>,
    /// Level 1 of a two-level MDL model.
    pub(crate) coarse: Option<Arc<Shape>>,
    pub(crate) traits: SceneryTraits,
    /// Whether its formulas read a train's variables.
    pub(crate) watches_trains: bool,
}

impl Depot {
    /// Loads a model as scenery.
    pub fn prop(&mut self, path: &Path) -> Result<Arc<Prop>, Diagnostic> {
        if let Some(prop) = self.props.get(path) {
            return Ok(Arc::clone(prop));
        }
        let model = self.loader.model(path)?;
        let shape = self.plain_shape(&model);
        let traits = SceneryTraits {
            lit: shape.materials.iter().any(|material| material.is_lit()),
            signal: false,
            animated: !shape.joints.is_empty(),
        };
        let coarse = model.coarse.as_ref().map(|coarse| self.plain_shape(coarse));
        let prop =
            Arc::new(Prop { shape, coarse, traits, watches_trains: !model.variables().is_empty() });
        self.props.insert(path.to_owned(), Arc::clone(&prop));
        Ok(prop)
    }
}
