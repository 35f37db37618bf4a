//! Prints what a model file or a train folder holds, and what is wrong with it.
//!
//! `cargo run -p railod-models --example describe -- PATH`

use std::path::PathBuf;
use std::process::ExitCode;

use railod_models::{Disk, Loader};

fn main() -> ExitCode {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/mdl/tank-wagon.mdl");
    let path = PathBuf::from(std::env::args_os().nth(1).unwrap_or(sample.into()));

    let loader = Loader::new(Disk);
    let train = loader.train(&path);
    for diagnostic in loader.take_diagnostics() {
        eprintln!("{}: {diagnostic}", diagnostic.severity);
    }
    let Ok(train) = train.inspect_err(|error| eprintln!("error: {error}")) else {
        return ExitCode::FAILURE;
    };
    for (index, car) in train.cars.iter().enumerate() {
        let model = &car.exterior;
        let triangles: usize = model.at_rest().map(|(mesh, _)| mesh.triangles()).sum();
        let turned = if car.reversed { ", reversed" } else { "" };
        println!(
            "car {index}: {:.2} x {:.2} x {:.2} m{turned}, {} parts, {triangles} triangles, reads {:?}",
            car.width,
            car.height,
            car.length,
            model.parts.len(),
            model.variables(),
        );
    }
    ExitCode::SUCCESS
}
