//! Adding, moving and removing things by their ids.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use railod_lights::{Light, Shape};
use railod_models::TrainState;
use railod_tiers::{Frame, Preset};
use railod_world::{
    CarPose, Depot, DrawList, Library, LoadedScene, LoadedTrain, Placement, Prop, Role,
    ViewOptions, World, WorldError,
};

use crate::fixtures::*;

fn bulb() -> Light {
    Light::new(Shape::Point, Vec3::ZERO, 20.0, 1000.0)
}

#[test]
fn a_stale_train_is_an_error_even_when_another_has_its_slot() {
    let mut depot = depot(files(), Preset::Balanced);
    let (mut world, loaded, nose) = (void(&depot), stock(&mut depot), Placement::default());
    let stale = world.add_train(&loaded.cars, nose);
    world.remove_train(stale).unwrap();
    let live = world.add_train(&loaded.cars, nose);
    let results = [
        world.remove_train(stale),
        world.cars(stale).map(drop),
        world.occupy(Some((stale, 0))),
        world.state(stale).map(drop),
        world.set_state(stale, TrainState::default()),
        world.set(stale, "speed", 1.0),
        world.couple(live, stale),
        world.couple(stale, live),
        world.uncouple(stale, 1).map(drop),
        world.turn(stale, 0),
        world.place(stale, nose),
        world.follow(stale, |_| DVec3::ZERO),
        world.pose(stale, 0, &CarPose::default()),
        world.level_in(world.main_view(), stale, 0).map(drop),
    ];
    assert_eq!(results.to_vec(), vec![Err(WorldError::StaleTrain); 14]);
    assert_eq!(world.level(stale, 0), Frame::ABSENT);
    assert_eq!(world.turn(live, 2), Err(WorldError::NoSuchCar { car: 2, cars: 2 }));
    assert_eq!(world.couple(live, live), Err(WorldError::Coupling));
    assert!(matches!(world.set(live, "sped", 1.0), Err(WorldError::Variable(_))));
    assert_eq!(world.frame(&head_on(50.0), 0.0).cars, 2);
}

#[test]
fn stale_objects_lights_assets_and_views_are_errors() {
    let mut depot = depot(files(), Preset::Balanced);
    let (mut world, prop) = (void(&depot), depot.prop("train/body.csv".as_ref()).unwrap());
    let add = |world: &mut World| {
        (
            world.add_object(&prop, Placement::default(), Role::default()),
            world.add_light(CENTRE, bulb()),
            world.add_prop_asset(&prop),
            world.add_view(ViewOptions::default()).unwrap(),
        )
    };
    let (object, light, asset, view) = add(&mut world);
    let remove = |world: &mut World| {
        [
            world.remove_object(object),
            world.remove_light(light),
            world.remove_asset(asset),
            world.remove_view(view),
        ]
    };
    assert!(remove(&mut world).iter().all(Result::is_ok));
    let (.., unaimed) = add(&mut world);

    use WorldError::*;
    assert_eq!(remove(&mut world), [StaleObject, StaleLight, StaleAsset, StaleView].map(Err));
    assert_eq!(world.move_object(object, Placement::default()), Err(StaleObject));
    assert_eq!(world.move_light(light, CENTRE), Err(StaleLight));
    assert_eq!(world.change_light(light, bulb()), Err(StaleLight));
    let results = [
        world.look(view, &head_on(50.0)),
        world.cut(view),
        world.draw(view).map(drop),
        world.list_of(view).map(drop),
        world.changes_in(view).map(drop),
        world.pick_in(view, [0.0, 0.0]).map(drop),
        world.add_view(ViewOptions::mirror_in(view)).map(drop),
    ];
    assert_eq!(results.to_vec(), vec![Err(StaleView); 7]);
    assert_eq!(world.remove_view(world.main_view()), Err(MainView));
    assert_eq!(world.draw(unaimed).map(drop), Err(NoCamera));
    let list = world.frame(&head_on(50.0), 0.0);
    assert_eq!((list.objects, list.lighting.lights.len()), (1, 1));
}

#[test]
fn an_id_follows_its_thing_while_others_come_and_go() {
    let mut depot = depot(files(), Preset::Off);
    let (mut world, prop) = (void(&depot), depot.prop("train/body.csv".as_ref()).unwrap());
    let ids = [1.0, 2.0, 3.0].map(|x| {
        let at = CENTRE.with_x(x);
        (
            world.add_object(&prop, Placement::new(at, 0.0), Role::default()),
            world.add_light(at, bulb()),
        )
    });
    world.remove_object(ids[0].0).unwrap();
    world.remove_light(ids[0].1).unwrap();
    world.move_object(ids[2].0, Placement::new([-7.0, 0.0, -900.0], 0.0)).unwrap();
    world.move_light(ids[2].1, CENTRE.with_x(-7.0)).unwrap();
    let sorted = |mut across: Vec<f32>| {
        across.sort_by(f32::total_cmp);
        across
    };
    let list = world.frame(&head_on(50.0), 0.0);
    assert_eq!(sorted(list.instances.iter().map(|it| it.position.x).collect()), [-7.0, 2.0]);
    assert_eq!(sorted(list.lighting.lights.iter().map(|it| it.position.x).collect()), [-7.0, 2.0]);
}

#[test]
fn a_model_is_freed_when_its_last_train_and_its_asset_have_gone() {
    let mut depot = depot(files(), Preset::Balanced);
    let (mut world, loaded) = (void(&depot), stock(&mut depot));
    let (empty, model) =
        (Arc::clone(world.library()), Arc::downgrade(&loaded.cars[0].spec.exterior));
    let asset = world.add_train_asset(&loaded.cars);
    let held = Arc::clone(world.library());
    assert_eq!(held.changes_since(&empty).added_shapes.len(), 5);

    let train = world.add_train(&loaded.cars, Placement::default());
    world.frame(&head_on(50.0), 0.0);
    world.remove_train(train).unwrap();
    assert!(Arc::ptr_eq(world.library(), &held));
    world.remove_asset(asset).unwrap();
    assert_eq!(world.library().changes_since(&held).removed_shapes.len(), 5);

    world.frame(&head_on(50.0), 0.0);
    drop((loaded, held));
    depot.release_unused();
    assert!(model.upgrade().is_none());
}

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(World, Depot, DrawList, Library, WorldError)>();
    is_send_and_sync::<(LoadedTrain, LoadedScene, Prop)>();
};

#[test]
fn a_train_loads_on_one_thread_and_is_drawn_on_another() {
    let mut depot = depot(files(), Preset::Balanced);
    let mut world = void(&depot);
    let loaded = std::thread::spawn(move || stock(&mut depot)).join().unwrap();
    world.add_train(&loaded.cars, Placement::default());
    let drawing = std::thread::spawn(move || world.frame(&head_on(50.0), 0.0).cars);
    assert_eq!(drawing.join().unwrap(), 2);
}
