#![doc = include_str!("../README.md")]

mod b3d;
mod bake;
mod copy;
mod error;
pub mod export;
mod gauge;
mod interior;
mod levels;
mod middle;
mod options;
mod png;
mod sight;
mod sources;
mod summary;
mod text;
mod viewpoints;

pub use bake::{Progress, bake};
pub use error::Error;
pub use gauge::{CLASS_COLORS, Gauge};
pub use options::{BakeOptions, Simulator};
pub use png::to_png;
pub use railod_mesh::Picture;
pub use summary::{Baked, BakedKind, LeftAlone, Row};
pub use viewpoints::Comparison;
