#![doc = include_str!("../README.md")]

mod atlas;
mod bake;
mod cancel;
mod candidate;
mod copy;
mod error;
pub mod export;
mod far;
mod figure;
mod gauge;
mod interior;
mod ladder;
mod merge;
mod options;
mod png;
mod route;
mod sets;
mod shrink;
mod sight;
mod sources;
mod states;
mod summary;
mod text;
mod viewpoints;

pub use bake::{Progress, bake};
pub use cancel::Cancel;
pub use error::Error;
pub use gauge::{CLASS_COLORS, Gauge};
pub use options::{BakeOptions, GltfOptions, LastLevel, Simulator};
pub use png::to_png;
pub use railod_mesh::Picture;
pub use route::{BakedRoute, BakedRoutes, DrawsAt, ErrorAt, RouteOptions, bake_routes};
pub use shrink::{ShrunkTexture, TextureBudget};
pub use summary::{Baked, BakedKind, LeftAlone, Row};
pub use viewpoints::{Comparison, picture_error};
