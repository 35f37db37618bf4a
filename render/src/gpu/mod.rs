//! Draws a draw list with wgpu.

mod atlas;
mod device;
mod frame;
mod geometry;
mod mips;
mod picture;
mod pipelines;
mod renderer;
mod stream;

pub use device::{Gpu, GpuError};
pub use picture::Picture;
pub use renderer::Renderer;
