#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bands;
mod car;
mod far;
mod gear;
mod look;
mod pack;
mod quads;
mod raster;
mod relief;
mod scene;
mod series;
mod srgb;
mod texture;

pub use bands::{BOX_TRIANGLES, box_stand_in};
pub use car::{Car, Lamp};
pub use far::{FAR_TRIANGLES, far_model};
pub use pack::{Cell, pack};
pub use raster::{Camera, Fragment, Frame, Lens, Value, render};
pub use scene::{Blend, Glow, Material, Scene, Triangle, Vertex};
pub use texture::Texture;
