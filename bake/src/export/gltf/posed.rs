//! A train as glTF can hold it. It is baked so, and the error is then that of what is written.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use railod_mesh::Mesh;
use railod_models::{Animation, Format, Inputs, Model, Part, State, Train, TrainState};
use railod_world::{LoadedCar, LoadedTrain};

use super::clips::has_clip;
use crate::sets::identical_cars;
use crate::states::settled;

/// The train with each switch as it stands in `state`, no motion that no clip drives, and no coupler
/// objects, which belong to no one car. Cars share a model where they can share a file.
pub(super) fn posed(stock: &LoadedTrain, state: &TrainState) -> Train {
    let mut cars: Vec<_> = stock.cars.iter().map(|car| car.spec.clone()).collect();
    for (kind, members) in identical_cars(stock, |_| false) {
        let inputs = kind.inputs(state, 0.0);
        let (mut exteriors, mut bogies) = (Vec::<(Vec<_>, Arc<Model>)>::new(), HashMap::new());
        for index in members {
            let (car, lights) = (&mut cars[index], lights_on(&stock.cars[index], &inputs));
            let known = exteriors.iter().find(|(known, _)| *known == lights).map(|it| it.1.clone());
            car.exterior = known.unwrap_or_else(|| {
                let inputs = Inputs { car: Some(index), ..inputs };
                let model = posed_model(&car.exterior, &inputs);
                exteriors.push((lights, Arc::clone(&model)));
                model
            });
            car.coupler.model = None;
            for bogie in car.bogies.iter_mut().flatten() {
                let own = bogies.entry(Arc::as_ptr(&bogie.model));
                bogie.model = Arc::clone(own.or_insert_with(|| posed_model(&bogie.model, &inputs)));
            }
        }
    }
    Train { folder: stock.folder.clone(), cars, lone: stock.lone }
}

/// A car's lights that are on, each after its place among them all.
pub(super) fn lights_on(car: &LoadedCar, inputs: &Inputs) -> Vec<(usize, railod_lights::Light)> {
    let inputs = Inputs { car: Some(car.index), ..*inputs };
    let on = car
        .lights
        .iter()
        .enumerate()
        .filter(|(_, it)| it.when.iter().all(|when| when.evaluate(&inputs) != 0.0));
    on.map(|(place, asset)| (place, asset.light)).collect()
}

/// Whether a part does something that is left out.
pub(super) fn loses_something(part: &Part) -> bool {
    part.animation.as_deref().is_some_and(|own| {
        let (motion, shifts) = (motion_of(own), own.texture_shift.iter().flatten());
        let mut others = own.state.iter().chain(shifts.map(|it| &it.formula));
        others.any(|formula| !formula.is_constant()) || (motion.moves() && !has_clip(&motion))
    })
}

fn motion_of(own: &Animation) -> Animation {
    Animation { state: None, texture_shift: Default::default(), refresh: 0.0, ..own.clone() }
}

fn posed_model(model: &Model, inputs: &Inputs) -> Arc<Model> {
    let part = |part: &Part| {
        if model.format == Format::Gltf { part.clone() } else { posed_part(part, inputs) }
    };
    Arc::new(Model {
        path: model.path.clone(),
        // What keeps a shape whole is OBND's rule, and no other engine's.
        format: if model.format == Format::Shape { Format::Generated } else { model.format },
        parts: model.parts.iter().map(part).collect(),
        nodes: model.nodes.clone(),
        ..Model::default()
    })
}

fn posed_part(part: &Part, inputs: &Inputs) -> Part {
    let pose = settled(part, inputs);
    let shown = pose.state.and_then(|state| part.states.get(state)?.as_ref());
    let motion =
        part.animation.as_deref().map(motion_of).filter(|it| shown.is_some() && has_clip(it));
    let (position, turn) = match motion {
        Some(_) => (part.position, Affine3A::IDENTITY),
        None => (
            pose.transform.translation.into(),
            Affine3A { translation: Vec3::ZERO.into(), ..pose.transform },
        ),
    };
    let state = shown.map(|State { path, mesh: own }| {
        let mut mesh = Arc::clone(own);
        if turn != Affine3A::IDENTITY || pose.uv_shift != Vec2::ZERO {
            let mut changed = Mesh::default();
            changed.append(own, turn, pose.uv_shift);
            mesh = changed.into();
        }
        State { path: path.clone(), mesh }
    });
    Part {
        states: vec![state],
        position,
        included_by: part.included_by.clone(),
        animation: motion.map(Arc::new),
    }
}
