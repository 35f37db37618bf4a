#![doc = include_str!("../README.md")]

mod camera;
mod convert;
mod depot;
#[cfg(feature = "wgpu")]
mod gpu;
mod layer;
mod library;
mod list;
mod options;
mod placement;
mod shape;
mod sky;
mod world;

pub use camera::Camera;
pub use convert::car::{Placed, part_path};
pub use convert::light::Fitting;
pub use convert::lodcfg::cfg_diagnostic;
pub use depot::{
    CarKind, Cost, Depot, Level, Member, Mount, Prop, Staged, Stock, TrainOptions, Vehicle,
};
#[cfg(feature = "wgpu")]
pub use gpu::{Gpu, GpuError, Picture, Renderer};
pub use layer::{Layer, Layers};
pub use library::Library;
pub use list::{Batch, DrawList, Instance, JointPose, Lighting, Profile, Sprite, Tint};
pub use options::{BadVariable, Options};
pub use placement::Placement;
pub use shape::{Group, JointState, Pass, Shape, Vertex};
pub use sky::{Sky, tone_map};
pub use world::{Change, Environment, Hit, Role, TrainId, World};
