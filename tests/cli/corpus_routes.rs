//! Drawing real routes, from the folder that `RAILOD_CORPUS` names.

use std::f32::consts::{FRAC_PI_4, PI};
use std::path::PathBuf;

use glam::Mat3;
use railod_models::route::Chance;
use railod_models::{Disk, Loader};
use railod_render::{Camera, Depot, Options, World};
use serde_json::Value;

use crate::harness::number;

#[test]
#[ignore = "needs the corpus"]
fn openbve_draws_agree_with_its_own_counts_and_ours_stay_under_a_hundred() {
    let corpus = PathBuf::from(std::env::var_os("RAILOD_CORPUS").expect("set RAILOD_CORPUS"));
    let lines = std::fs::read_to_string(corpus.join("expected-draws.jsonl")).unwrap();
    let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let routes: Vec<_> = lines.filter(|line| line["route"].is_string()).collect();
    assert!(!routes.is_empty());
    for line in routes {
        let depot = Depot::new(Loader::new(Disk), Options::default());
        let route =
            depot.route(&corpus.join(line["route"].as_str().unwrap()), Chance::First).unwrap();
        let mut world = World::new(depot.options());
        world.set_route(Some(&route));
        let stand_at = |world: &mut World, at: f64| {
            world.set_track_position(world.main_view(), at).unwrap();
            route.camera(at, FRAC_PI_4, [1280, 720])
        };
        for view in line["views"].as_array().unwrap() {
            let camera = stand_at(&mut world, number(&view["at"]));
            let share = world.openbve_draws(&camera) as f64 / number(&view["draws"]);
            println!("{share:.3} of {view}");
            assert!((share - 1.0).abs() <= 0.15);
        }
        let track = &route.route.track;
        for at in (track.start() as u32..track.end() as u32).step_by(20) {
            let camera = stand_at(&mut world, at.into());
            for yaw in [0.0, 1.0, PI] {
                let axes = Mat3::from_rotation_y(yaw) * camera.axes;
                let draws = world.frame(&Camera { axes, ..camera }, 0.1).draws();
                assert!(draws <= 100, "{draws} at {at} m of {}", line["route"]);
            }
        }
    }
}
