//! A host's own figures and levels, and changing them while running.

use std::path::Path;

use railod_lodcfg::LodCfg;
use railod_tiers::{Preset, Settings};
use railod_world::{Options, Placement, TrainOptions, World};

use crate::fixtures::*;

#[test]
fn a_hosts_own_settings_set_the_distances() {
    let balanced = Preset::Balanced.settings().unwrap();
    let own = Settings { full_detail: 20.0, tier1: 30.0, tier2: 45.0, stand_in: 80.0, ..balanced };
    let loaded = stock(&mut depot(files(), Preset::Off));
    for (level, distance) in [29.0, 31.0, 46.0, 81.0].into_iter().enumerate() {
        let mut world = World::new(&Options::with_settings(own));
        let train = world.add_train(&loaded.cars, Placement::default());
        world.frame(&head_on(distance), 0.0);
        assert_eq!(world.level(train, 0).level, level);
    }
}

#[test]
fn a_hosts_own_levels_replace_the_trains() {
    let files = files()
        .with("train/lod.cfg", "[Default]\nLevel = 100, @none")
        .with("train/far.csv", cube("1.4,1.8,10", "0,1.8,0", ""));
    let mut depot = depot(files, Preset::Balanced);
    let levels = LodCfg::read(b"[Default]\nKeepLights = false\nLevel = 150, far.csv").value;
    let options = TrainOptions { levels: Some(levels), ..TrainOptions::default() };
    let loaded = depot.train(Path::new("train"), &options).unwrap();
    let mut world = void(&depot);
    world.add_train(&loaded.cars, Placement::default());
    assert_eq!(models(world.frame(&head_on(200.0), 0.0)), ["far.csv"]);
    assert_eq!(loaded.lod_cfg, None);
}

#[test]
fn a_new_quality_draws_what_loading_with_it_would_and_reads_nothing() {
    let mut depot = depot(files(), Preset::Off);
    let (mut world, loaded) = (void(&depot), stock(&mut depot));
    let train = world.add_train(&loaded.cars[..1], Placement::default());
    let (read, mut levels) = (depot.loader().files_read(), Vec::new());
    for preset in [Preset::Balanced, Preset::LowEnd, Preset::Off, Preset::Performance, Preset::Off]
    {
        world.frame(&head_on(250.0), FRAME);
        world.set_options(&Options::new(preset));
        let (mut fresh, _) = one_car(files(), preset);
        let (a, b) = (world.frame(&head_on(250.0), FRAME), fresh.frame(&head_on(250.0), FRAME));
        assert_eq!((models(a), a.triangles, a.draws()), (models(b), b.triangles, b.draws()));
        assert_eq!(a.library.shapes.len(), b.library.shapes.len());
        assert!(a.batches.iter().all(|batch| !batch.dithered));
        levels.push(world.level(train, 0).level);
    }
    assert!(levels[0] == 1 && levels[1] > 1 && levels[2] == 0, "{levels:?}");
    assert_eq!(depot.loader().files_read(), read);
}

#[test]
fn animations_and_variables_carry_on_through_a_change_of_quality() {
    let (mut world, train) = one_car(files(), Preset::Balanced);
    world.set(train, "reverserNotch", -1.0).unwrap();
    let door = |world: &mut World, dt| {
        let poses = &world.frame(&head_on(20.0), dt).poses;
        assert_eq!(poses.iter().filter(|pose| pose.shown().is_some()).count(), 1);
        poses.iter().map(|pose| pose.rows[2].w).sum::<f32>()
    };
    let start = door(&mut world, 0.0);
    for (seconds, preset) in [(1.0, Preset::Off), (2.0, Preset::LowEnd), (3.0, Preset::Balanced)] {
        world.set_options(&Options::new(preset));
        assert!((door(&mut world, 1.0) - start - seconds).abs() < 1e-4);
    }
}
