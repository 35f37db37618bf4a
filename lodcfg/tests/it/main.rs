//! Tests of the public interface.

mod faults;
mod options;
mod patterns;
mod reading;
mod revising;
mod writing;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Reads a file that must have no problems.
fn clean(bytes: impl AsRef<[u8]>) -> railod_lodcfg::LodCfg {
    let read = railod_lodcfg::LodCfg::read(bytes.as_ref());
    assert_eq!(read.diagnostics, []);
    read.value
}

fn model(distance: f32, path: &str) -> railod_lodcfg::Level {
    railod_lodcfg::Level::new(distance, false, railod_lodcfg::Object::Model(path.into()))
}

#[test]
fn public_types_are_send_and_sync() {
    use railod_lodcfg::*;
    fn shared<T: Send + Sync>() {}
    shared::<(Parsed<LodCfg>, Options, Pattern, PatternError, Revision<'_>, Writer, WriteError)>();
}
