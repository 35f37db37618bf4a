//! One car in the world.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use railod_models::Inputs;
use railod_tiers::{Dither, Frame};
use smallvec::SmallVec;

use super::TrainId;
use super::canvas::{Canvas, Stroke};
use super::rig::Rig;
use crate::{CarKind, Layer, Layers, Mount, Placement, Tint, Vehicle};

pub(super) struct Car {
    pub(super) vehicle: Arc<Vehicle>,
    /// The vehicle's, kept here to save a hop in every frame.
    pub(super) kind: Arc<CarKind>,
    pub(super) train: TrainId,
    /// Its place in that train.
    pub(super) place: usize,
    /// Whether it has been turned from the way that its own train's files give.
    pub(super) turned: bool,
    /// Indexed by [`Mount`], with any half turns applied.
    pub(super) mounts: [Placement; 4],
    /// The point that distance is measured to.
    pub(super) centre: DVec3,
    /// One for each of the kind's members. Held in place, so that a frame reads the cars in one sweep.
    pub(super) rigs: SmallVec<[Rig; 6]>,
    /// Its train's count of lamp changes when its formulas last ran; `None` before they ever have.
    pub(super) lamps_as_of: Option<u64>,
}

impl Car {
    pub(super) fn is_reversed(&self, mount: Mount) -> bool {
        let spec = &self.vehicle.spec;
        let bogie = |index: usize| spec.bogies[index].as_ref().is_some_and(|bogie| bogie.reversed);
        match mount {
            Mount::Body => spec.reversed != self.turned,
            Mount::FrontBogie => bogie(0) != self.turned,
            Mount::RearBogie => bogie(1) != self.turned,
            Mount::Coupler => false,
        }
    }

    /// How far its leading and trailing axles are ahead of its middle.
    pub(super) fn axles(&self) -> [f64; 2] {
        let [front, rear] = self.vehicle.spec.axles.map(f64::from);
        if self.is_reversed(Mount::Body) { [-rear, -front] } else { [front, rear] }
    }

    pub(super) fn body(&self) -> &Placement {
        &self.mounts[Mount::Body as usize]
    }

    pub(super) fn animate(
        &mut self,
        frame: &Frame,
        lamp_changes: u64,
        train: Inputs,
        camera: DVec3,
    ) {
        let last_run = self.lamps_as_of.replace(lamp_changes);
        if last_run == Some(lamp_changes) && !frame.animate {
            return;
        }
        for index in 0..self.rigs.len() {
            if !self.rigs[index].is_animated() {
                continue;
            }
            let mount = self.kind.members[index].mount;
            let camera = self.mounts[mount as usize].to_local(camera);
            let inputs = Inputs { camera, reversed: self.is_reversed(mount), ..train };
            let rig = &mut self.rigs[index];
            match last_run {
                None => rig.settle(&inputs, Layers::ALL),
                Some(_) if frame.animate => rig.update(&inputs, frame.elapsed.into()),
                Some(_) => rig.settle(&inputs, Layers::from(Layer::Lamp)),
            }
        }
    }

    /// `offset` runs from the camera to its centre.
    pub(super) fn draw(&self, canvas: &mut Canvas, frame: &Frame, offset: Vec3, tinted: bool) {
        let coverage = canvas.range.coverage(offset.length() - self.vehicle.spec.length / 2.0);
        if coverage == 0.0 {
            return;
        }
        let coming = &self.kind.levels[frame.level];
        let going = frame.fading_from.map_or(coming, |level| &self.kind.levels[level]);
        let [tint, old_tint] =
            [coming, going].map(|level| if tinted { level.rung.kind.into() } else { Tint::None });
        let mut seen = false;
        for (index, (&new, &old)) in coming.layers.iter().zip(&going.layers).enumerate() {
            if new.or(old).is_empty() {
                continue;
            }
            // What both levels have is drawn once, solid. The rest share out the pixels.
            let strokes = [
                Stroke { layers: new.and(old), dither: Dither::SOLID, tint },
                Stroke {
                    layers: new.without(old),
                    dither: Dither { from: 0.0, to: frame.fade },
                    tint,
                },
                Stroke {
                    layers: old.without(new),
                    dither: Dither { from: frame.fade, to: 1.0 },
                    tint: old_tint,
                },
            ];
            let placement = &self.mounts[self.kind.members[index].mount as usize];
            for stroke in strokes.into_iter().filter(|stroke| !stroke.layers.is_empty()) {
                seen |= canvas.draw(&self.rigs[index], placement, stroke.thinned(coverage));
            }
        }
        canvas.list.cars += usize::from(seen);
    }
}
