//! Any route gives a finite track, atmosphere and placements that point at what exists, or an error.
#![no_main]

use railod_fuzz::{check_diagnostics, check_model};
use railod_models::route::{Chance, aspects};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // As in OpenBVE, an RW file may open with prose, so one that starts with a `[` is taken as RW.
    let main = if data.starts_with(b"[") { "a.rw" } else { "a.csv" };
    let names = [main, "part", "a.xml", "a.animated", "gap.csv"];
    let loader = railod_fuzz::loader(&names, data).recording();
    let route = loader.route(main.as_ref(), Chance::Seed(1));
    if let Ok(route) = &route {
        for object in &route.objects {
            assert_eq!(object.model.parts.len(), 1);
            check_model(&object.model);
        }
        let shown = aspects(&route.sections, |track| track.contains(&100.0));
        for placed in &route.placements {
            assert!(placed.position.is_finite() && placed.rotation.is_normalized(), "{placed:?}");
            assert!((placed.object as usize) < route.objects.len());
            assert!(placed.section.is_none_or(|section| (section as usize) < shown.len()));
            assert!(placed.range.as_ref().is_none_or(|range| range.start < range.end));
        }
        route.placements.iter().take(64).for_each(|it| assert!(route.locate(it.origin).1 > 0));
        for at in [-1e9, 0.0, 130.0, route.track.end(), 1e9] {
            let (point, weather) = (route.track.point(at), route.atmosphere.at(at, None));
            assert!(point.position.is_finite() && point.rotation().is_normalized(), "{point:?}");
            assert!(weather.toward_light.is_normalized(), "{weather:?}");
            assert!(weather.fog.is_none_or(|fog| fog.start < fog.end), "{weather:?}");
            assert!(weather.background.is_none_or(|it| it < route.atmosphere.backgrounds().len()));
        }
    }
    check_diagnostics(&loader, route.err());
});
