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
mod picture;
mod ring;
mod sight;
mod sources;
mod summary;
mod text;

pub use bake::{Progress, bake};
pub use error::Error;
pub use gauge::{CLASS_COLORS, Gauge};
pub use options::{BakeOptions, Simulator};
pub use picture::Picture;
pub use ring::Comparison;
pub use summary::{Baked, BakedKind, LeftAlone, Row};
