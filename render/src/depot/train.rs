//! From a train folder to its cars.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use railod_classify::is_saloon_light;
use railod_lights::Light;
use railod_models::{Car, Diagnostic, Format, Model, Pose, Severity, Train};
use railod_tiers::Ladder;
use rayon::prelude::*;

use super::cfg::{Cfg, Plan};
use super::exterior::{Exterior, look_alike};
use super::headcount::Headcount;
use super::{CarKind, Depot, Member, Mount, settled_poses};
use crate::convert::light::{Fitting, Flares, fitting};

/// Choices for one train.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainOptions {
    /// Another `lod.cfg` to use. Its models lie beside it; its patterns start from the train folder.
    pub lod_cfg: Option<PathBuf>,
    /// Where a lone two-level MDL model turns coarse, in metres. Without it, it never does by itself.
    pub switch: Option<f32>,
}

/// The cars of one train folder, or a lone model as a train of one car.
#[derive(Debug)]
pub struct Stock {
    /// The train folder, or the one that holds the model.
    pub folder: PathBuf,
    /// Whether it is one model, and no train folder describes it.
    pub lone: bool,
    /// The `lod.cfg` that was read.
    pub lod_cfg: Option<PathBuf>,
    /// From the front.
    pub cars: Vec<Arc<Vehicle>>,
}

/// One car of a train folder. It keeps its index and its levels in whatever train it runs.
#[derive(Debug)]
pub struct Vehicle {
    /// Its place in its own train folder.
    pub index: usize,
    /// What the train's files say of it.
    pub spec: Car,
    /// Its models and levels.
    pub kind: Arc<CarKind>,
    /// Its lights, each with whether it goes with the interior.
    pub lights: Vec<(Arc<Fitting>, bool)>,
}

impl Depot {
    /// Loads a train folder, or a model as a train of one car.
    pub fn train(&mut self, path: &Path, options: &TrainOptions) -> Result<Arc<Stock>, Diagnostic> {
        if let Some((.., stock)) = self.trains.iter().find(|(p, o, _)| p == path && o == options) {
            return Ok(Arc::clone(stock));
        }
        let train = self.loader.train(path)?;
        // The files beside a model that lies in a train folder describe that train, not the model.
        let owns_folder = !train.lone || self.loader.resolve(&train.folder, "train.dat").is_none();
        let own_cfg = || self.loader.lod_cfg(&train);
        let lod_cfg =
            self.options.settings().and_then(|_| options.lod_cfg.clone().or_else(own_cfg));

        let kinds = self.kinds(&train, lod_cfg.as_deref(), options)?;
        let lights =
            if owns_folder { self.lights(&train) } else { vec![Vec::new(); train.cars.len()] };
        let cars = train.cars.into_iter().zip(kinds).zip(lights).enumerate().map(
            |(index, ((spec, kind), lights))| {
                let body = kind.body();
                let inside =
                    |light: &Light| is_saloon_light(body, light.position, light.direction());
                let lights = lights.into_iter().map(|fitting| (inside(&fitting.light), fitting));
                let lights = lights.map(|(inside, fitting)| (Arc::new(fitting), inside)).collect();
                Arc::new(Vehicle { index, spec, kind, lights })
            },
        );
        let stock = Arc::new(Stock {
            folder: train.folder,
            lone: train.lone,
            lod_cfg,
            cars: cars.collect(),
        });
        Headcount::default()
            .add_cars(&stock.cars)
            .map_err(|cause| Diagnostic::error(path, cause))?;
        self.trains.push((path.to_owned(), options.clone(), Arc::clone(&stock)));
        Ok(stock)
    }

    /// Each car's kind. Cars share one wherever they can.
    fn kinds(
        &mut self,
        train: &Train,
        lod_cfg: Option<&Path>,
        options: &TrainOptions,
    ) -> Result<Vec<Arc<CarKind>>, Diagnostic> {
        let gear: Vec<Vec<Member>> =
            (0..train.cars.len()).map(|index| self.gear(train, index)).collect();
        let cfg = match lod_cfg.map(|path| Cfg::read(&self.loader, path, train)) {
            Some(Ok(cfg)) => cfg,
            Some(Err(cause)) if options.lod_cfg.is_some() => return Err(cause),
            unusable => {
                unusable.into_iter().filter_map(Result::err).for_each(|cause| self.warn(cause));
                Cfg::empty(&self.loader)
            }
        };
        let coarse =
            train.cars.first().filter(|_| train.lone).and_then(|car| car.exterior.coarse.clone());
        let two_level =
            coarse.filter(|_| lod_cfg.is_none() || options.switch.is_some()).map(|coarse| Plan {
                ladder: Ladder::two_level(options.switch.unwrap_or(f32::MAX)),
                models: vec![None, Some(coarse)],
            });
        let settings = self.options.settings().filter(|_| two_level.is_none());

        let (looks, look_of) = looks(train);
        let exteriors: Vec<Exterior> = looks
            .into_par_iter()
            .map(|(index, poses)| {
                let model = &train.cars[index].exterior;
                let Some(settings) = settings.filter(|_| model.format != Format::Shape) else {
                    return Exterior::unsorted(model, poses);
                };
                let bogies: Vec<Member> =
                    gear[index].iter().filter(|m| m.mount != Mount::Coupler).cloned().collect();
                Exterior::sorted(
                    &train.folder,
                    model,
                    poses,
                    &bogies,
                    &cfg.overrides(&train.folder, model),
                    &settings,
                )
            })
            .collect();

        let mut by_section = HashMap::new();
        let mut plan_for = |index: usize| {
            let section = cfg.value().name_for_car(index);
            if train.cars[index].exterior.format == Format::Shape {
                cfg.note_unused(index);
                return (None, Plan::always_full());
            }
            let plan = || {
                two_level
                    .clone()
                    .unwrap_or_else(|| cfg.plan(&self.options, cfg.value().for_car(index)))
            };
            (section, by_section.entry(section).or_insert_with(plan).clone())
        };
        let plans: Vec<_> = (0..train.cars.len()).map(&mut plan_for).collect();

        let mut shared = HashMap::new();
        let mut kinds = Vec::new();
        for (((car, gear), (section, plan)), look) in
            train.cars.iter().zip(gear).zip(plans).zip(look_of)
        {
            let centre =
                if train.lone { middle_of(&car.exterior) } else { Vec3::Y * car.height / 2.0 };
            let gear_key: Vec<_> = gear
                .iter()
                .map(|member| (member.mount as u8, Arc::as_ptr(&member.shape)))
                .collect();
            let kind =
                shared.entry((look, gear_key, section, centre.y.to_bits())).or_insert_with(|| {
                    let models = plan
                        .models
                        .iter()
                        .map(|model| Some(self.plain_shape(model.as_ref()?)))
                        .collect();
                    Arc::new(CarKind::new(&exteriors[look], gear, plan.ladder, models, centre))
                });
            kinds.push(Arc::clone(kind));
        }
        Ok(kinds)
    }

    /// A car's bogie objects, and the coupler object behind it.
    fn gear(&mut self, train: &Train, index: usize) -> Vec<Member> {
        let car = &train.cars[index];
        let at = |z: f32, turned: bool| {
            Affine3A::from_translation(Vec3::Z * z)
                * Affine3A::from_rotation_y(if turned { PI } else { 0.0 })
        };
        let into_exterior = at(0.0, car.reversed);
        let axles = if car.reversed { [-car.axles[1], -car.axles[0]] } else { car.axles };
        let bogies = [Mount::FrontBogie, Mount::RearBogie].into_iter().zip(&car.bogies).zip(axles);
        let bogies = bogies.filter_map(|((mount, bogie), z)| {
            bogie.as_ref().map(|b| (mount, &b.model, at(z, b.reversed)))
        });
        let coupler = car.coupler.model.as_ref().filter(|_| index + 1 < train.cars.len());
        let coupler = coupler
            .map(|model| (Mount::Coupler, model, at(-(car.length + car.coupler.gap) / 2.0, false)));
        let member = |(mount, model, rest)| {
            Member::new(mount, self.plain_shape(model), into_exterior * rest)
        };
        bogies.chain(coupler).map(member).collect()
    }

    /// Each car's lights. One that is wrong is left out with a warning.
    fn lights(&self, train: &Train) -> Vec<Vec<Fitting>> {
        let file = self.loader.train_lights(&train.folder);
        let flares = Flares::new(&file.flares);
        let mut cars = vec![Vec::new(); train.cars.len()];
        for table in &file.lights {
            let last = cars.len().saturating_sub(1);
            match (
                table.car.and_then(|car| cars.get_mut(car)),
                fitting(table, &flares, &self.loader),
            ) {
                (Some(lights), Ok(mut fitting)) => {
                    fitting.light.position = table.position.as_vec3();
                    lights.push(fitting);
                }
                (_, Err(cause)) => self.warn(cause),
                (None, _) => self.warn(table.diagnostic(
                    Severity::Warning,
                    "car",
                    format!("the last car is car {last}"),
                )),
            }
        }
        cars
    }

    fn warn(&self, cause: Diagnostic) {
        self.loader.report(cause.with_severity(Severity::Warning));
    }
}

/// The first car of each distinct look, with its poses; and each car's place in that list.
type Looks = (Vec<(usize, Arc<[Pose]>)>, Vec<usize>);

fn looks(train: &Train) -> Looks {
    let mut looks: Vec<(usize, Arc<[Pose]>)> = Vec::new();
    let look_of = train.cars.iter().enumerate().map(|(index, car)| {
        let poses = settled_poses(&car.exterior, index, train.cars.len());
        let same = looks.iter().position(|(first, known)| {
            Arc::ptr_eq(&train.cars[*first].exterior, &car.exterior)
                && look_alike(&car.exterior, known, &poses)
        });
        same.unwrap_or_else(|| {
            looks.push((index, poses.into()));
            looks.len() - 1
        })
    });
    let look_of = look_of.collect();
    (looks, look_of)
}

fn middle_of(model: &Model) -> Vec3 {
    model.bounds().map_or(Vec3::ZERO, |(min, max)| min.midpoint(max))
}
