//! A route: its scenery, its signals, and the trains on it.

use std::sync::Arc;

use railod_mesh::Camera;
use railod_tiers::DrawDistance;

use super::World;
use crate::error::WorldError;
use crate::ids::{TrainId, ViewId};
use crate::placement::LinePlace;
use crate::route::{LoadedRoute, Look, TrackWindow, VIEWING_DISTANCE};
use crate::state::{Line, Reach};
use crate::view::Memory;

/// The corners of a wide view reach past the far plane's distance, up to this many times it.
const WIDEST_REACH: f32 = 2.0;

impl World {
    /// Draws a route from now on, in place of any other, with its own light, fog and background. The
    /// plain ground goes, the clock is set to its start, and a world with no draw distance takes OpenBVE's.
    ///
    /// Its textures join the library at once. Its scenery comes and goes in cells as cameras move.
    pub fn set_route(&mut self, route: Option<&Arc<LoadedRoute>>) {
        let line = route.map(|route| Line::new(route, &mut self.assets));
        std::mem::replace(&mut self.line, line)
            .into_iter()
            .for_each(|old| old.release(&mut self.assets));
        self.views.values_mut().for_each(|view| view.at = None);
        self.yard.consists.values_mut().for_each(|consist| consist.on_line = None);
        if let Some(loaded) = route {
            self.time = loaded.route.atmosphere.start_time();
            self.environment.ground = None;
            self.environment.draw_distance.get_or_insert(VIEWING_DISTANCE);
        }
    }

    /// Its route.
    pub fn route(&self) -> Option<&Arc<LoadedRoute>> {
        self.line.as_ref().map(|line| &line.route)
    }

    /// Says where along the route a view's camera is. That decides its light and which scenery shows.
    ///
    /// Otherwise a view follows its camera along the track, and starts from the nearest point, which
    /// may be the wrong one where the line passes a place twice.
    pub fn set_track_position(&mut self, view: ViewId, at: f64) -> Result<(), WorldError> {
        self.views.get_mut(view).ok_or(WorldError::StaleView)?.at = at.is_finite().then_some(at);
        Ok(())
    }

    /// Where along the route a view's camera was at the last update.
    pub fn track_position(&self, view: ViewId) -> Option<f64> {
        self.views.get(view)?.at
    }

    /// Stands a train on the route, round its curves and on its cant. [`roll`](Self::roll) then runs it
    /// along, and signals behind it turn to danger, until it is placed in some other way.
    pub fn put_on_line(&mut self, train: TrainId, place: LinePlace) -> Result<(), WorldError> {
        self.yard.consist(train)?;
        let route = &self.line.as_ref().ok_or(WorldError::NoRoute)?.route;
        self.yard.follow(train, |behind| {
            let point = route.track_point(place.at - behind * place.direction(), place.offset);
            crate::TrackPoint { cant: point.cant * place.direction() as f32, ..point }
        });
        self.yard.consists[train].on_line = Some(place);
        Ok(())
    }

    /// Where a train stands on the route, if it was put there.
    pub fn line_place(&self, train: TrainId) -> Option<LinePlace> {
        self.yard.consists.get(train)?.on_line
    }

    /// Sets the aspect that the signals of one of the route's sections show, for a host with its own
    /// signalling. With `None` they follow the trains on the line again.
    pub fn set_aspect(&mut self, section: usize, aspect: Option<u32>) -> Result<(), WorldError> {
        let line = self.line.as_mut().ok_or(WorldError::NoRoute)?;
        let sections = line.aspects.len();
        if section >= sections {
            return Err(WorldError::NoSuchSection { section, sections });
        }
        match aspect {
            Some(aspect) => _ = line.forced.insert(section, aspect),
            None => _ = line.forced.remove(&section),
        }
        line.signal(self.yard.occupied_track(), true);
        Ok(())
    }

    /// The aspect of each of the route's sections, as of the last update.
    pub fn aspects(&self) -> &[u32] {
        self.line.as_ref().map_or(&[], |line| &line.aspects)
    }

    pub(super) fn update_route(&mut self) {
        let distance = self.viewing_distance();
        let Some(line) = &mut self.line else { return };
        let (route, settings) = (&line.route, self.assets.library.settings);
        let far = DrawDistance::new(settings.as_ref(), distance, None).far;
        for view in self.views.values_mut() {
            let keeper = view.camera.map(|camera| (camera, view.at));
            view.reach = keeper.map(|(camera, was)| {
                let at = route.cells.locate(&route.route.track, camera.position, was);
                let along = TrackWindow::of(&camera, &route.route.track, at, distance).reach;
                let distance = f64::from(far * corner_reach(&camera));
                Reach { point: camera.position, distance, at, along }
            });
            view.at = view.reach.map_or(view.at, |reach| Some(reach.at));
        }
        let keepers =
            self.views.iter().filter(|(id, _)| self.drawings[*id].options.levels_of.is_none());
        line.stream(keepers.filter_map(|(_, view)| view.reach), &mut self.assets);
        line.signal(self.yard.occupied_track(), false);
    }

    pub(super) fn viewing_distance(&self) -> f32 {
        self.environment.draw_distance.unwrap_or(VIEWING_DISTANCE)
    }

    /// The route's light and fog where a view's camera is.
    pub(super) fn look_from(&self, view: &Memory) -> Option<Look> {
        let weather = self.line.as_ref()?.route.route.atmosphere.at(view.at?, Some(self.time));
        Some(Look::new(&weather, &self.environment, self.viewing_distance()))
    }
}

fn corner_reach(camera: &Camera) -> f32 {
    let corner = (camera.size.as_vec2() / 2.0 + camera.shift.abs()) / camera.focal_length();
    if camera.is_perspective() { corner.extend(1.0).length().min(WIDEST_REACH) } else { 1.0 }
}
