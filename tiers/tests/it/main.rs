//! Tests of the public interface.

mod car;
mod fleet;
mod ladder;
mod layers;
mod paths;
mod scenery;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn model(distance: f32) -> railod_tiers::CustomLevel {
    railod_tiers::CustomLevel { distance, fixed: false, content: railod_tiers::Content::Model }
}

#[test]
fn public_types_are_send_and_sync() {
    use railod_tiers::*;
    fn shared<T: Send + Sync>() {}
    shared::<(CarLod, Fleet<Vec<FleetBlock>>, Frame, Ladder, Portions, Settings)>();
    shared::<(SceneryLod, SceneryView, DrawDistance, UnknownPreset)>();
}
