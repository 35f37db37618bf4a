//! Loading a train again after a file is saved.

use std::sync::Arc;

use railod_models::Loader;
use railod_tiers::Preset;
use railod_world::{Depot, LoadedTrain, Options};

use crate::fixtures::*;

/// The stand-in, which is made only when a car is surveyed.
fn stand_in(train: &LoadedTrain) -> &Arc<railod_world::DrawShape> {
    let mut models = train.cars[0].kind.models.iter();
    &models.find(|model| model.piece == railod_tiers::Piece::StandIn).unwrap().shape
}

#[test]
fn a_car_is_surveyed_again_only_if_it_changed_and_comes_out_as_from_a_first_load() {
    let saves = [
        ("train/notes.txt", String::new(), true),
        ("train/coupler.csv", cube("0.2,0.2,0.6", "0,1,0", ""), true),
        ("train/lod.cfg", "[Default]\nLevel = 900, @standin\n".into(), true),
        ("train/lod.cfg", "[Parts]\nKeep = saloon/\n".into(), false),
        ("train/body.csv", cube("1.4,1.3,10", "0,2.3,0", "SetColor,200,60,30"), false),
        ("train/handle.csv", cube("0.1,0.1,3", "1.5,2,0", ""), false),
        ("train/handle.csv", cube("0.1,0.1,0.1", "1.5,2,0", "SetEmissiveColor,255,255,255"), false),
        ("train/bogie.csv", cube("1.1,0.45,2.5", "0,0.45,0", "SetColor,40,40,40"), false),
    ];
    let mut earlier = depot(files(), Preset::Balanced);
    let before = stock(&mut earlier);
    for (name, text, is_reused) in saves {
        let saved = files().with(name, text);
        let options = Options::new(Preset::Balanced);
        let again = stock(&mut Depot::reusing(&earlier, Loader::new(saved.clone()), options));
        let afresh = stock(&mut depot(saved, Preset::Balanced));
        assert_eq!(Arc::ptr_eq(stand_in(&again), stand_in(&before)), is_reused, "{name}");
        let facts = |train: &LoadedTrain| {
            let (kind, shape) = (&train.cars[0].kind, stand_in(train));
            (
                kind.sorting.clone(),
                kind.ladder.clone(),
                shape.vertices.clone(),
                shape.colors.clone(),
            )
        };
        assert_eq!(facts(&again), facts(&afresh), "{name}");
    }
}
