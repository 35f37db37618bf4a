#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bands;
mod car;
mod dark_box;
mod far;
mod gear;
mod look;
mod quads;
mod relief;
mod series;
mod subject;
mod walls;

pub use bands::BOX_TRIANGLES;
pub use car::{Car, Scene, box_stand_in, far_model};
pub use far::{FAR_TRIANGLES, is_shadow};
pub use railod_mesh::{self as mesh, Camera, Frame, LampPoint, Lens, Material, glam, render};
pub use subject::Subject;
