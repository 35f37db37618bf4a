#![cfg_attr(all(feature = "animated", feature = "csv"), doc = include_str!("../README.md"))]
#![cfg_attr(
    not(all(feature = "animated", feature = "csv")),
    doc = "Reads train simulator models, train folders and scenes."
)]
// The readers share helpers, of which any one format uses only some.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_variables))]

mod bytes;
mod diagnostic;
mod files;
mod formats;
mod formula;
#[cfg(any(feature = "animated", feature = "train"))]
mod ini;
pub mod limits;
mod loader;
mod model;
mod motion;
pub mod openbve;
#[cfg(feature = "output")]
pub mod output;
mod reader;
mod reference;
#[cfg(feature = "route")]
pub mod route;
#[cfg(feature = "scene")]
mod scene;
mod source;
mod text;
mod texture;
mod train;
#[cfg(any(feature = "l3dobj", feature = "route", feature = "train"))]
mod xml;

pub use diagnostic::{Diagnostic, Excerpt, Severity, did_you_mean};
pub use files::{Disk, Files, MemoryFiles, normalize};
#[cfg(feature = "animated")]
pub use formats::animated::{Listed, Outline, OutlineKind, OutlineSection};
pub use formula::{
    Formula, FormulaError, Inputs, TrainState, TrainVariable, UnknownVariable, VariableSet,
};
pub use loader::{Loader, TextureFile, TextureUse};
pub use model::{Format, GltfFit, Model, ModelLight, Node, Part, State};
pub use motion::{Animation, Channel, Damping, Elapsed, Motion, Pose};
pub use railod_mesh::{self as mesh, Alpha, Glow, Material, Mesh, Surface, Texture, Vertex, glam};
pub use reference::{Reference, Role, Spelling};
#[cfg(feature = "scene")]
pub use scene::{
    Consist, FogRange, LightTable, Place, Scene, SceneCamera, SceneCar, SceneObject, SceneRoute,
    SceneTrain,
};
pub use train::{Bogie, Car, Coupler, Train};
