//! Lamps that are not on a car's body.

use railod_tiers::Preset;
use railod_world::Layer;

use crate::fixtures::*;

#[test]
fn lamps_on_bogie_and_coupler_objects_stay_at_every_level() {
    let red = "SetColor,255,0,0\nSetEmissiveColor,255,0,0";
    let extensions = "[Car0]\nObject = body.csv\n[Car1]\nObject = body.csv\n\
        [Coupler0]\nObject = tail.csv\n[Bogie0]\nObject = bogie.animated\n";
    let files = || {
        files()
            .with("train/extensions.cfg", extensions)
            .with("train/tail.csv", cube("0.1,0.1,0.05", "0,1,0", red))
            .with("train/marker.csv", cube("0.05,0.05,0.05", "1.3,0.5,0", red))
            .with("train/bogie.animated", "[Include]\nbogie.csv\nmarker.csv\n")
    };
    for cfg in ["", "[Default]\nLevel = 200, handle.csv\nLevel = 500, @standin"] {
        let (mut world, train) = one_car(files().with("train/lod.cfg", cfg), Preset::Balanced);
        for (level, distance) in [50.0, 150.0, 400.0, 900.0].into_iter().enumerate() {
            world.frame(&head_on(distance), 1.0);
            let list = world.frame(&head_on(distance), 1.0);
            let layers_of = |name: &str| -> Vec<Layer> {
                let batches =
                    list.batches.iter().map(|it| (&list.library.shapes[it.shape], it.group));
                let own = batches.filter(|(shape, _)| shape.model.path.ends_with(name));
                own.map(|(shape, group)| shape.groups[group].layer).collect()
            };
            assert_eq!(layers_of("tail.csv"), [Layer::Lamp], "{distance}");
            assert!(layers_of("bogie.animated").contains(&Layer::Lamp), "{distance}");
            if level == 3 {
                assert_eq!(layers_of("bogie.animated"), [Layer::Lamp]);
                assert!(!list.sprites.is_empty());
            }
            assert_eq!(world.level(train, 0).level, level);
        }
    }
}
