//! Tests of a world, and of the draw lists that it gives.

mod consists;
mod fixtures;
mod levels;
mod motion;
mod properties;
mod scenery;
