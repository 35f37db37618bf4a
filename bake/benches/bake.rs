//! Times a whole bake, then sets each far model beside the box and beside meshopt, at 200 m.
//!
//! `cargo bench -p railod-bake -- /full/path/to/TRAIN...` The default is the sample train.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use meshopt::SimplifyOptions;
use railod_bake::{BakeOptions, Gauge, bake};
use railod_mesh::Mesh;
use railod_models::{Disk, Loader};
use railod_render::{Depot, Options, TrainOptions};
use railod_tiers::{LevelKind, Preset};

const DISTANCE: f32 = 200.0;

type Simplifier = fn(&[u32], &[[f32; 3]], f32) -> Vec<u32>;

fn collapse(indices: &[u32], positions: &[[f32; 3]], metres: f32) -> Vec<u32> {
    let options = SimplifyOptions::ErrorAbsolute
        | SimplifyOptions::Permissive
        | SimplifyOptions::Prune
        | SimplifyOptions::PreserveFolds;
    meshopt::simplify_decoder(indices, positions, 0, metres, options, None)
}

fn sloppy(indices: &[u32], positions: &[[f32; 3]], metres: f32) -> Vec<u32> {
    meshopt::simplify_sloppy_decoder(
        indices,
        positions,
        0,
        metres / meshopt::simplify_scale_decoder(positions).max(1e-3),
        None,
    )
}

/// The car with its own textures, simplified to the least tolerance that leaves at most `triangles`.
fn simplified(car: &Mesh, triangles: usize, simplify: Simplifier) -> Mesh {
    let car = car.joined();
    let positions: Vec<_> = car.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let at = |metres: f32| {
        let mut mesh = Mesh::default();
        for surface in &car.surfaces {
            let indices = car.triangles[surface.triangles.clone()].as_flattened();
            let kept = simplify(indices, &positions, metres);
            let corners = |triangle: &[u32; 3]| triangle.map(|at| car.vertices[at as usize]);
            mesh.add(surface.material.clone(), kept.as_chunks().0.iter().map(corners));
        }
        mesh
    };
    let (mut fine, mut coarse) = (0.0, 30.0_f32);
    for _ in 0..14 {
        let middle = coarse.midpoint(fine);
        *(if at(middle).triangles.len() <= triangles { &mut coarse } else { &mut fine }) = middle;
    }
    at(coarse)
}

fn run(path: &Path) -> Result<(), Box<dyn Error>> {
    let out = tempfile::tempdir()?;
    // An empty lod.cfg leaves every car its built-in levels.
    let empty = out.path().join("empty.cfg");
    std::fs::write(&empty, "")?;
    let start = Instant::now();
    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let train = depot
        .train(path, &TrainOptions { lod_cfg: Some(empty), ..TrainOptions::default() })
        .map_err(|cause| cause.message)?;
    let baked = bake(
        &train,
        &BakeOptions { out: Some(out.path().into()), ..BakeOptions::default() },
        &|_| {},
    )?;
    let (cars, threads) = (train.cars.len(), rayon::current_num_threads());
    println!(
        "{}: {cars} cars loaded and baked in {:.1?} on {threads} threads",
        path.display(),
        start.elapsed()
    );

    println!("  car  triangles   far: error   box: error  meshopt: error");
    for set in &baked.kinds {
        let kind = &train.cars[set.cars[0]].kind;
        let Some(stand_in) = kind.levels.iter().find(|level| level.rung.kind == LevelKind::StandIn)
        else {
            continue;
        };
        let gauge = Gauge::new(kind);
        let (car, far) = (gauge.replaced(), gauge.far_model());
        let measured =
            |model: &Mesh, distance| (model.triangles.len(), gauge.model_error(model, distance));
        let peers = [collapse, sloppy]
            .map(|simplify| measured(&simplified(&car, far.triangles.len(), simplify), DISTANCE));
        let columns = [
            measured(&far, DISTANCE),
            (kind.cost(stand_in, None).triangles as usize, gauge.error_at(stand_in, DISTANCE)),
            if peers[0].1 < peers[1].1 { peers[0] } else { peers[1] },
        ];
        let columns: String = columns
            .iter()
            .zip([6, 6, 9])
            .map(|((count, error), width)| format!("{count:width$}: {error:.3}"))
            .collect();
        let outcome =
            set.after.as_ref().err().map(|reason| format!("  {reason}")).unwrap_or_default();
        println!("{:5}{:11}{columns}{outcome}", set.cars[0], car.triangles.len());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut trains: Vec<PathBuf> = std::env::args_os()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .map(PathBuf::from)
        .collect();
    if trains.is_empty() {
        trains.push(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/train").into());
    }
    trains.iter().try_for_each(|train| run(train))
}
