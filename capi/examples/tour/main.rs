//! Takes each piece in turn through the Rust interface, and prints what the C and C# tours must.
//!
//! `tour TRAIN_FOLDER MESH_FILE` also writes the first car's meshes, which stand for a host's own.

mod mesh_file;

use std::error::Error;
use std::path::{Path, PathBuf};

use railod_world::glam::{DVec3, Quat, Vec3};
use railod_world::lights::{
    Budget, Candidate, ClusterGrid, Frustum, Light, LightState, Ranking, Selector, Shape,
};
use railod_world::models::{Disk, Loader};
use railod_world::tiers::{CarLod, Ladder, Preset, SceneryLod, SceneryView, View, Zoom};
use railod_world::{
    Camera, CarKind, Depot, LoadedTrain, Mount, Options, Piece, Placement, TrainOptions, World,
    lodcfg,
};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 64.0;
const FOV: f32 = 0.75;

fn main() -> Fallible {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, meshes] = &paths[..] else {
        return Err("usage: tour TRAIN_FOLDER MESH_FILE".into());
    };

    let preset: Preset = lodcfg::Options::read(b"[quality]\nlevelOfDetail = performance\n")
        .value
        .level_of_detail
        .parse()?;
    println!("preset {}", preset as u32);
    let mut depot = Depot::new(Loader::new(Disk), Options::new(preset));
    let train = depot.train(folder, &TrainOptions::default())?;
    std::fs::write(meshes, mesh_file::of(folder, &train.cars[0].kind))?;

    ladders(folder, &train);
    sorting(&train.cars[0].kind);
    fleet(&train);
    scenery(preset)?;
    lights()?;
    world(&train, depot.options())
}

/// Whole thousandths print alike in every language.
fn milli(value: impl Into<f64>) -> i64 {
    (value.into() * 1000.0) as i64
}

fn ladders(folder: &Path, train: &LoadedTrain) {
    for car in &train.cars {
        for level in &car.kind.levels {
            let path = level.model.as_ref().map(|it| railod_world::part_path(folder, &it.path));
            let (kind, start) = (level.rung.kind as u32, milli(level.rung.start));
            println!("car {} level {kind} from {start} [{}]", car.index, path.unwrap_or_default());
        }
    }
}

fn sorting(kind: &CarKind) {
    for model in &kind.models {
        if model.piece == Piece::Exterior || model.mount != Mount::Body {
            for &layer in &model.shape.layers {
                let draws =
                    kind.ladder.rungs().iter().map(|rung| rung.layers(model.piece).has(layer));
                println!(
                    "part drawn {}",
                    String::from_iter(draws.map(|it| if it { 'y' } else { 'n' }))
                );
            }
        }
    }
    for piece in [Piece::StandIn, Piece::DarkBox] {
        for shape in kind.models.iter().filter(|it| it.piece == piece).map(|it| &it.shape) {
            let corners = shape.indices.iter().map(|&at| at as usize);
            let sum =
                |at: usize| milli(shape.vertices[at].position.y) + milli(shape.colors[at].color.x);
            println!(
                "box of {} triangles, sum {}",
                shape.indices.len() / 3,
                corners.map(sum).sum::<i64>()
            );
        }
    }
}

/// The train runs 3.2 km away and comes back. One car at a time must agree with the others' fleet.
fn fleet(train: &LoadedTrain) {
    let ladders: Vec<&Ladder> = train.cars.iter().map(|car| &car.kind.ladder).collect();
    let mut cars = vec![None; ladders.len()];
    let (mut reports, mut covered, mut ticks) = (0, 0, 0);
    for step in 0..3200_i32 {
        for (car, (state, ladder)) in cars.iter_mut().zip(&ladders).enumerate() {
            let z = 2 * (1600 - (step - 1600).abs()) + 20 * car as i32;
            let view = View::from_offset([3.0, 0.0, z as f32]).zoomed(Zoom::from_fov(FOV));
            let lod = state.get_or_insert_with(|| CarLod::staggered(ladder, view, car as u32));
            let (before, frame) = (lod.frame(), lod.update(ladder, view, DT));
            ticks += i32::from(frame.animate);
            if frame.first_sight || (before.level, before.fade) != (frame.level, frame.fade) {
                let dither = frame.dither(ladder, Piece::StandIn, railod_world::Layer::Body);
                reports += 1;
                covered += dither.map_or(0, |it| milli(it.to - it.from));
            }
            if let Some(from) = frame.changed_from {
                println!("step {step} car {car} from {from} to {}", frame.level);
            }
        }
    }
    println!("{reports} reports, {ticks} ticks, stand-ins covered {covered}");
}

fn scenery(preset: Preset) -> Fallible {
    let rules = SceneryView::new(&preset.settings().ok_or("no settings")?, FOV, 720, DT);
    let mut lod = SceneryLod::default();
    let shares = (0..600).map(|step| milli(lod.update(&rules, [0.0, 0.0, step as f32], 0.75)));
    println!("scenery {}", shares.sum::<i64>());
    Ok(())
}

/// Four dim lamps beside the camera and a headlight further off, with four slots.
fn lights() -> Fallible {
    let lamp = |index| match index {
        4 => Light::new(Shape::Point, Vec3::Z * 60.0, 70.0, 4000.0),
        _ => Light::new(Shape::Point, Vec3::Z * (index + 2) as f32, 10.0, 5.0),
    };
    let candidates: Vec<_> = (0..5).map(|index| Candidate::new(&lamp(index), true)).collect();
    let frustum = Frustum::new(Quat::IDENTITY, FOV, 1.5, 500.0);
    for ranking in [Ranking::Nearest, Ranking::Contribution] {
        let (budget, mut selector) = (Budget::shared(4).ranked_by(ranking), Selector::new());
        let chosen = selector.select(
            &budget,
            &frustum,
            &candidates,
            &mut [LightState::default(); 5],
            lamp,
            DT,
        );
        let lights: Vec<_> = chosen.iter().map(|it| lamp(it.index).prepared()).collect();
        let listed = ClusterGrid::new(&frustum, [8, 4, 8], 4.0).assign(
            &lights,
            &mut [0; 257],
            &mut [0; 4096],
        )?;
        let bits: u32 = chosen.iter().map(|it| 1 << it.index).sum();
        let peaks: i64 = lights.iter().map(|it| milli(it.peak)).sum();
        println!("lights {bits}, peaks {peaks}, listed {listed}");
    }
    Ok(())
}

/// The train backs away from a camera that it faces.
fn world(train: &LoadedTrain, options: &Options) -> Fallible {
    let mut world = World::new(options);
    let nose = |z| Placement::rotated([4.0, 0.0, z], [0.0, 1.0, 0.0, 0.0]);
    let id = world.add_train(&train.cars, nose(10.0));
    world.set(id, "speed", 20.0)?;
    let library = world.library();
    let vertices: usize = library.shapes.values().map(|it| it.vertices.len()).sum();
    let bytes: usize = library.textures().iter().map(|it| 4 * it.0.pixels.len()).sum();
    println!("{} shapes, {vertices} vertices, {bytes} texture bytes", library.shapes.len());

    let camera = Camera::looking_at(DVec3::Y * 2.0, DVec3::new(0.0, 2.0, 1.0), FOV, [1280, 720]);
    let mut changes = 0;
    for step in 0..800 {
        world.place(id, nose(f64::from(10 + step)))?;
        let list = world.frame(&camera, DT);
        if step % 100 == 0 {
            let drawn: usize =
                list.batches.iter().map(|it| it.indices.len() * it.instances.len()).sum();
            let depths: i64 = list.instances.iter().map(|it| milli(it.position.z)).sum();
            println!(
                "{} cars, {} triangles, {drawn} indices, depths {depths}, {} poses, {} panes, {} sprites, {} lights",
                list.cars,
                list.triangles,
                list.poses.len(),
                list.panes.len(),
                list.sprites.len(),
                list.lighting.lights.len()
            );
        }
        changes += world.changes().len();
    }
    println!("{changes} changes");
    Ok(())
}
