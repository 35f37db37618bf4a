//! A small train made of boxes, test panels, and ways to look at them.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{DVec3, UVec2, Vec3};
use image::{ImageFormat, RgbaImage};
use railod_models::{Loader, MemoryFiles, Model};
use railod_render::mesh::{Mesh, srgb};
use railod_render::{
    Camera, Depot, DrawList, Gpu, ObjectId, Options, Picture, Placement, Renderer, Role, Sky,
    TrainId, TrainOptions, World,
};
use railod_tiers::Preset;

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

/// An empty world with a black background, so that its lists hold only what a test adds.
pub(crate) fn void(depot: &Depot) -> World {
    let mut world = World::new(depot.options());
    world.environment.background = Some(Vec3::ZERO);
    world
}

/// The train's first car alone, with its nose at the origin.
pub(crate) fn one_car(files: MemoryFiles, preset: Preset) -> (World, TrainId) {
    let mut depot = depot(files, preset);
    let mut world = void(&depot);
    let loaded = depot.train(Path::new("train"), &TrainOptions::default()).unwrap();
    let train = world.add_train(&loaded.cars[..1], Placement::default());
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

/// One device for all the tests that do it no harm.
pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

pub(crate) fn picture(list: &DrawList) -> Picture {
    Renderer::headless(&GPU).picture(list).unwrap()
}

pub(crate) fn png(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| texel(x, y).into())
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// A 2 m square at a depth, facing -Z, with its texture spanning `repeats` across.
pub(crate) fn panel(z: f32, repeats: f32, rest: &str) -> String {
    format!(
        "CreateMeshBuilder\nAddVertex,-1,1,{z}\nAddVertex,1,1,{z}\nAddVertex,1,-1,{z}\nAddVertex,-1,-1,{z}\nAddFace,0,1,2,3\n\
         SetTextureCoordinates,0,0,0\nSetTextureCoordinates,1,{repeats},0\nSetTextureCoordinates,2,{repeats},1\n\
         SetTextureCoordinates,3,0,1\n{rest}\n"
    )
}

/// White light from all round, at half strength, so that tone mapping changes nothing.
pub(crate) const STUDIO: Sky =
    Sky { sun: Vec3::ZERO, above: Vec3::splat(0.5), below: Vec3::splat(0.5), ..Sky::DAY };

pub(crate) fn stand(files: MemoryFiles, model: String, preset: Preset) -> World {
    let mut depot = depot(files.with("a.csv", model), preset);
    let mut world = void(&depot);
    world.environment.sky = STUDIO;
    world.add_object(
        &depot.prop(Path::new("a.csv")).unwrap(),
        Placement::default(),
        Role { signal: true, ..Role::default() },
    );
    assert_eq!(depot.loader().take_diagnostics(), []);
    world
}

/// The panel fills the picture from any distance.
pub(crate) fn facing(distance: f32) -> Camera {
    Camera::looking_at(
        DVec3::NEG_Z * f64::from(distance),
        DVec3::ZERO,
        2.0 * distance.recip().atan(),
        UVec2::splat(64),
    )
}

pub(crate) fn shot(files: MemoryFiles, model: String) -> Picture {
    picture(stand(files, model, Preset::Off).frame(&facing(10.0), 0.0))
}

#[track_caller]
pub(crate) fn assert_color(pixel: [u8; 3], linear: impl Into<Vec3>) {
    let expected = linear.into().to_array().map(srgb::to_byte);
    assert!(
        pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3),
        "{pixel:?}, not {expected:?}"
    );
}

/// Adds a mesh as scenery, with a shape of its own.
pub(crate) fn add_mesh(world: &mut World, mesh: Mesh, at: Placement) -> ObjectId {
    let model = Arc::new(Model::from_mesh("mesh", mesh));
    world.add_object(&depot(MemoryFiles::new(), Preset::Off).prop_of(&model), at, Role::default())
}
