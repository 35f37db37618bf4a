//! A route made ready to draw. Nothing here changes with time.

mod backdrop;
mod cells;
mod look;
mod openbve;
mod window;

use std::path::Path;
use std::sync::Arc;

use glam::{Mat3, Quat, UVec2, Vec2, Vec3};
use railod_mesh::{Camera, Lens};
use railod_models::openbve::EYE_HEIGHT;
use railod_models::route::{Chance, Kind, Route, RouteObject};
use railod_models::{Diagnostic, Severity};
use rayon::prelude::*;

pub(crate) use self::cells::{Cells, Extent};
pub(crate) use self::look::Look;
pub use self::look::RouteLight;
pub use self::window::{TrackWindow, VIEWING_DISTANCE};
use crate::depot::{Depot, Headcount, Prop};
use crate::error::OffTheLine;
use crate::placement::{Placement, TrackPoint};
use crate::shape::DrawShape;

/// A route with its objects ready to draw. Any number of worlds can share it.
#[derive(Debug)]
pub struct LoadedRoute {
    /// What its files say.
    pub route: Route,
    /// One for each of the route's objects.
    pub(crate) props: Vec<Prop>,
    /// One for each of its backgrounds.
    pub(crate) backdrops: Vec<Arc<DrawShape>>,
    pub(crate) cells: Cells,
}

impl Depot {
    /// Loads a CSV or RW route.
    pub fn route(&self, path: &Path, chance: Chance) -> Result<Arc<LoadedRoute>, Diagnostic> {
        self.route_of(self.loader().route(path, chance)?).map(Arc::new)
    }

    /// The same for a route that is in memory.
    pub fn route_of(&self, route: Route) -> Result<LoadedRoute, Diagnostic> {
        // Authors light whole platforms with emission, so only signals and what may be one have lamps.
        let mut has_lamps: Vec<_> = route.objects.iter().map(|it| !it.is_still()).collect();
        let signals = route.placements.iter().filter(|placed| placed.kind == Kind::Signal);
        signals.for_each(|placed| has_lamps[placed.object as usize] = true);
        let prop = |(object, has_lamps): (&RouteObject, bool)| {
            let model = &object.model;
            let mut prop = if has_lamps { self.prop_of(model) } else { self.lampless_prop(model) };
            prop.traits.animated |= object.is_animated;
            prop
        };
        let props: Vec<_> = route.objects.par_iter().zip(has_lamps).map(prop).collect();
        let mut headcount = Headcount::default();
        for placed in &route.placements {
            headcount
                .add_object(&props[placed.object as usize])
                .map_err(|cause| route.diagnostic(placed.origin, Severity::Error, cause))?;
        }
        let backdrops = route.atmosphere.backgrounds().iter().map(backdrop::shape).collect();
        Ok(LoadedRoute { cells: Cells::new(&route, &props), route, props, backdrops })
    }
}

impl LoadedRoute {
    /// Gives back a track position if the track is built there.
    pub fn on_the_line(&self, at: f64) -> Result<f64, OffTheLine> {
        let (start, end) = (self.route.track.start(), self.route.track.built_end());
        (start..=end).contains(&at).then_some(at).ok_or(OffTheLine { at, start, end })
    }

    /// A driver's view from a track position, with a vertical field of view of `fov` radians.
    pub fn camera(&self, at: f64, fov: f32, size: impl Into<UVec2>) -> Camera {
        let point = self.route.track.point(at);
        Camera {
            position: point.position + (point.level() * Vec3::Y * EYE_HEIGHT).as_dvec3(),
            axes: Mat3::from_quat(point.level()),
            lens: Lens::Perspective(fov),
            size: size.into(),
            shift: Vec2::ZERO,
        }
    }

    /// A camera that has moved with the track from one position to another.
    pub fn carried(&self, camera: &Camera, from: f64, to: f64) -> Camera {
        let [from, to] = [from, to].map(|at| self.route.track.point(at));
        let turn = (to.level() * from.level().inverse()).normalize();
        let offset = turn.as_dquat() * (camera.position - from.position);
        let axes = Mat3::from_quat((turn * Quat::from_mat3(&camera.axes)).normalize());
        Camera { position: to.position + offset, axes, ..*camera }
    }

    /// Upright on rail 0 at a position, heading along the track.
    pub fn beside(&self, at: f64) -> Placement {
        let point = self.route.track.point(at);
        Placement { origin: point.position, rotation: Quat::from_rotation_y(point.heading) }
    }

    /// A point `offset` metres to the right of rail 0, for [`World::follow`](crate::World::follow).
    pub fn track_point(&self, at: f64, offset: f32) -> TrackPoint {
        let point = self.route.track.point(at);
        let position = point.position + (point.level() * Vec3::X * offset).as_dvec3();
        TrackPoint { position, cant: point.roll }
    }

    pub(crate) fn placement(&self, index: usize) -> Placement {
        let placed = &self.route.placements[index];
        Placement { origin: placed.position, rotation: placed.rotation }
    }

    /// Whether a placement's triangles are copied into its cell's shape.
    pub(crate) fn is_gathered(&self, index: usize) -> bool {
        self.cells.is_gathered[self.route.placements[index].object as usize]
    }

    pub(crate) fn prop(&self, index: usize) -> &Prop {
        &self.props[self.route.placements[index].object as usize]
    }
}

impl Prop {
    /// The middle and radius of a sphere round it, in any state, before any formula moves it.
    pub(crate) fn sphere_at_rest(&self) -> (Vec3, f32) {
        let (centre, radius) = self.shape.sphere;
        let reach = |joint: &crate::shape::Joint| {
            self.shape.model.parts[joint.part].position.distance(centre) + joint.reach
        };
        (centre, self.shape.joints.iter().map(reach).fold(radius, f32::max))
    }
}
