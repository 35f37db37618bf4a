#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod boxes;
mod depot;
mod environment;
mod error;
mod host_car;
mod ids;
mod library;
mod light_asset;
mod list;
mod options;
mod placement;
mod prefetch;
mod route;
mod scene;
mod shape;
mod sky;
mod state;
mod view;
mod world;

pub use depot::{
    CarKind, CarLevel, CarModel, Cost, Depot, LoadedCar, LoadedTrain, Mount, Placed, Prop,
    TrainOptions, cfg_diagnostic, part_override, part_path, settled_poses,
};
pub use environment::Environment;
pub use error::{OffTheLine, WorldError};
pub use host_car::{HostCar, StandIn};
pub use ids::{AssetId, LightId, ObjectId, ShapeId, TextureId, TrainId, ViewId};
pub use library::{Library, LibraryChanges};
pub use light_asset::LightAsset;
pub use list::{Batch, DrawList, Instance, JointPose, Lighting, Pane, Profile, Sprite, Tint};
pub use options::{BadVariable, Options};
pub use placement::{CarPose, LinePlace, Placement, TrackPoint};
pub use railod_mesh::{Blend, Camera, Lens, Picture, glam};
pub use railod_tiers::{Layer, Layers, Piece};
pub use route::{LoadedRoute, RouteLight, TrackWindow, VIEWING_DISTANCE};
pub use scene::LoadedScene;
pub use shape::{DrawShape, Group, JointState, ShapeVertex};
pub use sky::{Sky, tone_map};
pub use state::Role;
pub use view::{Change, ViewOptions};
pub use world::{Hit, RouteHit, World};
pub use {
    railod_classify as classify, railod_lights as lights, railod_lodcfg as lodcfg,
    railod_mesh as mesh, railod_models as models, railod_standin as standin, railod_tiers as tiers,
};
