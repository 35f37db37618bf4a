//! The window's state, and the picture beside the panel.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Color32, Rect, Sense, TextureId, Ui, pos2};
use glam::{DAffine3, DVec3, UVec2, Vec2};
use railod_lights::Budget;
use railod_render::{DrawList, Hit, Sky, TrainId};

#[cfg(feature = "bake")]
use super::baking::{self, Baking};
use super::controls::Controls;
use super::layout::Page;
use super::opener::Opener;
use super::orbit::{Orbit, transformed};
use super::route::{Drive, PickedObject};
use super::subject::Subject;
use crate::console::shown;
use crate::stage::{Stage, StageArgs};

/// Counting OpenBVE's draws costs more than a frame does.
const RECOUNT: Duration = Duration::from_millis(500);

pub(super) struct Viewer {
    pub(super) subject: Subject,
    pub(super) page: Page,
    #[cfg(feature = "bake")]
    pub(super) baking: Baking,
    /// After the bake, which may be reading its samples.
    pub(super) opener: Opener,
    pub(super) orbit: Orbit,
    /// `None` without a route.
    pub(super) drive: Option<Drive>,
    pub(super) controls: Controls,
    pub(super) tint: bool,
    pub(super) night: bool,
    pub(super) picked: Option<Hit>,
    pub(super) picked_object: Option<PickedObject>,
    /// On a route or beside a baked copy, with when they were counted.
    pub(super) openbve_draws: Option<(usize, Instant)>,
    /// Smoothed, in seconds.
    pub(super) frame_time: f32,
    size: UVec2,
    last_frame: Option<Instant>,
    dt: f32,
}

impl Viewer {
    pub(super) fn new(subject: Subject) -> Self {
        let stage = &subject.stage;
        let mut controls = Controls::default();
        controls.learn(&stage.world);
        let (drive, orbit) = opening_view(stage);
        Self {
            page: Page::default(),
            #[cfg(feature = "bake")]
            baking: Baking::default(),
            opener: Opener::default(),
            orbit,
            drive,
            controls,
            tint: stage.world.tint,
            night: stage.world.environment.sky.night,
            picked: None,
            picked_object: None,
            openbve_draws: None,
            frame_time: 0.0,
            size: UVec2::ONE,
            last_frame: None,
            dt: 0.0,
            subject,
        }
    }

    /// Starts afresh on another train or route.
    pub(super) fn replace(&mut self, subject: Subject) {
        *self = Self {
            page: self.page,
            opener: std::mem::take(&mut self.opener),
            ..Self::new(subject)
        };
    }

    /// Of the flags and settings in use, those that suit any target.
    pub(super) fn args_for_another(&self) -> StageArgs {
        let now = &self.subject.args;
        let mut args = StageArgs { budget: now.budget, ..StageArgs::plain(now.size) };
        args.train.read.encoding = now.train.read.encoding;
        args.train.preset = now.train.preset.filter(|_| !self.is_comparing());
        args
    }

    pub(super) fn title(&self) -> String {
        #[cfg(feature = "bake")]
        if self.baking.shows_copy() {
            return "railod: the baked copy".into();
        }
        self.subject.target().map_or("railod".into(), |it| format!("railod: {}", shown(it)))
    }

    pub(super) fn has_unsaved_work(&self) -> bool {
        cfg_select! { feature = "bake" => { self.baking.has_unsaved_work() } _ => { false } }
    }

    fn is_comparing(&self) -> bool {
        cfg_select! { feature = "bake" => { self.baking.has_copy() } _ => { false } }
    }

    /// Fills `ui` with the picture, and takes the pointer and keys that steer it.
    pub(super) fn show_picture(&mut self, ui: &mut Ui, picture: TextureId) {
        let view = ui.allocate_rect(ui.max_rect(), Sense::click_and_drag());
        ui.painter().image(
            picture,
            view.rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
        self.size = pixels(view.rect.size()).round().as_uvec2().max(UVec2::ONE);
        self.orbit.steer(&view, self.dt.min(0.25));
        if let Some(pointer) = view.interact_pointer_pos().filter(|_| view.clicked()) {
            self.pick(pixels(pointer - view.rect.min));
        }
        if view.double_clicked()
            && self.picked.is_some()
            && let Some((.., centre)) = self.focus()
        {
            self.orbit.target = frame(self.drive.as_ref()).inverse().transform_point3(centre);
        }
    }

    /// A car or an object of the route, whichever is nearer.
    fn pick(&mut self, pixel: Vec2) {
        let world = &self.subject.stage.world;
        let car = world.pick(pixel);
        let object = world.pick_route(pixel);
        let object = object.filter(|it| car.is_none_or(|car| it.distance < car.distance));
        self.picked = car.filter(|_| object.is_none());
        self.picked_object = (object.zip(world.route()))
            .map(|(hit, loaded)| PickedObject::new(&loaded.route, hit.placement));
    }

    /// The car that was clicked, or else the one nearest to what the camera circles, and its centre.
    pub(super) fn focus(&self) -> Option<(TrainId, usize, DVec3)> {
        let world = &self.subject.stage.world;
        let cars = world.trains().flat_map(|train| {
            world
                .cars(train)
                .into_iter()
                .flatten()
                .enumerate()
                .map(move |(place, (car, at))| (train, place, at.to_world(car.kind.centre)))
        });
        let candidates = cars.filter(|&(train, place, _)| {
            self.picked.is_none_or(|hit| (hit.train, hit.car) == (train, place))
        });
        let target = frame(self.drive.as_ref()).transform_point3(self.orbit.target);
        candidates.min_by(|a, b| a.2.distance(target).total_cmp(&b.2.distance(target)))
    }

    pub(super) fn restaged(&mut self) {
        (self.picked, self.picked_object, self.openbve_draws) = (None, None, None);
        let stage = &mut self.subject.stage;
        self.controls.learn(&stage.world);
        if self.drive.is_some() != stage.world.route().is_some() {
            (self.drive, self.orbit) = opening_view(stage);
        } else if let Some(drive) = &mut self.drive {
            drive.resume_on(stage);
        }
    }

    /// Moves on to the present moment.
    pub(super) fn advance(&mut self, adapter: Budget) -> Result<&DrawList> {
        let now = Instant::now();
        self.dt = self.last_frame.replace(now).map_or(0.0, |then| (now - then).as_secs_f32());
        self.frame_time += (self.dt - self.frame_time) * (4.0 * self.dt).min(1.0);
        if self.subject.poll() {
            self.restaged();
        }

        let (rolls, budget) = (self.subject.is_scene(), self.subject.args.budget_or(adapter));
        let world = &mut self.subject.stage.world;
        (world.tint, world.budget, world.forced_level) =
            (self.tint, budget, self.subject.args.level);
        world.environment.sky = if self.night { Sky::NIGHT } else { Sky::DAY };
        self.controls.apply(world, self.dt);
        // A lone train runs on the spot, so that it stays in view.
        if rolls {
            world.roll(self.dt);
        }
        if let Some(drive) = &mut self.drive {
            drive.advance(&mut self.subject.stage, self.dt)?;
        }
        let counts = self.drive.is_some() || self.is_comparing();
        let world = &mut self.subject.stage.world;
        let camera = transformed(&self.orbit.camera(self.size), frame(self.drive.as_ref()));
        world.frame(&camera, self.dt);
        if counts && self.openbve_draws.is_none_or(|(_, then)| now - then > RECOUNT) {
            self.openbve_draws = Some((world.openbve_draws(&camera), now));
            #[cfg(feature = "bake")]
            baking::recount(self, &camera)?;
        }
        Ok(self.subject.stage.world.list())
    }
}

fn opening_view(stage: &Stage) -> (Option<Drive>, Orbit) {
    let drive = Drive::new(stage);
    let camera = transformed(&stage.camera, frame(drive.as_ref()).inverse());
    (drive, Orbit::new(&camera, stage.distance.max(0.01)))
}

/// From the orbit's axes to the world's.
fn frame(drive: Option<&Drive>) -> DAffine3 {
    drive.map_or(DAffine3::IDENTITY, Drive::frame)
}
