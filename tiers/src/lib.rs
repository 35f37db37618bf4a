#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod car;
mod clocks;
mod draw_distance;
mod fleet;
mod frame;
mod ladder;
mod layers;
mod level;
mod preset;
mod scenery;
mod status;
mod view;

pub use car::CarLod;
pub use draw_distance::{DrawDistance, Fog};
pub use fleet::{Fleet, FleetBlock, FleetFull, FleetView};
pub use frame::{Dither, Frame};
pub use glam;
pub use ladder::{Ladder, MAX_LEVELS};
pub use layers::{Layer, Layers, LightPlace, Piece, Portion, Portions};
pub use level::{Content, CustomLevel, LevelKind, Rung, Switches};
pub use preset::{Preset, Settings, UnknownPreset};
pub use scenery::{SceneryLod, SceneryTraits, SceneryView};
pub use view::{View, Zoom};

/// A level is left inward below this share of the distance where it starts.
pub const HYSTERESIS: f32 = 0.9;

/// The least time between two changes of level, in seconds.
pub const DWELL: f32 = 0.5;
