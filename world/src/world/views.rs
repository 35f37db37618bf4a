//! Cameras, and the list that each draws.

use railod_mesh::Camera;
use railod_tiers::{Dither, DrawDistance, Frame, SceneryView};

use super::World;
use crate::environment::Environment;
use crate::error::WorldError;
use crate::ids::{TrainId, ViewId};
use crate::list::DrawList;
use crate::placement::Placement;
use crate::route::TrackWindow;
use crate::state::Figure;
use crate::view::{
    Backdrops, Batcher, Change, Drawing, Eye, LightChooser, Memory, RouteView, Stroke, ViewOptions,
    draw_cars, draw_scenery,
};

impl World {
    /// The view that [`frame`](Self::frame) uses.
    pub fn main_view(&self) -> ViewId {
        self.main
    }

    /// Adds a view. If the one whose levels it borrows is later removed, it keeps its own from then on.
    pub fn add_view(&mut self, options: ViewOptions) -> Result<ViewId, WorldError> {
        let levels_of = options.levels_of.map(|lender| self.keeper_of(lender)).transpose()?;
        Ok(self.open_view(ViewOptions { levels_of, ..options }))
    }

    /// Removes a view.
    pub fn remove_view(&mut self, view: ViewId) -> Result<(), WorldError> {
        if view == self.main {
            return Err(WorldError::MainView);
        }
        self.views.remove(view).ok_or(WorldError::StaleView)?;
        self.drawings.remove(view);
        for drawing in self.drawings.values_mut() {
            drawing.options.levels_of.take_if(|lender| *lender == view);
        }
        Ok(())
    }

    /// Says where a view's camera is, from the next [`update`](Self::update) on.
    pub fn look(&mut self, view: ViewId, camera: &Camera) -> Result<(), WorldError> {
        self.views.get_mut(view).ok_or(WorldError::StaleView)?.next_camera = Some(*camera);
        Ok(())
    }

    /// Says that a view's camera is about to jump. In the next update every car, object and light
    /// settles at once, with no fade.
    pub fn cut(&mut self, view: ViewId) -> Result<(), WorldError> {
        let memory = self.views.get_mut(view).ok_or(WorldError::StaleView)?;
        memory.cut_at = self.updates + 1;
        for (number, car) in self.yard.cars.iter().enumerate() {
            memory.fleet.reset(number, car.ladder);
        }
        for (id, drawing) in &mut self.drawings {
            if id == view || drawing.options.levels_of == Some(view) {
                (drawing.lights.chose_at, drawing.backdrops) = (None, Backdrops::default());
            }
        }
        Ok(())
    }

    /// What a view draws as of the last [`update`](Self::update).
    pub fn draw(&mut self, view: ViewId) -> Result<&DrawList, WorldError> {
        let lender = self.views[self.keeper_of(view)?].camera;
        let camera = lender.and(self.views[view].camera).ok_or(WorldError::NoCamera)?;
        self.build_list(view, &camera);
        self.list_of(view)
    }

    /// What a view last drew.
    pub fn list_of(&self, view: ViewId) -> Result<&DrawList, WorldError> {
        self.drawings.get(view).map(|drawing| &drawing.batcher.list).ok_or(WorldError::StaleView)
    }

    /// The level changes that began in a view in the last update.
    pub fn changes_in(&self, view: ViewId) -> Result<&[Change], WorldError> {
        Ok(&self.views[self.keeper_of(view)?].changes)
    }

    /// A car's level and fade in a view, as of the last update.
    pub fn level_in(&self, view: ViewId, train: TrainId, car: usize) -> Result<Frame, WorldError> {
        let (memory, number) = (&self.views[self.keeper_of(view)?], self.yard.number(train, car)?);
        Ok(Self::levels(self.forced_level, &self.yard, memory)
            .frame(number, &self.yard.cars[number]))
    }

    /// The same in the main view. Where that would be an error, it is [`Frame::ABSENT`].
    pub fn level(&self, train: TrainId, car: usize) -> Frame {
        self.level_in(self.main, train, car).unwrap_or(Frame::ABSENT)
    }

    /// The view whose levels this one shows.
    pub(super) fn keeper_of(&self, view: ViewId) -> Result<ViewId, WorldError> {
        Ok(self.drawings.get(view).ok_or(WorldError::StaleView)?.options.levels_of.unwrap_or(view))
    }

    pub(super) fn open_view(&mut self, options: ViewOptions) -> ViewId {
        let is_free = |slot: &usize| self.views.values().all(|view| view.slot != *slot);
        let slot = (0..self.views.len()).find(is_free).unwrap_or(self.views.len());
        self.scenery.open_slot(slot);
        let mut memory = Memory { slot, cut_at: self.updates + 1, ..Memory::default() };
        self.yard.cars.iter().for_each(|car| _ = memory.fleet.push_growing(car.ladder));
        let mut lights = LightChooser::default();
        lights.states.resize(self.lights.installed.len(), Default::default());
        let view = self.views.insert(memory);
        let batcher = Batcher::new(options.margin, options.is_shaded);
        self.drawings
            .insert(view, Drawing { options, batcher, lights, backdrops: Backdrops::default() });
        view
    }

    pub(super) fn build_list(&mut self, view: ViewId, camera: &Camera) {
        let keeper = self.drawings[view].options.levels_of.unwrap_or(view);
        let (look, viewing_distance) =
            (self.look_from(&self.views[keeper]), self.viewing_distance());
        let surroundings = look.as_ref().map_or(self.environment, |look| Environment {
            draw_distance: Some(viewing_distance),
            ..look.environment
        });
        let Drawing { options, batcher, lights, backdrops } = &mut self.drawings[view];
        let drawn_in = &mut self.views[view].drawn_in;
        if drawn_in[1] != self.updates {
            *drawn_in = [drawn_in[1], self.updates];
        }
        let (memory, library) = (&self.views[keeper], &self.assets.library);
        let eye_camera = memory.camera.unwrap_or(*camera);
        let Environment { fog, draw_distance, background, ground, .. } = surroundings;
        // A view with no route has no draw distance for the preset to cap.
        let cap = library.settings.as_ref().filter(|_| draw_distance.is_some());
        let range = DrawDistance::new(cap, draw_distance.unwrap_or(f32::INFINITY), fog);
        let eye = Eye {
            id: keeper,
            slot: memory.slot,
            camera: eye_camera,
            levels: Self::levels(self.forced_level, &self.yard, memory),
            range,
            scenery: (library.settings.as_ref()).map(|settings| {
                SceneryView::new(settings, eye_camera.fov(), eye_camera.size.y, 0.0)
            }),
            remembers_since: memory.remembers_since(self.updates),
            update: self.updates,
            now: self.now,
            time: self.time,
        };

        let environment = Environment {
            fog: range.fog.filter(|_| background.is_none()),
            draw_distance: draw_distance.map(|_| range.far),
            ..surroundings
        };
        batcher.begin(camera, environment, library);
        batcher.list.update = self.updates;
        batcher.list.is_anti_aliased = self.options.is_anti_aliased();
        batcher.list.route_light = look.as_ref().map(|look| look.light);
        batcher.list.far_plane = (look.is_some() && camera.is_perspective()).then_some(range.far);
        if let Some(height) = ground.filter(|_| background.is_none() && options.is_shaded) {
            let under_camera = Placement::new(camera.position.with_y(height), 0.0);
            let figure = Figure::still(self.ground, &library.shapes[self.ground]);
            batcher.draw(figure, &under_camera, Stroke::whole(Dither::SOLID));
            batcher.list.triangles = 0;
        }
        draw_cars(&mut self.yard, &eye, self.tint, batcher);
        draw_scenery(&mut self.scenery, &self.yard, library, &eye, batcher);
        if let Some((line, reach)) = self.line.as_mut().zip(memory.reach) {
            let window =
                TrackWindow::of(camera, &line.route.route.track, reach.at, viewing_distance);
            RouteView { eye: &eye, window, reach, yard: &self.yard }.draw(line, batcher);
        }
        if options.is_shaded {
            lights.light(
                &self.lights,
                &self.yard,
                &eye,
                (&self.budget, self.clusters),
                &mut batcher.list,
            );
        }
        batcher.finish();
        let has_sky = background.is_none() && options.is_shaded && camera.is_perspective();
        let wanted = look.and_then(|look| look.background).filter(|_| has_sky);
        let wanted = wanted.and_then(|index| self.line.as_ref()?.backdrops.get(index).copied());
        backdrops.draw(wanted, self.now.seconds, &mut batcher.list);
    }
}
