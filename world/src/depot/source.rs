//! A train as its files give it, from which its kinds of car are made for any quality.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::{Affine3A, Vec3};
use railod_classify::Doubt;
use railod_lodcfg::LodCfg;
use railod_models::{Diagnostic, Format, Inputs, Loader, Model, Pose, Severity, Train, TrainState};
use railod_tiers::{Ladder, Piece};
use rayon::prelude::*;

use super::Depot;
use super::cfg::{Cfg, Levels};
use super::kind::{CarKind, CarModel, Exterior, Mount};
use super::placed::{Placed, settled_poses};
use super::plain::PlainShapes;
use super::sorted::{SortedCar, shapes_of};
use super::study::Study;
use crate::options::Detail;

/// A part with a state this large, in square metres, changes how its car looks from afar.
const NOTICEABLE_AREA: f64 = 10.0;

/// Choices for one train.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainOptions {
    /// Another `lod.cfg` to use. Its models lie beside it; its patterns start from the train folder.
    pub lod_cfg: Option<PathBuf>,
    /// A host's own levels and distances, in place of any `lod.cfg`. Its models lie in the train folder.
    pub levels: Option<LodCfg>,
    /// Where a lone two-level MDL model turns coarse, in metres. Without it, it never does by itself.
    pub switch: Option<f32>,
}

/// Cars that look the same from afar.
#[derive(Debug)]
struct Look {
    first_car: usize,
    poses: Arc<[Pose]>,
    study: OnceLock<Arc<Study>>,
}

#[derive(Debug)]
pub(super) struct TrainSource {
    loader: Arc<Loader>,
    shapes: Arc<PlainShapes>,
    earlier_studies: Arc<[Weak<Study>]>,
    pub(super) train: Train,
    options: TrainOptions,
    looks: Vec<Look>,
    /// For each car, its place in `looks`, and its bogies and coupler.
    cars: Vec<(usize, Vec<CarModel>)>,
    /// It is not read until level of detail is on.
    cfg: OnceLock<Cfg>,
    /// Each car's kind for the quality last asked for.
    kinds: Mutex<Option<(Detail, Vec<Arc<CarKind>>)>>,
}

impl TrainSource {
    pub(super) fn new(depot: &Depot, train: Train, options: &TrainOptions) -> Self {
        let Depot { loader, shapes, studies, .. } = depot;
        let (state, mut looks, mut cars) = (TrainState::default(), Vec::<Look>::new(), Vec::new());
        for (index, car) in train.cars.iter().enumerate() {
            let inputs = Inputs { car: Some(index), cars: train.cars.len(), ..Inputs::new(&state) };
            let poses = settled_poses(&car.exterior, Some(&inputs));
            let same = looks.iter().position(|look| {
                Arc::ptr_eq(&train.cars[look.first_car].exterior, &car.exterior)
                    && look_alike(&car.exterior, &look.poses, &poses)
            });
            cars.push((same.unwrap_or(looks.len()), gear(&train, index, shapes)));
            looks.extend(same.is_none().then(|| Look {
                first_car: index,
                poses: poses.into(),
                study: OnceLock::new(),
            }));
        }
        Self {
            loader: Arc::clone(loader),
            shapes: Arc::clone(shapes),
            earlier_studies: Arc::clone(studies),
            train,
            options: options.clone(),
            looks,
            cars,
            cfg: OnceLock::new(),
            kinds: Mutex::new(None),
        }
    }

    pub(super) fn studies(&self) -> impl Iterator<Item = &Arc<Study>> {
        self.looks.iter().filter_map(|look| look.study.get())
    }

    /// Reads the train's `lod.cfg`, and returns its path. Only one that the options name can fail.
    pub(super) fn read_cfg(&self) -> Result<Option<&Path>, Diagnostic> {
        if self.cfg.get().is_none() {
            let TrainOptions { lod_cfg, levels, .. } = &self.options;
            let own = || self.loader.lod_cfg(&self.train);
            let read = |path: PathBuf| Cfg::read(&self.loader, &path, &self.train);
            let cfg = match levels {
                Some(levels) => Cfg::given(&self.train, levels.clone()),
                None => match lod_cfg.clone().or_else(own).map(read).transpose() {
                    Err(cause) if lod_cfg.is_some() => return Err(cause),
                    found => found.unwrap_or_else(|cause| self.warn(cause)).unwrap_or_default(),
                },
            };
            self.cfg.get_or_init(|| cfg);
        }
        Ok(self.cfg.get().and_then(Cfg::file))
    }

    /// One car's kind. Cars share one wherever they can.
    pub(super) fn kind(&self, car: usize, detail: Detail) -> Arc<CarKind> {
        let lock = || self.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, kinds)) = lock().as_ref().filter(|(known, _)| *known == detail) {
            return Arc::clone(&kinds[car]);
        }
        // Not under the lock: a thread that waits for rayon takes up other work, which may come here.
        let kinds = self.make_kinds(detail);
        Arc::clone(&lock().insert((detail, kinds)).1[car])
    }

    fn make_kinds(&self, detail: Detail) -> Vec<Arc<CarKind>> {
        let (train, no_cfg) = (&self.train, Cfg::default());
        let read =
            detail.settings.map(|_| self.read_cfg().unwrap_or_else(|cause| self.warn(cause)));
        let cfg = read.and(self.cfg.get()).unwrap_or(&no_cfg);
        let has_levels = cfg.file().is_some() || self.options.levels.is_some();
        let coarse =
            train.cars.first().filter(|_| train.lone).and_then(|car| car.exterior.coarse.clone());
        // One whose file says where it starts joins the car's ladder instead.
        let switches = |coarse: &Arc<Model>| {
            self.options.switch.is_some() || (!has_levels && coarse.from.is_none())
        };
        let two_level = coarse.filter(switches).map(|coarse| Levels {
            ladder: Ladder::two_level(self.options.switch.unwrap_or(f32::MAX)),
            models: vec![Some(coarse)],
        });
        let small =
            detail.settings.filter(|_| two_level.is_none()).map(|settings| settings.small_parts());
        let exteriors = self.exteriors(small, cfg);

        let (mut by_section, mut shared) = (HashMap::new(), HashMap::new());
        let mut kind_of = |index: usize| {
            let (car, (look, gear)) = (&train.cars[index], &self.cars[index]);
            let is_shape = car.exterior.format == Format::Shape;
            let section = (!is_shape).then(|| cfg.value().name_for_car(index));
            if is_shape {
                cfg.note_unused(&self.loader, index);
            }
            let own = car.exterior.coarse.as_ref().map(Arc::as_ptr);
            let levels = by_section.entry((section, own)).or_insert_with(|| match &two_level {
                _ if is_shape => Levels { ladder: Ladder::always_full(), models: Vec::new() },
                Some(levels) => levels.clone(),
                None => cfg.levels(&self.loader, detail, index, &car.exterior),
            });
            let exterior = &exteriors[*look];
            let centre = if train.lone { middle_of(exterior) } else { Vec3::Y * car.height / 2.0 };
            let gear_key: Vec<_> =
                gear.iter().map(|it| (it.mount as u8, Arc::as_ptr(&it.shape))).collect();
            let make = || {
                let own = levels.models.iter().enumerate().filter_map(|(source, model)| {
                    Some(CarModel::on_body(Piece::Model(source), self.shapes.of(model.as_ref()?)))
                });
                let others = gear.iter().cloned().chain(own).collect();
                let place = (self.looks[*look].first_car, train.cars.len());
                Arc::new(CarKind::new(exterior, others, levels.ladder.clone(), centre, place))
            };
            Arc::clone(
                shared.entry((*look, gear_key, section, centre.y.to_bits())).or_insert_with(make),
            )
        };
        (0..train.cars.len()).map(&mut kind_of).collect()
    }

    /// One for each look. `small` is `None` if cars are always drawn whole.
    fn exteriors(&self, small: Option<[f32; 2]>, cfg: &Cfg) -> Vec<Exterior> {
        let model = |look: &Look| &self.train.cars[look.first_car].exterior;
        let sort = |look| {
            let small = small.filter(|_| model(look).format != Format::Shape)?;
            Some(SortedCar::new(model(look), &look.poses, self.study(look, cfg), small))
        };
        let sorted: Vec<_> = self.looks.par_iter().map(sort).collect();
        let shapes = shapes_of(&sorted);
        let exterior = |((look, sorted), shape): ((&Look, Option<SortedCar>), Option<_>)| {
            let whole = || Exterior {
                model: CarModel {
                    poses: Arc::clone(&look.poses),
                    ..CarModel::on_body(Piece::Unsorted, self.shapes.of(model(look)))
                },
                sorting: None,
                lamp_points: Arc::default(),
                boxes: Vec::new(),
            };
            sorted.zip(shape).map_or_else(whole, |(sorted, shape)| sorted.exterior(shape))
        };
        self.looks.par_iter().zip(sorted).zip(shapes).map(exterior).collect()
    }

    fn study<'a>(&self, look: &'a Look, cfg: &Cfg) -> &'a Study {
        look.study.get().unwrap_or_else(|| {
            let (car, poses) = (&self.train.cars[look.first_car], &look.poses);
            let placed = Placed { model: &car.exterior, poses, transform: Affine3A::IDENTITY };
            let (folder, gear) = (&self.train.folder, &self.cars[look.first_car].1);
            let overrides = cfg.overrides(folder, &car.exterior);
            let study = Study::of(folder, &placed, gear, &overrides, &self.earlier_studies);
            study
                .warnings(car, poses, self.train.lone)
                .into_iter()
                .for_each(|it| self.loader.report(it));
            look.study.get_or_init(|| study)
        })
    }

    fn warn<T>(&self, cause: Diagnostic) -> Option<T> {
        self.loader.report(cause.with_severity(Severity::Warning));
        None
    }
}

/// One file may serve a whole train, and pick each car's body by its number. Differing only in small
/// things, such as that number, is no matter.
fn look_alike(model: &Model, a: &[Pose], b: &[Pose]) -> bool {
    model.parts.iter().zip(a.iter().zip(b)).all(|(part, (a, b))| {
        a.state == b.state
            || part.states.iter().flatten().all(|state| state.mesh.area() < NOTICEABLE_AREA)
    })
}

/// A car's bogie objects, and the coupler object behind it.
fn gear(train: &Train, index: usize, shapes: &PlainShapes) -> Vec<CarModel> {
    let car = &train.cars[index];
    let at = |z: f32, turned: bool| {
        Affine3A::from_translation(Vec3::Z * z)
            * Affine3A::from_rotation_y(if turned { PI } else { 0.0 })
    };
    let axles = if car.reversed { [-car.axles[1], -car.axles[0]] } else { car.axles };
    let bogies = [Mount::FrontBogie, Mount::RearBogie].into_iter().zip(&car.bogies).zip(axles);
    let bogies = bogies.filter_map(|((mount, bogie), z)| {
        bogie.as_ref().map(|bogie| (Piece::Bogie, mount, &bogie.model, at(z, bogie.reversed)))
    });
    let coupler = car.coupler.model.as_ref().filter(|_| index + 1 < train.cars.len());
    let behind = at(-(car.length + car.coupler.gap) / 2.0, false);
    let all = bogies.chain(coupler.map(|model| (Piece::Coupler, Mount::Coupler, model, behind)));
    all.map(|(piece, mount, model, rest)| CarModel {
        mount,
        rest: at(0.0, car.reversed) * rest,
        ..CarModel::on_body(piece, shapes.of(model))
    })
    .collect()
}

/// The middle of a lone model's box, which a stray vertex does not move.
fn middle_of(exterior: &Exterior) -> Vec3 {
    let is_stray = |doubt: &Doubt| matches!(doubt, Doubt::StrayVertex { .. });
    let mended = exterior.sorting.as_ref().filter(|sorting| sorting.doubts.iter().any(is_stray));
    mended
        .map(|sorting| sorting.body)
        .or(exterior.model.shape.model.bounds())
        .unwrap_or_default()
        .centre()
}
