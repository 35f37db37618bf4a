//! From a train, a model, a route or a scene to a world with a camera.

mod route;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use clap::Args;
use glam::{DVec3, UVec2, Vec3};
use railod_lights::Budget;
use railod_models::{Car, Diagnostic, Disk, Files};
use railod_render::mesh::Bounds;
use railod_render::{
    Camera, Depot, Lens, LoadedCar, LoadedScene, Options, Placement, Sky, TrainId, World,
};

pub(crate) use self::route::RouteArgs;
use crate::args::{self, BudgetArg, TrainArgs, number};
use crate::console::{BadUsage, Console};
use crate::load::{Holding, car, is_scene};
use crate::unused::{NO_TRAIN, unused};

/// For commands that draw.
#[derive(Args, Clone)]
#[command(next_help_heading = "Picture")]
pub(crate) struct StageArgs {
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = args::size)]
    pub(crate) size: UVec2,
    /// Draw it at night
    #[arg(long)]
    pub(crate) night: bool,
    /// How many lights to draw at once [default: to suit the adapter]
    #[arg(long, ignore_case = true)]
    pub(crate) budget: Option<BudgetArg>,
    /// A flat colour, with no ground or fog
    #[arg(long, value_name = "RRGGBB", value_parser = args::color)]
    pub(crate) background: Option<Vec3>,
    /// Draw this car alone, counting from 0
    #[arg(long, value_name = "N")]
    pub(crate) car: Option<usize>,
    /// Force a level, by its number in `railod check`
    #[arg(long, value_name = "N")]
    pub(crate) level: Option<usize>,
    /// From the camera to the middle of the car or train [default: so that it fits]
    #[arg(long, value_name = "M", value_parser = number(0.0..=1e6))]
    pub(crate) distance: Option<f32>,
    /// The vertical field of view [default: 45]
    #[arg(long, value_name = "DEG", value_parser = number(0.01..=179.0))]
    pub(crate) fov: Option<f32>,
    /// The camera's angle above the level [default: 8]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = number(-90.0..=90.0))]
    pub(crate) elevation: Option<f32>,
    /// 0 looks at the front, and 90 at the right side [default: 55]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = number(-3600.0..=3600.0))]
    pub(crate) azimuth: Option<f32>,
    #[command(flatten)]
    pub(crate) route: RouteArgs,
    #[command(flatten)]
    pub(crate) train: TrainArgs,
}

pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) camera: Camera,
    /// How far ahead of the camera the subject is.
    #[cfg_attr(not(feature = "view"), expect(dead_code))]
    pub(crate) distance: f32,
    /// The train of `--train`, which keeps pace with the camera along a route.
    pub(crate) escort: Option<TrainId>,
}

/// What an attempt to stage a target gave.
pub(crate) struct Attempt {
    pub(crate) stage: Result<Stage>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) depot: Depot,
}

impl Attempt {
    /// Prints the diagnostics that earlier attempts did not have, and moves them to `reported`.
    pub(crate) fn report_new(&mut self, reported: &mut Vec<Diagnostic>, console: &Console) {
        self.diagnostics.retain(|diagnostic| !reported.contains(diagnostic));
        console.report(&self.diagnostics);
        reported.append(&mut self.diagnostics);
    }
}

impl StageArgs {
    /// What the flags give when none is typed.
    pub(crate) fn plain(size: UVec2) -> Self {
        Self {
            size,
            night: false,
            budget: None,
            background: None,
            car: None,
            level: None,
            distance: None,
            fov: None,
            elevation: None,
            azimuth: None,
            route: RouteArgs::default(),
            train: TrainArgs::default(),
        }
    }

    /// Stages a target from disk, and prints its diagnostics.
    pub(crate) fn open(&self, target: &Path, console: &Console) -> Result<Stage> {
        let attempt = self.attempt(Disk, target, self.train.options(console)?);
        console.report(&attempt.diagnostics);
        attempt.stage
    }

    pub(crate) fn attempt(
        &self,
        files: impl Files + 'static,
        target: &Path,
        options: Options,
    ) -> Attempt {
        self.attempt_after(None, files, target, options)
    }

    /// The same, reusing what has not changed since an `earlier` attempt.
    pub(crate) fn attempt_after(
        &self,
        earlier: Option<&Depot>,
        files: impl Files + 'static,
        target: &Path,
        options: Options,
    ) -> Attempt {
        let (depot, stage) = self.train.load(Holding::Reduced, earlier, files, options, |depot| {
            let mut stage = if is_scene(target) {
                self.scene(depot, target)?
            } else if depot.loader().is_route(target) {
                self.lone_route(depot, target)?
            } else {
                self.route.refuse()?;
                self.lone_train(depot, target)?
            };
            self.dress(&mut stage.world)?;
            Ok(stage)
        });
        Attempt { stage, diagnostics: depot.loader().take_diagnostics(), depot }
    }

    /// `--budget`, or else what suits the adapter.
    pub(crate) fn budget_or(&self, adapter: Budget) -> Budget {
        self.budget.map_or(adapter, Budget::from)
    }

    fn scene(&self, depot: &mut Depot, path: &Path) -> Result<Stage> {
        if self.car.is_some() || self.distance.or(self.elevation).or(self.azimuth).is_some() {
            let message = "--car, --distance, --elevation and --azimuth are for a train or model: a scene has its own camera";
            bail!(BadUsage(message.into()));
        }
        let mut scene = depot.loader().scene(path)?;
        if let Some(route) = &mut scene.route {
            route.seed = self.route.chance.seed.or(route.seed);
        }
        let LoadedScene { world, camera } = depot.scene_of(&scene, &self.train.train_options())?;
        let lens = self.fov.map_or(camera.lens, |fov| Lens::Perspective(fov.to_radians()));
        let camera = Camera { size: self.size, lens, ..camera };
        let stage = Stage { world, camera, distance: 40.0, escort: None };
        match stage.world.route() {
            Some(_) => self.on_route(depot, stage),
            None => self.route.refuse().map(|()| stage),
        }
    }

    fn lone_train(&self, depot: &mut Depot, path: &Path) -> Result<Stage> {
        let stock = depot.train(path, &self.train.train_options())?;
        let cars = self
            .car
            .map_or(Ok(&stock.cars[..]), |index| car(&stock, index).map(std::slice::from_ref))?;
        let mut world = World::new(depot.options());
        let train = world.add_train(cars, Placement::default());

        let (mut min, mut max) = (DVec3::MAX, DVec3::MIN);
        for (car, placement) in world.cars(train)? {
            let (centre, half) = (placement.to_world(car.kind.centre), half_size(car).as_dvec3());
            (min, max) = (min.min(centre - half), max.max(centre + half));
        }
        world.environment.ground = world.environment.ground.map(|height| height.min(min.y - 0.01));

        let (azimuth, elevation) = (self.azimuth.unwrap_or(55.0), self.elevation.unwrap_or(8.0));
        let outward = Camera::orbit(azimuth.to_radians(), elevation.to_radians()).as_dvec3();
        let camera = Camera::looking_at(
            outward,
            DVec3::ZERO,
            self.fov.unwrap_or(45.0).to_radians(),
            self.size,
        );
        let distance =
            self.distance.unwrap_or_else(|| distance_to_fit(&camera, (max - min).as_vec3()));
        let position = min.midpoint(max) + outward * f64::from(distance);
        Ok(Stage { world, camera: Camera { position, ..camera }, distance, escort: None })
    }

    fn dress(&self, world: &mut World) -> Result<()> {
        if self.night {
            world.environment.sky = Sky::NIGHT;
        }
        world.environment.background = self.background;
        let trains: Vec<_> = world.trains().collect();
        let cars: Vec<&LoadedCar> = trains
            .iter()
            .flat_map(|&train| world.cars(train).into_iter().flatten())
            .map(|(car, _)| &**car)
            .collect();
        self.train.refuse_unused(&cars)?;
        ensure!(self.level.is_none() || !cars.is_empty(), unused("--level", NO_TRAIN));
        let last = cars.iter().map(|car| car.kind.levels.len() - 1).max().unwrap_or(0);
        if let Some(level) = self.level.filter(|&level| level > last) {
            bail!("there is no level {level}: the last is level {last}");
        }
        world.forced_level = self.level;
        for train in trains {
            self.train.set.iter().try_for_each(|(name, value)| world.set(train, name, *value))?;
        }
        Ok(())
    }
}

/// The declared size, which unlike the body box is the same under every preset, with room for a nose that overhangs it.
fn half_size(car: &LoadedCar) -> Vec3 {
    const LONGEST_OVERHANG: f32 = 3.0;
    let Car { width, height, length, exterior, .. } = &car.spec;
    let Bounds { min, max } = exterior.bounds().unwrap_or_default();
    let reach = (max.z - car.kind.centre.z).max(car.kind.centre.z - min.z);
    Vec3::new(width / 2.0, height / 2.0, reach.clamp(length / 2.0, length / 2.0 + LONGEST_OVERHANG))
}

/// How far back the camera must stand from the middle of a box of this size, to see all of it.
fn distance_to_fit(camera: &Camera, size: Vec3) -> f32 {
    const MARGIN: f32 = 1.12;
    /// Well beyond the near plane.
    const NEAREST: f32 = 0.2;
    let tangents = camera.size.as_vec2() / 2.0 / camera.focal_length();
    let corners = (0..8)
        .map(|n| size * (Vec3::new((n & 1) as f32, (n >> 1 & 1) as f32, (n >> 2) as f32) - 0.5));
    let needed = corners.map(|corner| camera.axes.transpose() * corner).map(|view| {
        (view.truncate().abs() * MARGIN / tangents).max_element().max(NEAREST) - view.z
    });
    needed.fold(0.0, f32::max)
}
