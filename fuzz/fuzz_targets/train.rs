//! Any train files give a bounded number of cars of finite size, or an error.
#![no_main]

use railod_fuzz::{check_diagnostics, check_model};
use railod_models::limits;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let loader =
        railod_fuzz::loader(&["train.dat", "extensions.cfg", "train.xml", "car.xml"], data);
    let train = loader.train("".as_ref());
    if let Ok(train) = &train {
        assert!((1..=limits::CARS).contains(&train.cars.len()));
        for car in &train.cars {
            assert!(
                [car.length, car.width, car.height]
                    .iter()
                    .all(|&size| size > 0.0 && size.is_finite())
            );
            assert!(car.axles.iter().all(|axle| axle.is_finite()) && car.coupler.gap.is_finite());
            check_model(&car.exterior);
        }
    }
    check_diagnostics(&loader, train.err());
});
