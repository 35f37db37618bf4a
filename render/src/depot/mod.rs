//! Turns files into what a world draws, once each.

mod cfg;
mod dump;
mod exterior;
mod headcount;
mod kind;
mod prop;
mod scene;
mod train;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use railod_classify::is_mostly_lit;
use railod_models::{Inputs, Loader, Model, Motion, Pose, TrainState};

pub use self::kind::{CarKind, Cost, Level, Member, Mount};
pub use self::prop::Prop;
pub use self::scene::Staged;
pub use self::train::{Stock, TrainOptions, Vehicle};
use crate::convert::car::{Placed, lamp_spots};
use crate::{Layer, Options, Shape};

/// Loads trains, scenery and scenes for one set of [`Options`].
///
/// What can be worked round is reported to the [loader](Self::loader), and does not fail a load.
pub struct Depot {
    loader: Loader,
    options: Options,
    /// In the order of loading.
    trains: Vec<(PathBuf, TrainOptions, Arc<Stock>)>,
    props: HashMap<PathBuf, Arc<Prop>>,
    /// By the address of the model, which the shape keeps alive.
    plain_shapes: HashMap<usize, Arc<Shape>>,
}

impl Depot {
    /// A depot that reads files through `loader`.
    pub fn new(loader: Loader, options: Options) -> Self {
        Self {
            loader,
            options,
            trains: Vec::new(),
            props: HashMap::new(),
            plain_shapes: HashMap::new(),
        }
    }

    /// Has the diagnostics, and knows which files were read.
    pub fn loader(&self) -> &Loader {
        &self.loader
    }

    /// The options that everything is loaded for.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Every train loaded so far.
    pub fn trains(&self) -> impl Iterator<Item = &Arc<Stock>> {
        self.trains.iter().map(|(.., stock)| stock)
    }

    /// The shape of a model whose parts are not sorted.
    fn plain_shape(&mut self, model: &Arc<Model>) -> Arc<Shape> {
        let address = Arc::as_ptr(model).addr();
        Arc::clone(self.plain_shapes.entry(address).or_insert_with(|| Arc::new(plain_shape(model))))
    }
}

/// Parts that are mostly lit count as lamps, so that they follow the train's lights when it is far away.
fn plain_shape(model: &Arc<Model>) -> Shape {
    let layers = model.parts.iter().map(|part| {
        let lit = part
            .states
            .iter()
            .flatten()
            .any(|state| is_mostly_lit(state.mesh.lit_faces(), state.mesh.faces()));
        if lit { Layer::Lamp } else { Layer::Body }
    });
    let poses = settled_poses(model, 0, 1);
    let lamps = lamp_spots(&Placed { model, poses: &poses, transform: Default::default() });
    Shape::new(Arc::clone(model), layers.collect(), &lamps)
}

/// Each part's pose on car `car` of `cars`, in the default train state and seen from close by.
fn settled_poses(model: &Model, car: usize, cars: usize) -> Vec<Pose> {
    let state = TrainState::default();
    let inputs = Inputs { car: Some(car), cars, ..Inputs::new(&state) };
    let settle = |part| {
        let mut motion = Motion::new(part, true, 0);
        motion.settle(part, &inputs);
        motion.pose()
    };
    model.parts.iter().map(settle).collect()
}
