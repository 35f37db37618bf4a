//! Draws a draw list with wgpu.

mod adapters;
mod ahead;
mod atlas;
mod backlog;
mod device;
mod layout;
mod pages;
mod picture;
mod pipelines;
mod programs;
mod readback;
mod renderer;
mod resident;
mod shown;
mod stream;
mod targets;
mod texels;
mod uniforms;
mod vertex;
mod view_pass;

pub use device::{Gpu, GpuError};
pub use layout::{DepthRange, PassLayout};
pub use renderer::Renderer;
pub use view_pass::ViewPass;
