#![doc = include_str!("../README.md")]
#![expect(unsafe_code, reason = "exporting a name is unsafe, and `boundary` reads C's pointers")]
#![expect(missing_docs, reason = "a field that is its name gets no comment in the header")]

mod boundary;

// The header follows this order.
pub mod status;

pub mod vectors;

pub mod settings;

pub mod lod_cfg;

pub mod ladder;

pub mod fleet;

pub mod scenery;

pub mod mesh;

pub mod sorting;

pub mod lights;

pub mod selector;

pub mod files;

pub mod depot;

pub mod world;

pub mod trains;

pub mod views;

pub mod draw_list;
