//! Tests of a world, and of the draw lists that it gives.

mod catch_up;
mod consists;
mod fixtures;
mod ids;
mod lamps;
mod levels;
mod motion;
mod poses;
mod properties;
mod quality;
mod reloading;
mod route;
mod scenery;
mod soak;
mod views;
