//! Any scene or `lights.toml` gives finite values and locatable lights, or an error.
#![no_main]

use railod_fuzz::check_diagnostics;
use railod_models::{LightTable, Loader, Severity};

fn check_light(loader: &Loader, light: &LightTable) {
    assert!(light.position.is_finite() && light.light.validate().is_ok());
    let blamed = light.diagnostic(Severity::Error, "radius", "too far");
    assert!(blamed.line.is_some());
    loader.report(blamed);
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let loader = railod_fuzz::loader(&["lights.toml"], data);
    for light in loader.train_lights("".as_ref()) {
        assert!(light.car.is_some());
        check_light(&loader, &light);
    }
    let scene = loader.scene("lights.toml".as_ref());
    if let Ok(scene) = &scene {
        let camera = scene.camera;
        assert!((camera.look_at - camera.position).try_normalize().is_some());
        assert!(camera.fov > 0.0 && camera.fov < 180.0 && scene.draw_distance > 0.0);
        let trains_at = scene.trains.iter().filter_map(|train| train.at);
        let mut positions = trains_at.chain(scene.lights.iter().filter_map(|light| light.at));
        assert!(positions.all(|at| at.is_finite() && scene.route.is_some()));
        assert!(scene.fog.is_none_or(|fog| 0.0 <= fog.start && fog.start < fog.end));
        assert!(
            scene.trains.iter().all(|train| train.position.is_finite() && train.speed.is_finite())
        );
        assert!(
            scene
                .objects
                .iter()
                .all(|object| object.position.is_finite() && object.level < Some(2))
        );
        scene.lights.iter().for_each(|light| check_light(&loader, light));
    }
    check_diagnostics(&loader, scene.err());
});
