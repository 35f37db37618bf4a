//! What is worked out once from a car's triangles, whatever the preset.

use std::path::Path;
use std::sync::{Arc, Weak};

use railod_classify::{Doubt, Inspection, Lamp, Override, Part, Sorting, State};
use railod_mesh::{LampPoint, Mesh};
use railod_models::{Car, Diagnostic, Model, Pose};
use railod_tiers::Layer;

use super::kind::{CarModel, Mount};
use super::paths::part_path;
use super::placed::Placed;
use crate::boxes::Boxes;
use crate::shape::DrawShape;

#[derive(Debug)]
pub(super) struct Study {
    /// All that it was worked out from.
    parts: Vec<Part>,
    bogies: Vec<State>,
    /// With no part counted as small.
    pub(super) sorting: Sorting,
    pub(super) lamps: Vec<Lamp>,
    pub(super) lamp_points: Arc<[LampPoint]>,
    pub(super) dark_box: Option<Arc<DrawShape>>,
    /// `None` if the car has nothing to fit a box to.
    pub(super) stand_in: Option<Arc<DrawShape>>,
}

impl Study {
    /// `folder` is the train's, and `overrides` has an entry for each part. One of `earlier` serves
    /// if its car was just the same, and its sorting if only colours differed.
    pub(super) fn of(
        folder: &Path,
        exterior: &Placed,
        gear: &[CarModel],
        overrides: &[Option<Override>],
        earlier: &[Weak<Self>],
    ) -> Arc<Self> {
        let earlier: Vec<_> = earlier.iter().filter_map(Weak::upgrade).collect();
        let mut parts =
            exterior.parts_like(&Vec::from_iter(earlier.iter().map(|it| &it.parts[..])));
        for ((part, source), &listed) in parts.iter_mut().zip(&exterior.model.parts).zip(overrides)
        {
            let first = source.states.iter().flatten().next();
            (part.path, part.listed) =
                (first.map(|state| part_path(folder, &state.path)).unwrap_or_default(), listed);
        }
        let bogies = gear.iter().filter(|model| model.mount != Mount::Coupler).flat_map(|bogie| {
            let shown = bogie
                .placed()
                .shown()
                .filter(|&(part, ..)| bogie.shape.layers[part] != Layer::Lamp);
            shown.map(|(_, mesh, pose)| State::placed(Arc::clone(mesh), pose.transform))
        });
        let bogies: Vec<_> = bogies.collect();
        let mut alike = earlier.iter().filter(|it| {
            are_alike(&it.bogies, &bogies, State::sorts_like)
                && are_alike(&it.parts, &parts, Part::sorts_like)
        });
        let known = alike.clone().next().map(|it| &it.sorting);
        let same = alike.find(|it| it.bogies == bogies && it.parts == parts).cloned();
        same.unwrap_or_else(|| Arc::new(Self::new(parts, bogies, known)))
    }

    fn new(parts: Vec<Part>, bogies: Vec<State>, known: Option<&Sorting>) -> Self {
        let Boxes { sorting, lamps, lamp_points, stand_in, dark_box } =
            Boxes::of(&Inspection::with_gear(&parts, &bogies), known);
        Self {
            parts,
            bogies,
            dark_box: dark_box.and_then(|mesh| generated("dark box", mesh)),
            stand_in: generated("stand-in", stand_in),
            sorting,
            lamps,
            lamp_points: lamp_points.into(),
        }
    }

    /// Warnings of what looks wrong with a car. A lone model may be scenery, or a saloon alone, so
    /// only a stray vertex is held against it.
    pub(super) fn warnings(&self, car: &Car, poses: &[Pose], is_lone: bool) -> Vec<Diagnostic> {
        let declared =
            format!("the car is declared as {} x {} x {} m", car.width, car.height, car.length);
        let warning = |doubt: &Doubt| match *doubt {
            Doubt::StrayVertex { part, .. } => {
                let file = &car.exterior.parts[part].states.get(poses[part].state?)?.as_ref()?.path;
                let message =
                    if is_lone { doubt.to_string() } else { format!("{doubt}, where {declared}") };
                Some(
                    Diagnostic::warning(file, message)
                        .with_help("is a decimal point missing?".to_owned()),
                )
            }
            _ if is_lone => None,
            Doubt::InsideOut => Some(Diagnostic::warning(&car.exterior.path, doubt.to_string())),
            _ => Some(
                Diagnostic::warning(&car.exterior.path, doubt.to_string())
                    .with_help(declared.clone()),
            ),
        };
        self.sorting.doubts.iter().filter_map(warning).collect()
    }
}

fn are_alike<T>(a: &[T], b: &[T], is_like: fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_like(a, b))
}

fn generated(name: &str, mesh: Mesh) -> Option<Arc<DrawShape>> {
    let shape =
        |mesh| DrawShape::new(Arc::new(Model::from_mesh(name, mesh)), vec![Layer::Body], &[], &[]);
    (!mesh.triangles.is_empty()).then(|| Arc::new(shape(mesh)))
}
