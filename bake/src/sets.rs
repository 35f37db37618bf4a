//! Which cars can share their baked levels.

use std::collections::HashMap;
use std::sync::Arc;

use railod_models::Part;
use railod_world::{CarKind, Layer, LoadedTrain, Mount};

/// The sets of cars that one model suits. The levels that they have now make no difference.
pub(crate) fn identical_cars(
    stock: &LoadedTrain,
    keeps_bogies: impl Fn(usize) -> bool,
) -> Vec<(&CarKind, Vec<usize>)> {
    let mut sets: Vec<(&CarKind, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for car in &stock.cars {
        let bogies = car
            .kind
            .models
            .iter()
            .filter(|model| matches!(model.mount, Mount::FrontBogie | Mount::RearBogie));
        let bogies = bogies.filter(|_| !keeps_bogies(car.index)).map(|bogie| {
            (
                Arc::as_ptr(&bogie.shape),
                bogie.rest.to_cols_array().map(|value| (value * 100.0).round() as i32),
            )
        });
        let mut bogies: Vec<_> = bogies.collect();
        bogies.sort_unstable();
        let model = Arc::as_ptr(&car.kind.exterior().shape.model);
        let place = *places.entry((model, large_states(&car.kind), bogies)).or_insert_with(|| {
            sets.push((&car.kind, Vec::new()));
            sets.len() - 1
        });
        sets[place].1.push(car.index);
    }
    sets
}

/// The states of the parts that a baked model would show plainly. One file may pick each car's body by its number.
fn large_states(kind: &CarKind) -> Vec<Option<usize>> {
    const NOTICEABLE_AREA: f64 = 10.0;
    let exterior = kind.exterior();
    let parts = exterior.shape.model.parts.iter().zip(&exterior.shape.layers).zip(&*exterior.poses);
    let is_large = |part: &Part| {
        part.states.iter().flatten().any(|state| state.mesh.area() >= NOTICEABLE_AREA)
    };
    parts
        .map(|((part, layer), pose)| pose.state.filter(|_| *layer != Layer::Lamp && is_large(part)))
        .collect()
}
