//! Tests of the pictures that wgpu makes of a draw list.

mod fixtures;
mod lights;
mod pictures;
