//! Real trains and scenery. These tests need `RAILOD_CORPUS`, and are ignored by default.

use std::path::{Path, PathBuf};

use glam::Vec3;
use railod_models::{Disk, Loader, Mesh, Model, Severity};
use serde_json::Value;

fn corpus() -> PathBuf {
    std::env::var_os("RAILOD_CORPUS").expect("RAILOD_CORPUS names the corpus folder").into()
}

/// How a model differs from a line of `expected.jsonl`.
fn differences(model: &Model, expected: &Value) -> Vec<String> {
    let meshes = || model.at_rest().map(|(mesh, _)| mesh);
    let surfaces = meshes().flat_map(|mesh| &mesh.surfaces);
    let counts = [
        ("faces", meshes().map(Mesh::polygons).sum()),
        ("triangles", meshes().map(Mesh::triangles).sum()),
        ("lit_faces", meshes().map(Mesh::lit_polygons).sum()),
        ("textures", surfaces.filter(|surface| surface.material.day.is_some()).count()),
    ];
    let mut differences = Vec::new();
    let mut check = |name: &str, agrees: bool, found: &dyn std::fmt::Debug| {
        if !agrees {
            differences.push(format!("{name} is {found:?}, not {}", expected[name]));
        }
    };
    for (name, count) in counts {
        check(name, expected.get(name).is_none_or(|wanted| *wanted == count), &count);
    }
    let (area, wanted) =
        (meshes().map(Mesh::area).sum::<f64>(), expected["area"].as_f64().unwrap());
    check("area", (area - wanted).abs() <= (0.001 * wanted).max(1e-5), &area);
    let (min, max) = model.bounds().map(|at| (at.min, at.max)).unzip();
    for (name, corner) in [("min", min), ("max", max)] {
        let wanted: Option<[f32; 3]> = serde_json::from_value(expected[name].clone()).unwrap();
        let close = corner.zip(wanted).is_some_and(|(a, b)| a.abs_diff_eq(Vec3::from(b), 0.001));
        check(name, close || (corner.is_none() && wanted.is_none()), &corner);
    }
    differences
}

/// Checks every line of a file of figures in a folder.
fn agrees_with_reference(folder: &Path, figures: &str) {
    let lines = std::fs::read_to_string(folder.join(figures)).unwrap();
    let (loader, mut faults) = (Loader::new(Disk), Vec::new());
    for line in lines.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let path = expected["path"].as_str().unwrap();
        match loader.model(&folder.join(path)) {
            Ok(model) => {
                faults.extend(differences(&model, &expected).iter().map(|d| format!("{path}: {d}")))
            }
            Err(error) => faults.push(error.to_string()),
        }
    }
    assert!(!lines.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs RAILOD_CORPUS"]
fn every_model_has_its_reference_figures() {
    agrees_with_reference(&corpus(), "expected.jsonl");
    agrees_with_reference(&corpus(), "expected-gltf.jsonl");
}

#[test]
fn awkward_files_have_their_reference_figures() {
    agrees_with_reference(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"),
        "expected.jsonl",
    );
}

#[test]
#[ignore = "needs RAILOD_CORPUS"]
fn sound_trains_load_without_a_warning() {
    let trains = [
        ("c751a/alstom-metropolis-c751a", 79, &[false, false, false, true, true, true][..]),
        ("hk-lrv-p4-NC/HKTSS MTR Light Rail Phase IV (Coupled-Set)", 383, &[false; 2]),
        ("br-class-323/Train/bve-train-br-class-323-unrefurb", 1, &[false; 3]),
    ];
    for (folder, parts, reversed) in trains {
        let loader = Loader::new(Disk);
        let cars = loader.train(&corpus().join(folder)).unwrap().cars;
        assert_eq!(cars[0].exterior.parts.len(), parts);
        assert_eq!(Vec::from_iter(cars.iter().map(|car| car.reversed)), reversed);
        let diagnostics = loader.take_diagnostics();
        assert!(diagnostics.iter().all(|d| d.severity == Severity::Note), "{diagnostics:#?}");
    }
}
