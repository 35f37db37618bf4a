//! One car in the world.

use std::sync::Arc;

use glam::DVec3;
use railod_models::{Elapsed, Inputs, VariableSet};
use smallvec::SmallVec;

use super::assets::Assets;
use super::rig::Rig;
use crate::depot::{CarKind, CarModel, LoadedCar, Mount};
use crate::ids::{LightId, TrainId};
use crate::placement::Placement;
use crate::shape::DrawShape;

/// Kept small, so that a frame reads all of a world's in one sweep.
pub(crate) struct Car {
    pub(crate) loaded: Arc<LoadedCar>,
    /// For the world's options, which may not be those that it was loaded for.
    pub(crate) kind: Arc<CarKind>,
    /// Where the kind's ladder and shapes are in the yard's lists.
    pub(crate) ladder: u32,
    pub(crate) half_length: f32,
    pub(crate) train: TrainId,
    /// Its place in that train.
    pub(crate) place: usize,
    /// Whether it has been turned from the way that its own train's files give.
    pub(crate) turned: bool,
    pub(crate) mounts: Mounts,
    /// One for each of the kind's [animated models](animated).
    pub(crate) rigs: SmallVec<[Rig; 1]>,
    pub(crate) lights: Vec<LightId>,
}

/// Where a car's models stand, with any half turns applied.
pub(crate) struct Mounts {
    body: Placement,
    /// From the second [`Mount`] on. Only near levels draw them.
    gear: Box<[Placement; 3]>,
}

impl Mounts {
    pub(crate) fn all_at(body: Placement) -> Self {
        Self { body, gear: Box::new([body; 3]) }
    }

    /// In the order of [`Mount`].
    pub(crate) fn set(&mut self, [body, gear @ ..]: [Placement; 4]) {
        (self.body, *self.gear) = (body, gear);
    }

    #[inline]
    pub(crate) fn of(&self, mount: Mount) -> &Placement {
        (mount as usize).checked_sub(1).map_or(&self.body, |gear| &self.gear[gear])
    }
}

/// One of a car's models.
pub(crate) struct Mounted<'a, F> {
    pub(crate) shape: &'a DrawShape,
    pub(crate) rig: Option<&'a mut Rig>,
    pub(crate) placement: &'a Placement,
    /// Narrows its train's inputs to it.
    pub(crate) narrow: F,
}

pub(crate) fn animated(kind: &CarKind) -> impl Iterator<Item = &CarModel> {
    kind.models.iter().filter(|model| model.shape.is_animated())
}

/// Each of a kind's models, with its rig if it has one.
#[inline]
fn with_rigs<R>(
    kind: &CarKind,
    mut rigs: impl Iterator<Item = R>,
) -> impl Iterator<Item = (&CarModel, Option<R>)> {
    kind.models
        .iter()
        .map(move |model| (model, model.shape.is_animated().then(|| rigs.next()).flatten()))
}

impl Car {
    pub(crate) fn rigs_for(kind: &CarKind, assets: &mut Assets, seed: usize) -> SmallVec<[Rig; 1]> {
        animated(kind).map(|model| Rig::new(&model.shape, assets, true, seed as u64)).collect()
    }

    pub(crate) fn models(&self) -> impl Iterator<Item = (&CarModel, Option<&Rig>)> {
        with_rigs(&self.kind, self.rigs.iter())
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
        &self.mounts.body
    }

    #[inline]
    pub(crate) fn kind_and_models(
        &mut self,
        camera: DVec3,
    ) -> (&CarKind, impl Iterator<Item = Mounted<'_, impl Fn(Inputs) -> Inputs>>) {
        let (loaded, turned, mounts) = (&self.loaded, self.turned, &self.mounts);
        let models = with_rigs(&self.kind, self.rigs.iter_mut()).map(move |(model, rig)| {
            let placement = mounts.of(model.mount);
            let narrow = narrowing(move |train| Inputs {
                camera: placement.to_local(camera),
                reversed: is_reversed(loaded, turned, model.mount),
                ..train
            });
            Mounted { shape: &model.shape, rig, placement, narrow }
        });
        (&self.kind, models)
    }

    pub(crate) fn rigs_seen_from(
        &mut self,
        camera: DVec3,
    ) -> impl Iterator<Item = (&mut Rig, impl Fn(Inputs) -> Inputs)> {
        self.kind_and_models(camera).1.filter_map(|model| Some((model.rig?, model.narrow)))
    }

    pub(crate) fn before_change(
        &mut self,
        changing: VariableSet,
        train: Inputs,
        camera: DVec3,
        now: Elapsed,
    ) {
        for (rig, narrow) in self.rigs_seen_from(camera) {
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
