//! Prints each level's error for a train's first car: `cargo run -p railod-bake --example measure -- TRAIN`.

use std::error::Error;

use railod_bake::Gauge;
use railod_models::{Disk, Loader};
use railod_render::{Depot, Options, TrainOptions};
use railod_tiers::Preset;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/train").into());
    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let train =
        depot.train(path.as_ref(), &TrainOptions::default()).map_err(|cause| cause.message)?;
    let kind = &train.cars[0].kind;
    let gauge = Gauge::new(kind);
    for level in &kind.levels {
        println!(
            "{:?} from {} m: error {:.3}",
            level.rung.kind,
            level.rung.start,
            gauge.error(level)
        );
    }
    let far = gauge.far_model();
    println!(
        "a far model of {} triangles at 200 m: error {:.3}",
        far.triangles.len(),
        gauge.model_error(&far, 200.0)
    );
    Ok(())
}
