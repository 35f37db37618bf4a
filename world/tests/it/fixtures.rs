//! A small train made of boxes, and ways to look at it.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use railod_models::{Loader, MemoryFiles};
use railod_tiers::Preset;
use railod_world::{
    Camera, Depot, DrawList, LoadedTrain, Options, Placement, TrainId, TrainOptions, World,
};

pub(crate) const FRAME: f32 = 1.0 / 60.0;
/// The centre of the first car of a train whose nose is at the origin.
pub(crate) const CENTRE: DVec3 = DVec3::new(0.0, 1.8, -10.0);

/// A box of these half-sizes at a position, with further commands.
pub(crate) fn cube(half: &str, at: &str, rest: &str) -> String {
    format!("CreateMeshBuilder\nCube,{half}\nTranslate,{at}\n{rest}\n")
}

/// `train/`: two cars of 20 m with a saloon, a handle, a door, a lamp, bogies and a coupler.
pub(crate) fn files() -> MemoryFiles {
    let car = "[Include]\nbody.csv\nsaloon/seat.csv\nhandle.csv\n\
        [Object]\nStates = door.csv\nTranslateZFunction = value + delta\n\
        [Object]\nStates = lamp.csv\nStateFunction = if[reverserNotch > 0, 0, -1]\n";
    let extensions = "[Car0]\nObject = car.animated\nAxles = -6, 7\n[Car1]\nObject = car.animated\nAxles = -6, 7\n\
        [Coupler0]\nDistances = 1, 1\nObject = coupler.csv\n[Bogie0]\nObject = bogie.csv\n[Bogie1]\nObject = bogie.csv\n\
        [Bogie2]\nObject = bogie.csv\n[Bogie3]\nObject = bogie.csv\n";
    let lamp = "CreateMeshBuilder\nAddVertex,0.1,1.4,10.05\nAddVertex,0.1,1.6,10.05\nAddVertex,-0.1,1.6,10.05\n\
        AddVertex,-0.1,1.4,10.05\nAddFace,0,1,2,3\nSetEmissiveColor,255,255,255\n";
    MemoryFiles::new()
        .with("train/train.dat", "OPENBVE\n#CAR\n40\n2\n40\n0\n20\n1\n2.8\n3.6\n")
        .with("train/extensions.cfg", extensions)
        .with("train/car.animated", car)
        .with("train/body.csv", cube("1.4,1.3,10", "0,2.3,0", "SetColor,30,60,200"))
        .with("train/saloon/seat.csv", cube("1,0.9,8", "0,2.2,0", ""))
        .with("train/handle.csv", cube("0.1,0.1,0.1", "1.5,2,0", ""))
        .with("train/door.csv", cube("0.02,1,0.7", "-1.43,2.1,0", "SetColor,200,120,0"))
        .with("train/lamp.csv", lamp)
        .with("train/bogie.csv", cube("1.1,0.45,1.5", "0,0.45,0", "SetColor,40,40,40"))
        .with("train/coupler.csv", cube("0.1,0.1,0.6", "0,1,0", ""))
}

pub(crate) fn depot(files: MemoryFiles, preset: Preset) -> Depot {
    Depot::new(Loader::new(files), Options::new(preset))
}

pub(crate) fn stock(depot: &mut Depot) -> Arc<LoadedTrain> {
    depot.train(Path::new("train"), &TrainOptions::default()).unwrap()
}

/// An empty world with a black background, so that its lists hold only what a test adds.
pub(crate) fn void(depot: &Depot) -> World {
    let mut world = World::new(depot.options());
    world.environment.background = Some(glam::Vec3::ZERO);
    world
}

/// The train's first car alone, with its nose at the origin.
pub(crate) fn one_car(files: MemoryFiles, preset: Preset) -> (World, TrainId) {
    let mut depot = depot(files, preset);
    let mut world = void(&depot);
    let train = world.add_train(&stock(&mut depot).cars[..1], Placement::default());
    (world, train)
}

/// Looks at the first car's centre from straight ahead.
pub(crate) fn head_on(distance: f64) -> Camera {
    Camera::looking_at(
        CENTRE + DVec3::Z * distance,
        CENTRE,
        45_f32.to_radians(),
        UVec2::new(1280, 720),
    )
}

/// The file names of the models in a list, sorted, without repeats.
pub(crate) fn models(list: &DrawList) -> Vec<String> {
    let name = |shape| {
        list.library.shapes[shape].model.path.file_name().unwrap().to_string_lossy().into_owned()
    };
    let mut names: Vec<_> = list.batches.iter().map(|batch| name(batch.shape)).collect();
    names.sort();
    names.dedup();
    names
}
