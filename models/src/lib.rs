//! Reads train simulator models, train folders and scenes.

#![allow(dead_code)]

mod color;
mod diagnostic;
mod formula;
pub mod limits;
mod mesh;
mod model;
mod motion;
mod scene;
mod source;
mod text;
mod texture;
mod train;

pub use color::{linear_to_srgb, srgb_to_linear};
pub use diagnostic::{Diagnostic, Excerpt, Severity, did_you_mean};
pub use formula::{Formula, FormulaError, Inputs, TrainState, UnknownVariable};
pub use mesh::{Glow, Material, Mesh, Surface, Vertex};
pub use model::{Format, Model, Part, State};
pub use motion::{Animation, Channel, Damping, Motion, Pose};
pub use scene::{
    Consist, FlareSprite, FlareTable, Fog, Kelvin, LightTable, LightsFile, Place, Scene,
    SceneCamera, SceneCar, SceneObject, SceneTrain, SpriteShape,
};
pub use texture::{Alpha, Texture};
pub use train::{Bogie, Car, Coupler, Train};
