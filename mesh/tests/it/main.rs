//! Tests of the public interface.

mod blending;
mod camera;
mod host;
mod pack;
mod raster;
mod shapes;
mod survey;
mod texture;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn public_types_are_send_and_sync() {
    use railod_mesh::*;
    fn shared<T: Send + Sync>() {}
    shared::<(Mesh, Material, Texture, Mip<'_>, Face<'_>, Fragment<'_>, Survey, Scan)>();
    shared::<(Camera, ViewVolume, Frame<f32>, RenderOptions, Picture)>();
    shared::<(Convention, HostMesh<'_>, HostMeshError)>();
}
