//! What `check` found, in the shape of its JSON.

use std::collections::HashMap;
use std::sync::Arc;

use railod_classify::{Bounds, Class, Small};
use railod_models::mesh::TimeOfDay;
use railod_models::{Diagnostic, Format, Part, openbve};
use railod_render::{
    CarKind, CarModel, Cost, Depot, LoadedCar, LoadedTrain, Mount, Options, part_path,
};
use railod_tiers::{Layer, LevelKind};
use serde::Serialize;

use super::bands::{Band, bands};
use super::weight::{Weight, texture_bytes};
use crate::console::Message;

#[derive(Serialize)]
pub(crate) struct Findings {
    pub(super) preset: &'static str,
    pub(super) diagnostics: Vec<Message>,
    pub(super) cars: Vec<CarFindings>,
    pub(super) openbve: Weight,
}

#[derive(Serialize)]
pub(super) struct CarFindings {
    pub(super) index: usize,
    pub(super) reversed: bool,
    /// The first car that has the same models and levels.
    pub(super) same_as: usize,
    pub(super) exterior: String,
    pub(super) body: Extent,
    pub(super) parts: Vec<PartFindings>,
    pub(super) levels: Vec<LevelFindings>,
    pub(super) camera_levels: Vec<Band>,
}

#[derive(Serialize)]
pub(super) struct Extent {
    pub(super) min: [f32; 3],
    pub(super) max: [f32; 3],
}

#[derive(Serialize)]
pub(super) struct PartFindings {
    pub(super) path: String,
    pub(super) class: &'static str,
    pub(super) reason: String,
    /// The reason without this part's own figures, for grouping.
    #[serde(skip)]
    pub(super) rule: String,
    pub(super) hidden_from: Option<u8>,
    faces: usize,
    pub(super) triangles: usize,
    pub(super) openbve_draws: usize,
    texture_bytes: u64,
    min: Option<[f32; 3]>,
    max: Option<[f32; 3]>,
}

#[derive(Serialize)]
pub(super) struct LevelFindings {
    pub(super) from: f32,
    #[serde(serialize_with = "kind_name")]
    pub(super) kind: LevelKind,
    pub(super) model: Option<String>,
    pub(super) parts: usize,
    pub(super) triangles: u64,
    pub(super) draws: usize,
    pub(super) openbve_draws: usize,
    pub(super) texture_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<f32>,
}

fn kind_name<S: serde::Serializer>(kind: &LevelKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.name())
}

impl Findings {
    pub(crate) fn new(stock: &LoadedTrain, depot: &Depot, diagnostics: &[Diagnostic]) -> Self {
        let options = depot.options();
        let mut cars = Vec::<CarFindings>::new();
        for car in &stock.cars {
            let mut found = CarFindings::new(stock, car, options);
            found.camera_levels = match cars.get(found.same_as) {
                Some(first) => first.camera_levels.clone(),
                None => bands(&car.kind),
            };
            cars.push(found);
        }
        let can_bake = !stock.lone && cars.iter().all(|car| car.camera_levels.is_empty());
        Self {
            preset: options.preset.name(),
            diagnostics: diagnostics.iter().map(Message::from).collect(),
            cars,
            openbve: Weight::new(stock, depot.loader(), can_bake),
        }
    }

    /// The first car of each kind, with a heading such as `Cars 1, 4 (reversed)`.
    pub(super) fn kinds(&self) -> impl Iterator<Item = (String, &CarFindings)> {
        self.cars.iter().filter(|car| car.same_as == car.index).map(|first| {
            let cars = self.cars.iter().filter(|car| car.same_as == first.index);
            let names: Vec<_> = cars
                .map(|car| {
                    format!("{}{}", car.index, if car.reversed { " (reversed)" } else { "" })
                })
                .collect();
            (format!("Car{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", ")), first)
        })
    }
}

impl CarFindings {
    fn new(stock: &LoadedTrain, car: &LoadedCar, options: &Options) -> Self {
        let kind = &car.kind;
        let parts = own_models(kind).flat_map(|(index, model)| {
            (0..model.shape.model.parts.len())
                .map(move |part| PartFindings::new(stock, kind, index, part))
        });
        let cfg_folder =
            stock.lod_cfg.as_deref().and_then(|path| path.parent()).unwrap_or(&stock.folder);
        let levels = kind.levels.iter().map(|level| {
            let Cost { parts, triangles, draws, texture_bytes } =
                kind.cost(level, options.settings().as_ref());
            let model = level.model.as_ref().map(|model| part_path(cfg_folder, &model.path));
            LevelFindings {
                from: level.rung.start,
                kind: level.rung.kind,
                model,
                parts,
                triangles,
                draws,
                openbve_draws: kind.openbve_draws(level, TimeOfDay::Day),
                texture_bytes,
                error: None,
            }
        });
        let body = kind.body();
        Self {
            index: car.index,
            reversed: car.spec.reversed,
            same_as: stock
                .cars
                .iter()
                .position(|other| Arc::ptr_eq(&other.kind, kind))
                .unwrap_or(car.index),
            exterior: match car.spec.exterior.format {
                Format::Generated => "(no exterior)".into(),
                _ => part_path(&stock.folder, &car.spec.exterior.path),
            },
            body: Extent { min: body.min.into(), max: body.max.into() },
            parts: parts.collect(),
            levels: levels.collect(),
            camera_levels: Vec::new(),
        }
    }

    /// Its parts in order, each with how many say the same of the same file.
    pub(super) fn folded_parts(&self) -> Vec<(&PartFindings, usize)> {
        let (mut rows, mut places) = (Vec::new(), HashMap::new());
        for part in &self.parts {
            let key = (&part.path, part.class, &part.reason, part.triangles, part.openbve_draws);
            let place = *places.entry(key).or_insert(rows.len());
            match rows.get_mut(place) {
                None => rows.push((part, 1)),
                Some((_, count)) => *count += 1,
            }
        }
        rows
    }
}

impl PartFindings {
    fn new(stock: &LoadedTrain, kind: &CarKind, model: usize, index: usize) -> Self {
        let part = &kind.models[model].shape.model.parts[index];
        let first = part.states.iter().flatten().next();
        let (class, hidden_from, reason) = reason(kind, model, index);
        let sorted =
            kind.sorting.as_ref().filter(|_| model == 0).map(|sorting| &sorting.parts[index]);
        let rule = match sorted.map(|sorted| &sorted.class) {
            Some(Class::Small(Small::Size { limit, .. })) => {
                format!("its longest edge is under {limit} m")
            }
            _ => reason.clone(),
        };
        let bounds = sorted
            .map_or_else(|| bounds_of(&kind.models[model], index, part), |sorted| sorted.bounds);
        let shown =
            kind.models[model].poses[index].state.and_then(|it| part.states.get(it)?.as_ref());
        Self {
            path: first.map(|state| part_path(&stock.folder, &state.path)).unwrap_or_default(),
            class,
            reason,
            rule,
            hidden_from,
            faces: first.map_or(0, |state| state.mesh.polygons()),
            triangles: shown.map_or(0, |state| state.mesh.triangles()),
            openbve_draws: shown.map_or(0, |state| openbve::draws(&state.mesh, TimeOfDay::Day)),
            texture_bytes: texture_bytes(part.states.iter().flatten().map(|state| &*state.mesh)),
            min: bounds.map(|bounds| bounds.min.into()),
            max: bounds.map(|bounds| bounds.max.into()),
        }
    }
}

/// The models that the train's own files give a car, each with its index: the exterior, bogies and coupler.
pub(super) fn own_models(kind: &CarKind) -> impl Iterator<Item = (usize, &CarModel)> {
    kind.models
        .iter()
        .enumerate()
        .filter(|(index, model)| *index == 0 || model.mount != Mount::Body)
}

/// The class of a part of one of a car's models, the tier that first hides it, and why.
pub(crate) fn reason(
    kind: &CarKind,
    model: usize,
    part: usize,
) -> (&'static str, Option<u8>, String) {
    let (class, tier, reason) = match (kind.models[model].mount, &kind.sorting) {
        (Mount::Body, Some(sorting)) if model == 0 => {
            let class = &sorting.parts[part].class;
            return (class.name(), class.hidden_from(), class.to_string());
        }
        (Mount::Body, None) if model == 0 => ("body", None, "this car's parts are not sorted"),
        (Mount::Body, _) => ("body", None, "it belongs to a distant level"),
        _ if kind.models[model].shape.layers[part] == Layer::Lamp => {
            ("lamp", None, "it is a lamp on a bogie or coupler object")
        }
        (Mount::Coupler, _) => ("coupler", Some(2), "it is part of the train's coupler object"),
        (Mount::FrontBogie | Mount::RearBogie, _) => {
            ("body", Some(3), "it is part of a bogie object")
        }
    };
    (class, tier.filter(|_| kind.sorting.is_some()), reason.into())
}

fn bounds_of(model: &CarModel, index: usize, part: &Part) -> Option<Bounds> {
    let transform = model.rest * model.poses[index].transform;
    let corners = part.states.iter().flatten().flat_map(|state| state.mesh.corners()).flatten();
    Bounds::of(corners.map(|corner| transform.transform_point3(corner)))
}
