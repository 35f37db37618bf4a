//! Follows one car as it runs away from the camera and back, and prints each change of level.

use railod_tiers::{CarLod, Ladder, Preset, View};

fn main() {
    let ladder = Ladder::built_in(Preset::Balanced);
    let mut car = CarLod::new(&ladder, View::at(0.0));

    let dt = 1.0 / 60.0;
    for step in 0..3600 {
        let time = step as f32 * dt;
        let distance = 30.0 * time.min(60.0 - time);
        let frame = car.update(&ladder, View::at(distance), dt);
        if let Some(previous) = frame.changed_from {
            let [from, to] = [previous, frame.level].map(|level| ladder.rungs()[level].kind.name());
            println!("{time:4.1} s {distance:4.0} m  {from} -> {to}");
        }
    }
}
