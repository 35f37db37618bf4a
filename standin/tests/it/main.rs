//! The rasteriser and both stand-ins, on small cars that the tests build.

mod bands;
mod cars;
mod far;
mod properties;
mod raster;
