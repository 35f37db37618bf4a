//! Objects beside the track.

use glam::DVec3;
use railod_models::Inputs;
use railod_tiers::{CarLod, Ladder, SceneryLod, SceneryTraits, SceneryView, View, Zoom};

use super::World;
use super::canvas::Stroke;
use super::rig::Rig;
use crate::{Camera, Layers, Placement, Prop};

/// How one scenery object is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Role {
    /// A signal is never hidden for its size.
    pub signal: bool,
    /// Where a two-level MDL model turns coarse, in metres.
    pub switch: Option<f32>,
    /// Draws a two-level MDL model at its coarse level, always.
    pub coarse: bool,
}

/// What every frame reads of an object, kept small because most go no further.
pub(super) struct Object {
    centre: DVec3,
    radius: f32,
    /// `None` for an object that is never hidden for its size.
    lod: Option<SceneryLod>,
    detail: Box<Detail>,
}

struct Detail {
    placement: Placement,
    rig: Rig,
    watches_trains: bool,
    /// The world's time when its formulas last ran.
    animated_at: Option<f64>,
    switch: Option<Box<Switch>>,
}

/// The second level of an MDL model.
struct Switch {
    coarse: Rig,
    ladder: Ladder,
    /// Its state, and the frame that last drew it. After a gap it comes back at its right level.
    lod: Option<(CarLod, u64)>,
}

impl World {
    /// Adds a scenery object.
    pub fn add_object(&mut self, prop: &Prop, placement: Placement, role: Role) {
        let seed = self.objects.len() as u64;
        let shape = prop.coarse.as_ref().filter(|_| role.coarse).unwrap_or(&prop.shape);
        let rig = self.canvas.rig(shape, false, seed);
        let switch = prop.coarse.as_ref().zip(role.switch).map(|(coarse, distance)| {
            Box::new(Switch {
                coarse: self.canvas.rig(coarse, false, seed),
                ladder: Ladder::two_level(distance),
                lod: None,
            })
        });
        let exempt = SceneryTraits { signal: role.signal, ..prop.traits }.is_exempt();
        self.objects.push(Object {
            centre: placement.to_world(shape.sphere.0),
            radius: rig.radius,
            lod: (!exempt).then(SceneryLod::default),
            detail: Box::new(Detail {
                placement,
                rig,
                watches_trains: prop.watches_trains,
                animated_at: None,
                switch,
            }),
        });
    }

    pub(super) fn run_scenery(&mut self, camera: &Camera, dt: f32) {
        let view = self
            .settings
            .map(|settings| SceneryView::new(&settings, camera.fov, camera.size.y, dt));
        let zoom = Zoom::from_fov(camera.fov);
        for object in &mut self.objects {
            let offset = camera.relative(object.centre);
            let sized = view.as_ref().zip(object.lod.as_mut());
            let size_coverage =
                sized.map_or(1.0, |(view, lod)| lod.update(view, offset, object.radius));
            let coverage =
                size_coverage * self.canvas.range.coverage(offset.length() - object.radius);
            // An object that may move has to run its formulas before anyone knows where it is.
            if coverage == 0.0
                || object.lod.is_some() && !self.canvas.frustum.sees(offset, object.radius)
            {
                continue;
            }

            let Detail { placement, rig, watches_trains, animated_at, switch } =
                &mut *object.detail;
            if rig.is_animated() {
                let train = self
                    .consists
                    .scenery_inputs(self.time, watches_trains.then_some(object.centre));
                let inputs = Inputs {
                    camera: placement.to_local(camera.position),
                    in_cab: self.occupied.is_some(),
                    ..train
                };
                match animated_at.replace(self.time) {
                    None => rig.settle(&inputs, Layers::ALL),
                    Some(then) => rig.update(&inputs, self.time - then),
                }
                object.radius = rig.radius;
            }
            let seen = match switch.as_deref_mut() {
                None => self.canvas.draw(rig, placement, Stroke::whole(coverage)),
                Some(Switch { coarse, ladder, lod }) => {
                    let view = View::from_offset(offset).zoomed(zoom);
                    let running = lod.filter(|&(_, drawn_in)| drawn_in + 1 == self.frames);
                    let mut state =
                        running.map_or_else(|| CarLod::new(ladder, view), |(state, _)| state);
                    let frame = state.update(ladder, view, dt);
                    *lod = Some((state, self.frames));
                    frame.draws().fold(false, |seen, (level, dither)| {
                        let stroke = Stroke { dither, ..Stroke::whole(1.0) }.thinned(coverage);
                        self.canvas.draw(if level == 0 { rig } else { coarse }, placement, stroke)
                            | seen
                    })
                }
            };
            self.canvas.list.objects += usize::from(seen);
        }
    }
}
