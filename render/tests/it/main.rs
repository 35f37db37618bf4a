//! Tests of the draw list, and of the pictures that wgpu makes of it.

mod consists;
mod fixtures;
mod levels;
#[cfg(feature = "wgpu")]
mod lights;
mod motion;
#[cfg(feature = "wgpu")]
mod pictures;
mod properties;
mod scenery;
