//! What stock OpenBVE spends on a route.

use std::f32::consts::FRAC_PI_4;

use glam::{DVec3, Vec3Swizzles};
use railod_mesh::TimeOfDay;
use railod_models::openbve::{draws, settled_draws};
use railod_models::route::{Placed, aspects};
use railod_models::{Inputs, TrainState};

use super::{LoadedRoute, RouteLight, TrackWindow, VIEWING_DISTANCE};

/// With no ranges of track, OpenBVE files objects in squares of this many metres, and draws those
/// within the viewing distance of the camera's square.
const SQUARE: f64 = 500.0;

impl LoadedRoute {
    /// Calls `count` with the index of each placement that OpenBVE draws for a driver at a track
    /// position, under its default options, and with the draws that it takes.
    pub fn openbve_counter(&self) -> impl Fn(f64, &mut dyn FnMut(usize, usize)) + Sync {
        let (aspects, still) = (aspects(&self.route.sections, |_| false), self.still_draws());
        move |at, count| {
            let camera = self.camera(at, FRAC_PI_4, [1280, 720]);
            let window = TrackWindow::of(&camera, &self.route.track, at, VIEWING_DISTANCE);
            let time = RouteLight::new(&self.route.atmosphere.at(at, None)).openbve_time();
            let idle = TrainState::default();
            let inputs = Inputs { car: None, cars: 0, ..Inputs::new(&idle) };
            self.count_draws((&window, camera.position), time, (&aspects, &still), inputs, count);
        }
    }

    /// By day and then by night, for each object.
    pub(crate) fn still_draws(&self) -> Vec<[usize; 2]> {
        let of = |model: &railod_models::Model, time| {
            model.at_rest().map(|(mesh, _)| draws(mesh, time)).sum()
        };
        let both = [TimeOfDay::Day, TimeOfDay::Night];
        self.route.objects.iter().map(|it| both.map(|time| of(&it.model, time))).collect()
    }

    pub(crate) fn count_draws(
        &self,
        (window, camera): (&TrackWindow, DVec3),
        time: TimeOfDay,
        (aspects, still): (&[u32], &[[usize; 2]]),
        inputs: Inputs,
        count: &mut dyn FnMut(usize, usize),
    ) {
        let is_by_space = self.route.visibility == railod_models::route::Visibility::Space;
        let in_squares = |placed: &Placed| {
            let square = |point: DVec3| (point.xz() / SQUARE).floor();
            let between = (square(placed.position) - square(camera)).abs() - 1.0;
            between.max(glam::DVec2::ZERO).length() * SQUARE <= window.reach
        };
        let farthest = if is_by_space { window.reach + 3.0 * SQUARE } else { f64::INFINITY };
        self.cells.visit(
            |extent| {
                extent.is_along(window.at, window.reach) && extent.distance(camera) <= farthest
            },
            |cell| {
                for index in self.cells.members(cell).iter().map(|&index| index as usize) {
                    let (placed, prop) = (&self.route.placements[index], self.prop(index));
                    if !prop.traits.animated {
                        let range = placed.range.as_ref();
                        if range.map_or_else(|| in_squares(placed), |range| window.shows(range)) {
                            count(index, still[placed.object as usize][time as usize]);
                        }
                    } else if window.shows_animated(placed.at, prop.sphere_at_rest().1) {
                        let inputs = self.inputs_of(index, aspects, camera, inputs);
                        count(index, settled_draws(&prop.shape.model, false, &inputs, time));
                    }
                }
            },
        );
    }

    /// What one placement's formulas read.
    pub(crate) fn inputs_of<'a>(
        &self,
        index: usize,
        aspects: &[u32],
        camera: DVec3,
        common: Inputs<'a>,
    ) -> Inputs<'a> {
        let section = self.route.placements[index].section;
        Inputs {
            camera: self.placement(index).to_local(camera),
            aspect: section.and_then(|section| aspects.get(section as usize).copied()),
            ..common
        }
    }
}
