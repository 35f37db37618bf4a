//! Tests of the public API, a module for each format.

mod animated;
mod corpus;
mod csv;
mod dds;
mod decoding;
mod formula;
mod l3dobj;
mod limits;
mod loader;
mod mdl;
mod obj;
mod output;
mod properties;
mod references;
mod scene;
mod shape;
mod support;
mod textures;
mod train;
mod x;
