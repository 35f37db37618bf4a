//! Sorting, on small cars that the tests build.

mod cars;
mod dark_box;
mod lamps;
mod properties;
mod rules;
