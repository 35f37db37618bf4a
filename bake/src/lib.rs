#![doc = include_str!("../README.md")]

mod b3d;
mod bake;
mod error;
mod gauge;
mod interior;
mod levels;
mod middle;
mod obnd;
mod openbve;
mod output;
mod picture;
mod ring;
mod sight;
mod summary;

pub use bake::{BakeOptions, Progress, Simulator, bake};
pub use error::Error;
pub use gauge::{CLASS_COLORS, Gauge};
pub use picture::Picture;
pub use ring::Comparison;
pub use summary::{Baked, BakedKind, LeftAlone, Row};
