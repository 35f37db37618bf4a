//! The window's state, and the picture beside the panel.

use std::time::Instant;

use egui::{Color32, Rect, Sense, TextureId, Ui, pos2};
use glam::{DVec3, UVec2, Vec2};
use railod_lights::Budget;
use railod_render::{DrawList, Hit, Sky, TrainId};

use super::controls::Controls;
use super::orbit::Orbit;
use super::subject::Subject;

pub(super) struct Viewer {
    pub(super) subject: Subject,
    pub(super) orbit: Orbit,
    pub(super) controls: Controls,
    pub(super) tint: bool,
    pub(super) night: bool,
    pub(super) picked: Option<Hit>,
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
        Self {
            orbit: Orbit::new(&stage.camera, stage.distance.max(0.01)),
            controls,
            tint: stage.world.tint,
            night: stage.world.environment.sky.night,
            picked: None,
            frame_time: 0.0,
            size: UVec2::ONE,
            last_frame: None,
            dt: 0.0,
            subject,
        }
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
            self.picked = self.subject.stage.world.pick(pixels(pointer - view.rect.min));
        }
        if view.double_clicked() && self.picked.is_some() {
            self.orbit.target = self.focus().map_or(self.orbit.target, |(.., centre)| centre);
        }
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
        candidates.min_by(|a, b| {
            a.2.distance(self.orbit.target).total_cmp(&b.2.distance(self.orbit.target))
        })
    }

    pub(super) fn restaged(&mut self) {
        self.picked = None;
        self.controls.learn(&self.subject.stage.world);
    }

    /// Moves on to the present moment.
    pub(super) fn advance(&mut self, adapter: Budget) -> &DrawList {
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
        world.frame(&self.orbit.camera(self.size), self.dt)
    }
}
