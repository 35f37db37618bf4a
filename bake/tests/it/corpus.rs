//! Real trains, from the folder that `RAILOD_CORPUS` names.

use std::path::PathBuf;

use railod_bake::{BakeOptions, Gauge, LeftAlone, Simulator, bake};
use railod_render::TrainOptions;
use railod_tiers::LevelKind;

use crate::following::draws;
use crate::train::load;

const C751A: &str = "c751a/alstom-metropolis-c751a";
const LRV: &str = "hk-lrv-p4-NC/HKTSS MTR Light Rail Phase IV (Coupled-Set)";
const CLASS_323: &str = "br-class-323/Train/bve-train-br-class-323-unrefurb";

fn corpus(train: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RAILOD_CORPUS").expect("RAILOD_CORPUS is set")).join(train)
}

#[test]
#[ignore = "needs the corpus"]
fn far_models_have_under_a_third_of_the_error_of_the_box() {
    for train in [C751A, LRV, CLASS_323, "crh1a-NC", "jnr-d51/d51/d51.animated"] {
        let (stock, _) = load(&corpus(train), TrainOptions::default());
        let kind = &stock.cars[0].kind;
        let gauge = Gauge::new(kind);
        let far = gauge.far_model();
        let the_box =
            kind.levels.iter().find(|level| level.rung.kind == LevelKind::StandIn).unwrap();
        let (error, box_error) = (gauge.model_error(&far, 200.0), gauge.error_at(the_box, 200.0));
        assert!(
            (1..=600).contains(&far.triangles.len()) && error < 0.1 && error < box_error / 3.0,
            "{train}: {error}, box {box_error}"
        );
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
fn a_copy_for_openbve_keeps_every_part_looks_the_same_and_takes_far_fewer_draws() {
    for train in [C751A, LRV] {
        let out = tempfile::tempdir().unwrap();
        let (original, old_warnings) = load(&corpus(train), TrainOptions::default());
        let options = BakeOptions {
            out: Some(out.path().into()),
            simulator: Simulator::OpenBve,
            ..BakeOptions::default()
        };
        let baked = bake(&original, &options, &|_| {}).unwrap();
        for rows in baked.kinds.iter().map(|kind| kind.after.as_ref().unwrap()) {
            assert!(rows[0].from <= 25.0 && rows[0].error <= 0.05, "{train}: {rows:?}");
            assert!(rows.iter().all(|row| row.error < 0.1), "{train}: {rows:?}");
        }
        let (copy, warnings) = load(out.path(), TrainOptions::default());
        assert!(warnings.len() <= old_warnings.len(), "{warnings:#?}");
        assert!(warnings.iter().all(|warning| !warning.contains("baked_car")), "{warnings:#?}");
        let [old, new] = [&original, &copy].map(|train| {
            let cars = train.cars.iter();
            cars.map(|car| car.kind.cost(&car.kind.levels[0], None).triangles).collect::<Vec<_>>()
        });
        assert_eq!(new, old, "{train}");
        for (distance, times_fewer) in [(25.0, 5), (60.0, 10), (250.0, 15)] {
            let [old, new] = [&original, &copy].map(|train| {
                train.cars.iter().map(|car| draws(&car.spec.exterior, distance)).sum::<usize>()
            });
            assert!(new * times_fewer <= old, "{train} at {distance} m: {new} of {old}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_train_that_is_cheap_in_draws_is_made_no_dearer_and_reads_back_as_promised() {
    let out = tempfile::tempdir().unwrap();
    let (original, _) = load(&corpus("crh1a-NC"), TrainOptions::default());
    let options = BakeOptions { out: Some(out.path().into()), ..BakeOptions::default() };
    let baked = bake(&original, &options, &|_| {}).unwrap();
    let lod_cfg = Some(out.path().join("lod.cfg"));
    let (train, _) = load(&corpus("crh1a-NC"), TrainOptions { lod_cfg, ..TrainOptions::default() });
    assert!(baked.kinds[0].after.is_ok());
    for set in baked.kinds.iter().filter(|set| set.after.is_ok()) {
        let (rows, kind) = (set.after.as_ref().unwrap(), &train.cars[set.cars[0]].kind);
        assert!(rows.iter().all(|row| row.draws <= set.before[0].draws), "{set:?}");
        let error = Gauge::new(kind).error(kind.levels.last().unwrap());
        assert!((error - rows.last().unwrap().error).abs() < 0.01, "{error}, {rows:?}");
    }
}
