//! Objects beside the track.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use railod_models::Inputs;
use railod_tiers::{CarLod, Ladder, SceneryLod, SceneryTraits, SceneryView, View, Zoom};

use super::World;
use super::canvas::{Canvas, Stroke};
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

#[derive(Default)]
pub(super) struct Scenery {
    /// Most objects never change. They are kept small, and those of one shape share a rig.
    still: Vec<(Spot, u32)>,
    still_rigs: Vec<Rig>,
    /// By a shape's address, its place in `still_rigs`.
    still_rig_of: HashMap<usize, u32>,
    animated: Vec<Animated>,
    switching: Vec<Switching>,
}

/// Where an object stands, and whether it is large enough to see.
struct Spot {
    origin: DVec3,
    /// Unlike a `Quat`, this needs no padding.
    rotation: [f32; 4],
    /// From the origin to the centre of its bounding sphere.
    to_centre: Vec3,
    /// `None` for an object that is never hidden for its size.
    lod: Option<SceneryLod>,
}

struct Animated {
    spot: Spot,
    rig: Rig,
    watches_trains: bool,
    /// The world's time when its formulas last ran.
    ran_at: Option<f64>,
}

/// An MDL model with a switch distance.
struct Switching {
    spot: Spot,
    levels: [Rig; 2],
    ladder: Ladder,
    /// `None` while it is hidden, so that it comes back at its right level.
    lod: Option<CarLod>,
}

impl Spot {
    fn placement(&self) -> Placement {
        Placement { origin: self.origin, rotation: Quat::from_array(self.rotation) }
    }

    /// The offset from the camera and the share of its pixels to draw, unless that is none.
    #[inline]
    fn sight(
        &mut self,
        radius: f32,
        view: Option<&SceneryView>,
        canvas: &Canvas,
    ) -> Option<(Vec3, f32)> {
        let offset = canvas.list.camera.relative(self.origin) + self.to_centre;
        let by_size =
            view.zip(self.lod.as_mut()).map_or(1.0, |(view, lod)| lod.update(view, offset, radius));
        let coverage = by_size * canvas.range.coverage(offset.length() - radius);
        (coverage > 0.0).then_some((offset, coverage))
    }
}

impl World {
    /// Adds a scenery object.
    pub fn add_object(&mut self, prop: &Prop, placement: Placement, role: Role) {
        let Scenery { still, still_rigs, still_rig_of, animated, switching } = &mut self.scenery;
        let shape = prop.coarse.as_ref().filter(|_| role.coarse).unwrap_or(&prop.shape);
        let exempt = SceneryTraits { signal: role.signal, ..prop.traits }.is_exempt();
        let spot = Spot {
            origin: placement.origin,
            rotation: placement.rotation.into(),
            to_centre: placement.rotation * shape.sphere.0,
            lod: (!exempt).then(SceneryLod::default),
        };
        let mut rig = |shape, seed: usize| self.canvas.rig(shape, false, seed as u64);
        if let Some((coarse, distance)) = prop.coarse.as_ref().zip(role.switch) {
            let (levels, ladder) = ([rig(shape, 0), rig(coarse, 0)], Ladder::two_level(distance));
            switching.push(Switching { spot, levels, ladder, lod: None });
        } else if prop.traits.animated {
            let rig = rig(shape, animated.len());
            animated.push(Animated {
                spot,
                rig,
                watches_trains: prop.watches_trains,
                ran_at: None,
            });
        } else {
            let shared = still_rig_of.entry(Arc::as_ptr(shape).addr()).or_insert_with(|| {
                still_rigs.push(rig(shape, 0));
                still_rigs.len() as u32 - 1
            });
            still.push((spot, *shared));
        }
    }

    pub(super) fn run_scenery(&mut self, camera: &Camera, dt: f32) {
        let view = self
            .settings
            .map(|settings| SceneryView::new(&settings, camera.fov, camera.size.y, dt));
        let (view, canvas, mut drawn) = (view.as_ref(), &mut self.canvas, 0);

        for (spot, rig) in &mut self.scenery.still {
            let rig = &self.scenery.still_rigs[*rig as usize];
            let Some((_, coverage)) = spot.sight(rig.radius, view, canvas) else { continue };
            drawn += usize::from(canvas.draw(rig, &spot.placement(), Stroke::whole(coverage)));
        }

        for Animated { spot, rig, watches_trains, ran_at } in &mut self.scenery.animated {
            let Some((_, coverage)) = spot.sight(rig.radius, view, canvas) else { continue };
            let (placement, in_cab) = (spot.placement(), self.occupied.is_some());
            let train =
                self.consists.scenery_inputs(self.time, watches_trains.then_some(spot.origin));
            let inputs = Inputs { camera: placement.to_local(camera.position), in_cab, ..train };
            match ran_at.replace(self.time) {
                None => rig.settle(&inputs, Layers::ALL),
                Some(then) => rig.update(&inputs, self.time - then),
            }
            drawn += usize::from(canvas.draw(rig, &placement, Stroke::whole(coverage)));
        }

        for Switching { spot, levels, ladder, lod } in &mut self.scenery.switching {
            let Some((offset, coverage)) = spot.sight(levels[0].radius, view, canvas) else {
                *lod = None;
                continue;
            };
            let view = View::from_offset(offset).zoomed(Zoom::from_fov(camera.fov));
            let frame =
                lod.get_or_insert_with(|| CarLod::new(ladder, view)).update(ladder, view, dt);
            let seen = frame.draws().fold(false, |seen, (level, dither)| {
                let stroke = Stroke { dither, ..Stroke::whole(1.0) }.thinned(coverage);
                canvas.draw(&levels[level], &spot.placement(), stroke) | seen
            });
            drawn += usize::from(seen);
        }
        canvas.list.objects = drawn;
    }
}
