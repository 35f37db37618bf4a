//! Tests of the pictures that wgpu makes of a draw list.

mod blending;
mod fixtures;
mod host;
mod lights;
mod pictures;
mod reduced;
mod route;
mod uploads;
mod weak;
