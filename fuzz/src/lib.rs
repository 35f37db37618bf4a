//! What the fuzz targets share: inputs made from bytes, and the invariants of `railod-models`.

mod input;
mod invariants;
mod meshes;

pub use input::{Input, loader, pieces};
pub use invariants::{check_diagnostics, check_model, check_texture, load_and_check};
