#![cfg_attr(all(feature = "animated", feature = "csv"), doc = include_str!("../README.md"))]
#![cfg_attr(
    not(all(feature = "animated", feature = "csv")),
    doc = "Reads train simulator models, train folders and scenes."
)]
// The readers share helpers, of which any one format uses only some.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_variables))]

mod bytes;
mod color;
mod diagnostic;
mod files;
mod formats;
mod formula;
#[cfg(any(feature = "animated", feature = "train"))]
mod ini;
pub mod limits;
mod loader;
mod mesh;
mod model;
mod motion;
#[cfg(feature = "output")]
pub mod output;
mod reader;
mod reference;
mod scene;
mod source;
mod text;
mod texture;
mod train;
#[cfg(any(feature = "l3dobj", feature = "train"))]
mod xml;

pub use color::{linear_to_srgb, srgb_to_linear};
pub use diagnostic::{Diagnostic, Excerpt, Severity, did_you_mean};
pub use files::{Disk, Files, MemoryFiles, normalize};
#[cfg(feature = "animated")]
pub use formats::animated::{Listed, Outline, OutlineKind, OutlineSection};
pub use formula::{Formula, FormulaError, Inputs, TrainState, UnknownVariable};
pub use loader::Loader;
pub use mesh::{Glow, Material, Mesh, Surface, Vertex};
pub use model::{Format, Model, Part, State};
pub use motion::{Animation, Channel, Damping, Motion, Pose};
pub use reference::{Reference, Role, Spelling};
pub use scene::{
    Consist, FlareSprite, FlareTable, Fog, Kelvin, LightTable, LightsFile, Place, Scene,
    SceneCamera, SceneCar, SceneObject, SceneTrain, SpriteShape,
};
pub use texture::{Alpha, Texture};
pub use train::{Bogie, Car, Coupler, Train};
