//! The sizes past which a file is refused. Each lies well above real content.

/// Bytes in a file, and in what a compressed model or texture inflates to.
pub const FILE_BYTES: usize = 128 << 20;
/// Bytes in an `.animated`, XML or TOML file or a train's settings, which cost more to hold.
pub const SETTINGS_BYTES: usize = 32 << 20;
/// Bytes in a line of a B3D, CSV, OBJ or MDL file.
pub const LINE_BYTES: usize = 1 << 20;
/// Pixels along one side of an image.
pub const IMAGE_SIDE: u32 = 16_384;
/// Pixels in an image: 8192 x 8192.
pub const IMAGE_PIXELS: u64 = 1 << 26;
/// Bytes of decoded textures that one loader holds.
pub const TEXTURE_BYTES: u64 = 8 << 30;
/// Depth of includes, `Refer`s, frames and blocks.
pub const DEPTH: usize = 64;
/// Triangles in a model after expansion, over all its parts and states.
pub const TRIANGLES: usize = 4_000_000;
/// Vertices in a static file.
pub const VERTICES: usize = 8_000_000;
/// Parts in an `.animated` model after expansion.
pub const PARTS: usize = 20_000;
/// States of those parts; and surfaces, transforms or blocks in a static file, after expansion.
pub const PIECES: usize = 1_000_000;
/// Components and primitives written in an MDL file.
pub const MDL_BLOCKS: usize = 250_000;
/// Sides, slices or steps of a generated shape, and corners of an MDL polygon.
pub const SIDES: usize = 4_096;
/// Depth of brackets in a formula.
pub const FORMULA_DEPTH: usize = 256;
/// Bytes in a formula.
pub const FORMULA_BYTES: usize = 1 << 16;
/// Numbers, names and operators in all the formulas of a model after expansion.
pub const FORMULA_TERMS: usize = 1_000_000;
/// Cars in a train.
pub const CARS: usize = 1_000;
/// Lights in a scene or `lights.toml`.
pub const LIGHTS: usize = 200_000;
/// Expressions in a route, track positions among them, after its includes.
pub const EXPRESSIONS: usize = 8_000_000;
/// Bytes that a route's reader takes in: each file, each expression that runs, and that expression
/// again for each `$` in it.
pub const ROUTE_BYTES: usize = 384 << 20;
/// Files named by a route's `$Include`s, each time that one runs.
pub const INCLUDES: usize = 2_000_000;
/// `Structure`, `Signal` and `Cycle` commands in a route.
pub const DEFINITIONS: usize = 250_000;
/// Metres in a track position.
pub const TRACK_POSITION: f64 = 1e7;
/// Metres in a route's block.
pub const BLOCK_LENGTH: std::ops::RangeInclusive<f64> = 0.1..=1e4;
/// Blocks in a route.
pub const BLOCKS: usize = 2_000_000;
/// The index of a rail.
pub const RAIL_INDEX: usize = 1_000_000;
/// Blocks in which a rail, or its wall, dike or poles, change, summed over the rails.
pub const RAIL_CHANGES: usize = 2_000_000;
/// Blocks that a rail runs through, summed over the rails.
pub const RAIL_BLOCKS: usize = 16_000_000;
/// Objects placed in a route, each part of an `.animated` file counting as one.
pub const PLACEMENTS: usize = 8_000_000;
/// Vertices and triangles in a route's stretched, mirrored and signal meshes.
pub const RESHAPED: usize = 16_000_000;
/// The size of a number or a length in a route's command. A larger one counts as 0.
pub const ROUTE_NUMBER: f64 = 1e9;
/// Metres from a model's origin. A face that reaches farther is left out.
pub const COORDINATE: f32 = 1e7;
/// Diagnostics kept for one file.
pub const DIAGNOSTICS: usize = 100;
