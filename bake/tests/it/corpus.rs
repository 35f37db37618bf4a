//! Real trains, from the folder that `RAILOD_CORPUS` names.

use std::path::PathBuf;

use railod_bake::{BakeOptions, Gauge, LeftAlone, Simulator, bake};
use railod_render::TrainOptions;
use railod_tiers::LevelKind;

use crate::train::load;

const C751A: &str = "c751a/alstom-metropolis-c751a";
const LRV: &str = "hk-lrv-p4-NC/HKTSS MTR Light Rail Phase IV (Coupled-Set)";
const CLASS_323: &str = "br-class-323/Train/bve-train-br-class-323-unrefurb";

fn corpus(train: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RAILOD_CORPUS").expect("RAILOD_CORPUS is set")).join(train)
}

#[test]
#[ignore = "needs the corpus"]
fn far_models_have_under_half_the_error_of_the_box() {
    for train in [C751A, LRV, CLASS_323, "crh1a-NC", "jnr-d51/d51/d51.animated"] {
        let (stock, _) = load(&corpus(train), TrainOptions::default());
        let kind = &stock.cars[0].kind;
        let gauge = Gauge::new(kind);
        let far = gauge.far_model();
        let the_box =
            kind.levels.iter().find(|level| level.rung.kind == LevelKind::StandIn).unwrap();
        let (error, box_error) = (gauge.model_error(&far, 200.0), gauge.error_at(the_box, 200.0));
        assert!(
            (1..=300).contains(&far.triangles.len()) && error < 0.2 && error < box_error / 2.0,
            "{train}: {error}, box {box_error}"
        );
        assert!(gauge.model_error(&gauge.middle_model(), 200.0) < 0.1, "{train}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn cheap_cars_are_left_alone() {
    let out = tempfile::tempdir().unwrap();
    let options = BakeOptions { out: Some(out.path().into()), ..BakeOptions::default() };
    let baked =
        bake(&load(&corpus(CLASS_323), TrainOptions::default()).0, &options, &|_| {}).unwrap();
    assert_eq!(baked.kinds.iter().filter(|kind| kind.after == Err(LeftAlone::Cheap)).count(), 3);
}

#[test]
#[ignore = "needs the corpus"]
fn a_copy_for_openbve_has_every_part_and_no_new_warning() {
    for train in [C751A, LRV] {
        let out = tempfile::tempdir().unwrap();
        let (original, old_warnings) = load(&corpus(train), TrainOptions::default());
        let options = BakeOptions {
            out: Some(out.path().into()),
            simulator: Simulator::OpenBve,
            ..BakeOptions::default()
        };
        bake(&original, &options, &|_| {}).unwrap();
        let (copy, warnings) = load(out.path(), TrainOptions::default());
        assert!(warnings.len() <= old_warnings.len(), "{warnings:#?}");
        assert!(warnings.iter().all(|warning| !warning.contains("baked_car")), "{warnings:#?}");
        for (old, new) in original.cars.iter().zip(&copy.cars) {
            assert_eq!(new.spec.exterior.parts.len(), old.spec.exterior.parts.len() + 1, "{train}");
            let [old, new] =
                [old, new].map(|car| car.kind.cost(&car.kind.levels[0], None).triangles);
            assert_eq!(new, old, "{train}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_baked_car_as_read_back_has_under_half_the_error_of_its_box() {
    for train in [C751A, LRV, "crh1a-NC"] {
        let out = tempfile::tempdir().unwrap();
        let (original, _) = load(&corpus(train), TrainOptions::default());
        let options = BakeOptions { out: Some(out.path().into()), ..BakeOptions::default() };
        let baked = bake(&original, &options, &|_| {}).unwrap();
        let lod_cfg = Some(out.path().join("lod.cfg"));
        let (stock, _) = load(&corpus(train), TrainOptions { lod_cfg, ..TrainOptions::default() });
        assert!(baked.kinds[0].after.is_ok(), "{train}");
        for car in baked.kinds.iter().filter(|kind| kind.after.is_ok()).map(|kind| kind.cars[0]) {
            let [(the_box, box_error), (far, error)] = [&original, &stock].map(|stock| {
                let kind = &stock.cars[car].kind;
                let last = kind.levels.last().unwrap();
                (last, Gauge::new(kind).error_at(last, 200.0))
            });
            let triangles: usize =
                far.model.as_ref().unwrap().at_rest().map(|(mesh, _)| mesh.triangles()).sum();
            assert_eq!(the_box.rung.kind, LevelKind::StandIn);
            assert!(
                (1..=300).contains(&triangles) && error < box_error / 2.0,
                "{train}, car {car}: {triangles} triangles, {error}, box {box_error}"
            );
        }
    }
}
