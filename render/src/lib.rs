#![cfg_attr(feature = "wgpu", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "wgpu"), doc = "railod-world, without the wgpu renderer.")]
#![forbid(unsafe_code)]

pub use railod_world::*;

#[cfg(feature = "wgpu")]
mod gpu;
#[cfg(feature = "wgpu")]
pub use {
    gpu::{DepthRange, Gpu, GpuError, PassLayout, Renderer, ViewPass},
    wgpu,
};
