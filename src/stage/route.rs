//! From a route to a world with a driver's camera.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use glam::Mat3;
use railod_render::{Camera, Depot, LinePlace, LoadedRoute, World};

use super::{Stage, StageArgs};
use crate::args::{ChanceArgs, clock, metres, number};
use crate::console::BadUsage;
use crate::unused::refuse_given;

/// A train that is given no place faces the camera from this many metres ahead.
const MEETING_DISTANCE: f64 = 30.0;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Route")]
pub(crate) struct RouteArgs {
    /// The camera's track position [default: the route's start]
    #[arg(long, value_name = "M", value_parser = metres)]
    pub(crate) at: Option<f64>,
    /// Turn the camera to the right: 180 looks back
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = number(-360.0..=360.0))]
    pub(crate) yaw: Option<f32>,
    /// Put a train on the line, facing the camera from 30 m ahead
    #[arg(long, value_name = "TRAIN")]
    pub(crate) train: Option<PathBuf>,
    /// Head the train along the route instead, with its nose here. The same as --at is its driver's view
    #[arg(long, value_name = "M", requires = "train", value_parser = metres)]
    pub(crate) train_at: Option<f64>,
    /// How far to draw, as OpenBVE's option does [default: 600]
    #[arg(long, value_name = "M", value_parser = number(10.0..=20_000.0))]
    pub(crate) viewing_distance: Option<f32>,
    /// The time of day, for a route whose light follows it [default: the route's own]
    #[arg(long, value_name = "HH:MM", value_parser = clock)]
    pub(crate) time: Option<f64>,
    #[command(flatten)]
    pub(crate) chance: ChanceArgs,
}

impl RouteArgs {
    /// For a target with no route.
    pub(super) fn refuse(&self) -> Result<()> {
        let flags = [
            ("--at", self.at.is_some()),
            ("--yaw", self.yaw.is_some()),
            ("--train", self.train.is_some()),
            ("--viewing-distance", self.viewing_distance.is_some()),
            ("--time", self.time.is_some()),
            ("--seed", self.chance.seed.is_some()),
        ];
        refuse_given(&flags, "it is for a route")
    }
}

impl StageArgs {
    pub(super) fn lone_route(&self, depot: &mut Depot, path: &Path) -> Result<Stage> {
        let route = depot.route(path, self.route.chance.chance())?;
        let mut world = World::new(depot.options());
        world.set_route(Some(&route));
        let fov = self.fov.unwrap_or(45.0).to_radians();
        let camera = self.driver(&mut world, &route, route.route.track.start(), fov)?;
        self.on_route(depot, Stage { world, camera, distance: 40.0, escort: None })
    }

    /// Applies the route's flags to a stage that has one.
    pub(super) fn on_route(&self, depot: &mut Depot, mut stage: Stage) -> Result<Stage> {
        if self.car.is_some() || self.distance.or(self.elevation).or(self.azimuth).is_some() {
            let message = "--car, --distance, --elevation and --azimuth are for a train or model: on a route, use --at and --yaw";
            bail!(BadUsage(message.into()));
        }
        let Stage { world, camera, escort, .. } = &mut stage;
        let Some(route) = world.route().cloned() else { return Ok(stage) };
        if let Some(at) = self.route.at {
            *camera = self.driver(world, &route, at, camera.fov())?;
        }
        camera.axes =
            Mat3::from_rotation_y(self.route.yaw.unwrap_or(0.0).to_radians()) * camera.axes;
        world.time = self.route.time.unwrap_or(world.time);
        world.environment.draw_distance =
            self.route.viewing_distance.or(world.environment.draw_distance);
        if let Some(path) = &self.route.train {
            let stock = depot.train(path, &self.train.train_options())?;
            let at = world.track_position(world.main_view()).unwrap_or(route.route.track.start());
            let place = match self.route.train_at {
                Some(at) => LinePlace::new(on_the_line("--train-at", at, &route)?),
                None => LinePlace { is_backward: true, ..LinePlace::new(at + MEETING_DISTANCE) },
            };
            let train = world.add_train(&stock.cars, route.beside(place.at));
            world.put_on_line(train, place)?;
            *escort = Some(train);
        }
        Ok(stage)
    }

    fn driver(&self, world: &mut World, route: &LoadedRoute, at: f64, fov: f32) -> Result<Camera> {
        world.set_track_position(world.main_view(), on_the_line("--at", at, route)?)?;
        Ok(route.camera(at, fov, self.size))
    }
}

fn on_the_line(flag: &str, at: f64, route: &LoadedRoute) -> Result<f64> {
    route.on_the_line(at).map_err(|cause| anyhow!("{flag} {cause}"))
}
