//! One car in the world.

use std::sync::Arc;

use glam::DVec3;
use railod_models::{Elapsed, Inputs, VariableSet};
use smallvec::SmallVec;

use super::assets::Assets;
use super::rig::Rig;
use crate::depot::{CarKind, LoadedCar, Mount};
use crate::ids::{LightId, TrainId};
use crate::placement::Placement;

pub(crate) struct Car {
    pub(crate) loaded: Arc<LoadedCar>,
    /// For the world's options, which may not be those that it was loaded for.
    pub(crate) kind: Arc<CarKind>,
    /// Where the kind's ladder is in the yard's list.
    pub(crate) ladder: u32,
    pub(crate) half_length: f32,
    pub(crate) train: TrainId,
    /// Its place in that train.
    pub(crate) place: usize,
    /// Whether it has been turned from the way that its own train's files give.
    pub(crate) turned: bool,
    /// Indexed by [`Mount`], with any half turns applied.
    pub(crate) mounts: [Placement; 4],
    /// One for each of the kind's models. Held in place, so that a frame reads the cars in one sweep.
    pub(crate) rigs: SmallVec<[Rig; 6]>,
    pub(crate) lights: Vec<LightId>,
}

impl Car {
    pub(crate) fn rigs_for(kind: &CarKind, assets: &mut Assets, seed: usize) -> SmallVec<[Rig; 6]> {
        kind.models.iter().map(|model| Rig::new(&model.shape, assets, true, seed as u64)).collect()
    }

    pub(crate) fn is_reversed(&self, mount: Mount) -> bool {
        is_reversed(&self.loaded, self.turned, mount)
    }

    /// How far its leading and trailing axles are ahead of its middle.
    pub(crate) fn axles(&self) -> [f64; 2] {
        let [front, rear] = self.loaded.spec.axles.map(f64::from);
        if self.is_reversed(Mount::Body) { [-rear, -front] } else { [front, rear] }
    }

    pub(crate) fn body(&self) -> &Placement {
        &self.mounts[Mount::Body as usize]
    }

    /// Its kind; and each rig, with where it stands and a function that narrows its train's inputs to it.
    #[inline]
    pub(crate) fn kind_and_rigs(
        &mut self,
        camera: DVec3,
    ) -> (&CarKind, impl Iterator<Item = (&mut Rig, &Placement, impl Fn(Inputs) -> Inputs)>) {
        let (loaded, turned, mounts) = (&self.loaded, self.turned, &self.mounts);
        let rigs = self.rigs.iter_mut().zip(&self.kind.models).map(move |(rig, model)| {
            let placement = &mounts[model.mount as usize];
            let narrow = narrowing(move |train| Inputs {
                camera: placement.to_local(camera),
                reversed: is_reversed(loaded, turned, model.mount),
                ..train
            });
            (rig, placement, narrow)
        });
        (&self.kind, rigs)
    }

    pub(crate) fn before_change(
        &mut self,
        changing: VariableSet,
        train: Inputs,
        camera: DVec3,
        now: Elapsed,
    ) {
        for (rig, _, narrow) in self.kind_and_rigs(camera).1 {
            rig.before_change(changing, || narrow(train), now);
        }
    }
}

/// Ties a closure's result to its argument's lifetime.
fn narrowing<F: Fn(Inputs) -> Inputs>(narrow: F) -> F {
    narrow
}

fn is_reversed(car: &LoadedCar, turned: bool, mount: Mount) -> bool {
    let bogie = |index: usize| car.spec.bogies[index].as_ref().is_some_and(|bogie| bogie.reversed);
    match mount {
        Mount::Body => car.spec.reversed != turned,
        Mount::FrontBogie => bogie(0) != turned,
        Mount::RearBogie => bogie(1) != turned,
        Mount::Coupler => false,
    }
}
