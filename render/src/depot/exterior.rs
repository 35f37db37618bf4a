//! A car's exterior with its parts sorted, and the models generated from it.

use std::path::Path;
use std::sync::Arc;

use railod_classify::{Override, Sorting};
use railod_models::{Mesh, Model, Pose};
use railod_tiers::Settings;

use super::plain_shape;
use crate::convert::car::{Placed, lamp_spots, study};
use crate::{Layer, Member, Shape};

pub(super) struct Exterior {
    pub(super) shape: Arc<Shape>,
    pub(super) poses: Arc<[Pose]>,
    pub(super) sorting: Option<Arc<Sorting>>,
    pub(super) dark_box: Option<Arc<Shape>>,
    pub(super) stand_in: Option<Arc<Shape>>,
}

impl Exterior {
    /// For a car that is always drawn whole.
    pub(super) fn unsorted(model: &Arc<Model>, poses: Arc<[Pose]>) -> Self {
        Self {
            shape: Arc::new(plain_shape(model)),
            poses,
            sorting: None,
            dark_box: None,
            stand_in: None,
        }
    }

    pub(super) fn sorted(
        folder: &Path,
        model: &Arc<Model>,
        poses: Arc<[Pose]>,
        bogies: &[Member],
        overrides: &[Option<Override>],
        settings: &Settings,
    ) -> Self {
        let placed = Placed { model, poses: &poses, transform: Default::default() };
        let bogies: Vec<Placed> = bogies.iter().map(Member::placed).collect();
        let small = [settings.small_part_tier1, settings.small_part_tier2];
        let (study, lamps) = rayon::join(
            || study(folder, &placed, &bogies, overrides, small),
            || lamp_spots(&placed),
        );
        let layers = study.sorting.parts.iter().map(|part| match part.hidden_from() {
            Some(1) => Layer::Fine,
            Some(2) => Layer::Medium,
            Some(_) => Layer::Body,
            None => Layer::Lamp,
        });
        let generated = |name: &str, mesh: Mesh| {
            Arc::new(Shape::new(Arc::new(Model::from_mesh(name, mesh)), vec![Layer::Body], &[]))
        };
        Self {
            shape: Arc::new(Shape::new(Arc::clone(model), layers.collect(), &lamps)),
            poses,
            sorting: Some(Arc::new(study.sorting)),
            dark_box: study.dark_box.map(|mesh| generated("dark box", mesh)),
            stand_in: Some(generated("stand-in", study.stand_in)),
        }
    }
}

/// Whether two cars of one model look alike from afar. One file may serve a whole train, and pick
/// each car's body by its number; differing only in small things, such as that number, is no matter.
pub(super) fn look_alike(model: &Model, a: &[Pose], b: &[Pose]) -> bool {
    const NOTICEABLE_AREA: f64 = 10.0;
    model.parts.iter().zip(a.iter().zip(b)).all(|(part, (a, b))| {
        a.state == b.state
            || part.states.iter().flatten().all(|state| state.mesh.area() < NOTICEABLE_AREA)
    })
}
