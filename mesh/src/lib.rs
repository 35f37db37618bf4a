#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod blend;
mod bounds;
mod camera;
mod face;
mod frustum;
mod halving;
mod holes;
mod host;
mod material;
mod mesh;
mod mips;
mod pack;
mod picture;
mod raster;
mod square;
pub mod srgb;
mod survey;
mod texture;
mod triangle;

pub use blend::{Blend, CUT_OUT_THRESHOLD, SOLID_ALPHA, cut_out_cover, dither_threshold};
pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use face::{Face, Fragment};
pub use frustum::ViewVolume;
pub use glam;
pub use host::{
    Attribute, Axis, Convention, Handedness, HostMesh, HostMeshError, Indices, Winding,
};
pub use material::{Glow, Material, TimeOfDay};
pub use mesh::{Mesh, Surface, Vertex, VertexColor};
pub use mips::Mip;
pub use pack::{Cell, pack};
pub use picture::Picture;
pub use raster::{Frame, RenderOptions, Scan, Value, render, render_supersampled, render_with};
pub use survey::{Grid, LampPoint, Side, SideMap, Survey, SurveyHit};
pub use texture::{Alpha, Texture};
pub use triangle::Triangle;
