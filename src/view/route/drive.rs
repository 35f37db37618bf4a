//! A place on a route that moves along it, and takes the camera and a train with it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DAffine3;
use railod_models::TrainVariable;
use railod_models::route::Station;
use railod_render::{LinePlace, LoadedRoute, WorldError};

use crate::stage::Stage;

/// In km/h.
const FIRST_SPEED: f64 = 80.0;
/// A station within this many metres is the one that the drive is at.
const HERE: f64 = 1.0;

pub(in crate::view) struct Drive {
    pub(super) loaded: Arc<LoadedRoute>,
    at: f64,
    /// In km/h, and backward if negative.
    pub(super) speed: f64,
    pub(super) is_moving: bool,
    /// Otherwise the camera stays where it is, and watches the train leave.
    pub(super) carries_camera: bool,
    /// The track position from which the camera is measured.
    camera_at: f64,
    has_jumped: bool,
    /// The train of `--train`, with its nose measured from `at`.
    escort: Option<LinePlace>,
    /// The aspects that the user has set, by section.
    pub(super) held_aspects: BTreeMap<usize, u32>,
}

impl Drive {
    /// At rest, where the stage's camera is. `None` for a stage with no route.
    pub(in crate::view) fn new(Stage { world, escort, .. }: &Stage) -> Option<Self> {
        let (loaded, at) = (world.route()?, world.track_position(world.main_view())?);
        let escort = escort.and_then(|train| world.line_place(train));
        Some(Self {
            loaded: Arc::clone(loaded),
            at,
            speed: FIRST_SPEED,
            is_moving: false,
            carries_camera: true,
            camera_at: at,
            has_jumped: true,
            escort: escort.map(|place| LinePlace { at: place.at - at, ..place }),
            held_aspects: BTreeMap::new(),
        })
    }

    /// Keeps its place on a route that has been loaded again.
    pub(in crate::view) fn resume_on(&mut self, stage: &mut Stage) {
        let Some(loaded) = stage.world.route().cloned() else { return };
        if loaded.route.sections != self.loaded.route.sections {
            self.held_aspects.clear();
        }
        let world = &mut stage.world;
        self.held_aspects
            .retain(|&section, aspect| world.set_aspect(section, Some(*aspect)).is_ok());
        let track = &loaded.route.track;
        [self.at, self.camera_at] =
            [self.at, self.camera_at].map(|at| at.clamp(track.start(), track.built_end()));
        (self.loaded, self.has_jumped) = (loaded, true);
    }

    pub(in crate::view) fn at(&self) -> f64 {
        self.at
    }

    /// It ends at the route's last command, unless it was opened in the scenery beyond.
    pub(super) fn range(&self) -> RangeInclusive<f64> {
        let track = &self.loaded.route.track;
        track.start()..=track.end().max(self.at)
    }

    fn nearest_in_range(&self, at: f64) -> f64 {
        at.min(*self.range().end()).max(*self.range().start())
    }

    /// The camera comes too.
    pub(in crate::view) fn jump_to(&mut self, at: f64) {
        self.at = self.nearest_in_range(at);
        (self.camera_at, self.has_jumped) = (self.at, true);
    }

    /// Those with a name.
    pub(super) fn stations(&self) -> impl DoubleEndedIterator<Item = &Station> {
        self.loaded.route.stations.iter().filter(|station| !station.name.is_empty())
    }

    /// The positions of the last station and the next.
    pub(super) fn neighbours(&self) -> [Option<f64>; 2] {
        let positions = || self.stations().map(|station| station.position);
        [positions().rfind(|&at| at < self.at - HERE), positions().find(|&at| at > self.at + HERE)]
    }

    pub(in crate::view) fn has_escort(&self) -> bool {
        self.escort.is_some()
    }

    /// Heads the train along the route with its nose at the drive's place, and brings the camera there.
    pub(super) fn board(&mut self) {
        self.escort = self.escort.map(|_| LinePlace::default());
        self.carries_camera = true;
        self.jump_to(self.at);
    }

    /// From the track's axes at the camera's place to the world's.
    pub(in crate::view) fn frame(&self) -> DAffine3 {
        let point = self.loaded.route.track.point(self.camera_at);
        DAffine3::from_rotation_translation(point.level().as_dquat().normalize(), point.position)
    }

    pub(in crate::view) fn advance(
        &mut self,
        stage: &mut Stage,
        dt: f32,
    ) -> Result<(), WorldError> {
        let pace = if self.is_moving { self.speed / 3.6 } else { 0.0 };
        let wanted = self.at + pace * f64::from(dt);
        self.at = self.nearest_in_range(wanted);
        self.is_moving &= self.at == wanted;
        if self.carries_camera {
            self.camera_at = self.at;
        }
        let Stage { world, escort, .. } = stage;
        if std::mem::take(&mut self.has_jumped) {
            world.cut(world.main_view())?;
            world.set_track_position(world.main_view(), self.camera_at)?;
        }
        let Some((train, place)) = escort.zip(self.escort) else { return Ok(()) };
        let own_pace = if place.is_backward { -pace } else { pace };
        world.set_variable(train, TrainVariable::SPEED, own_pace)?;
        world.put_on_line(train, LinePlace { at: self.at + place.at, ..place })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use railod_models::Disk;
    use railod_render::Options;

    use super::*;
    use crate::stage::{RouteArgs, StageArgs};

    fn stage(at: f64) -> Stage {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
        let route =
            RouteArgs { at: Some(at), train: Some(samples.join("train")), ..RouteArgs::default() };
        let args = StageArgs { route, ..StageArgs::plain(glam::UVec2::splat(64)) };
        let target = samples.join("Railway/Route/alder-bay.csv");
        args.attempt(Disk, &target, Options::default()).stage.unwrap()
    }

    #[test]
    fn it_takes_its_train_along_keeps_its_place_on_a_reload_and_stops_at_the_end() {
        let nose = |stage: &Stage| stage.world.line_place(stage.escort.unwrap()).unwrap().at;
        let mut first = stage(400.0);
        let mut drive = Drive::new(&first).unwrap();
        (drive.speed, drive.is_moving) = (36.0, true);
        drive.advance(&mut first, 10.0).unwrap();
        assert_eq!((drive.at(), nose(&first)), (500.0, 530.0));

        let mut second = stage(0.0);
        drive.held_aspects.insert(5, 0);
        drive.resume_on(&mut second);
        drive.board();
        drive.advance(&mut second, 0.0).unwrap();
        assert_eq!(second.world.track_position(second.world.main_view()), Some(500.0));
        assert_eq!((nose(&second), second.world.aspects()[5]), (500.0, 0));

        drive.advance(&mut second, 1000.0).unwrap();
        assert_eq!((drive.at(), drive.is_moving), (1500.0, false));
        assert_eq!(drive.neighbours(), [Some(75.0), None]);
    }
}
