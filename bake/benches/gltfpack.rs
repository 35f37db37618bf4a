//! Sets each level that is baked for glTF beside gltfpack's model of as many triangles.
//!
//! `scripts/bench-gltfpack TRAIN...` installs gltfpack and runs this. Both start from the full model
//! as we write it, and both are read back from their files and measured where our level starts.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use railod_bake::{BakeOptions, Gauge, GltfOptions, Simulator, bake};
use railod_mesh::Mesh;
use railod_mesh::glam::{Affine3A, Vec2};
use railod_models::{Disk, Loader};
use railod_render::{Depot, LoadedTrain, Options, TrainOptions};
use railod_tiers::Preset;
use serde_json::Value;

/// gltfpack's simplifiers: as it comes, moving vertices, crossing seams, both, and ignoring topology.
const MODES: [(Goal, &[&str]); 8] = [
    (Goal::Share, &[]),
    (Goal::Share, &["-sv"]),
    (Goal::Share, &["-sp"]),
    (Goal::Share, &["-sp", "-sv"]),
    (Goal::Share, &["-sa"]),
    (Goal::Error, &[]),
    (Goal::Error, &["-sp"]),
    (Goal::Error, &["-sp", "-sv"]),
];
/// `-si` is sought between these multiples of the share of triangles that is wanted.
const SHARES: [f32; 2] = [1.0 / 16.0, 4.0];
/// `-se` is sought between these.
const ERRORS: [f32; 2] = [1.0, 0.0005];
/// Halvings of either range, which leave it within 3%.
const SEARCH_STEPS: usize = 8;

/// What stops gltfpack's simplifying.
#[derive(Clone, Copy)]
enum Goal {
    /// The same share of every mesh's triangles.
    Share,
    /// The same error in every mesh, which spares those that have nothing to lose.
    Error,
}

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What a file's nodes show.
#[derive(Clone, Copy)]
struct Size {
    triangles: usize,
    /// Each primitive is one.
    draws: usize,
}

impl Size {
    /// Decodes no image, since the search calls it often.
    fn of(path: &Path) -> Outcome<Self> {
        let (json, _) = Loader::new(Disk).gltf_package(path, &[])?;
        let item = |list: &str, index: &Value| json[list].get(index.as_u64()? as usize);
        let nodes = json["nodes"].as_array().into_iter().flatten();
        let meshes =
            nodes.filter_map(|node| item("meshes", &node["mesh"])?["primitives"].as_array());
        let corners =
            meshes.flatten().filter_map(|it| item("accessors", &it["indices"])?["count"].as_u64());
        Ok(Self { draws: corners.clone().count(), triangles: corners.sum::<u64>() as usize / 3 })
    }
}

fn mesh(path: &Path) -> Outcome<Mesh> {
    let mut mesh = Mesh::default();
    for (own, at) in Loader::new(Disk).model(path)?.at_rest() {
        mesh.append(own, Affine3A::from_translation(at), Vec2::ZERO);
    }
    Ok(mesh)
}

fn load(path: &Path) -> Outcome<Arc<LoadedTrain>> {
    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    Ok(depot.train(path, &TrainOptions::default())?)
}

fn gltfpack(
    full: &Path,
    (goal, flags): (Goal, &[&str]),
    setting: f32,
    out: &Path,
) -> Outcome<Size> {
    let [share, error] = match goal {
        Goal::Share => [setting, 1.0],
        Goal::Error => [0.0, setting],
    };
    let mut command = Command::new("gltfpack");
    // It keeps our extras, so that its glows are drawn as ours are.
    command.args(["-ke", "-noq", "-si", &share.to_string(), "-se", &error.to_string()]).args(flags);
    let run = command.arg("-i").arg(full).arg("-o").arg(out).output();
    let run = run.map_err(|cause| format!("gltfpack does not run: {cause}"))?;
    if run.status.success() {
        Size::of(out)
    } else {
        Err(String::from_utf8_lossy(&run.stderr).into())
    }
}

/// gltfpack's largest model within `triangles` in one mode, if it can make one.
fn packed(full: &Path, mode: (Goal, &[&str]), triangles: usize) -> Outcome<Option<(Size, Mesh)>> {
    let (trial, best) = (full.with_file_name("trial.glb"), full.with_file_name("peer.glb"));
    let share = triangles as f32 / Size::of(full)?.triangles as f32;
    let [mut coarse, mut fine] = match mode.0 {
        Goal::Share => SHARES.map(|times| (times * share).min(1.0)),
        Goal::Error => ERRORS,
    };
    let mut size = gltfpack(full, mode, coarse, &best)?;
    if size.triangles > triangles {
        return Ok(None);
    }
    // The finest comes first, as it may leave the model whole.
    let mut setting = fine;
    for _ in 0..=SEARCH_STEPS {
        match gltfpack(full, mode, setting, &trial)? {
            found if found.triangles > triangles => fine = setting,
            found => {
                (coarse, size) = (setting, found);
                std::fs::rename(&trial, &best)?;
            }
        }
        if coarse == fine {
            break;
        }
        setting = (coarse * fine).sqrt();
    }
    Ok(if size.triangles > 0 { Some((size, mesh(&best)?)) } else { None })
}

fn run(path: &Path) -> Outcome<()> {
    let out = tempfile::tempdir()?;
    let options = BakeOptions {
        out: Some(out.path().into()),
        simulator: Simulator::Gltf,
        gltf: GltfOptions { level_files: true, ..GltfOptions::default() },
        ..BakeOptions::default()
    };
    let baked = bake(&*load(path)?, &options, &|_| {})?;
    let full = load(&baked.files[0])?;
    let gauge = Gauge::new(&full.cars[0].kind);
    let whole = Size::of(&baked.files[0])?;
    println!("{}: {} triangles, {} draws", path.display(), whole.triangles, whole.draws);
    println!("    from   triangles ours/peer   error ours/peer  ratio   draws ours/peer  ratio");
    for (row, file) in
        baked.kinds[0].after.as_ref().map_err(ToString::to_string)?.iter().zip(&baked.files[1..])
    {
        let measured = |(size, mesh): (Size, Mesh)| (gauge.mesh_error(&mesh, row.from), size);
        let (error, ours) = measured((Size::of(file)?, mesh(file)?));
        let peers = MODES.iter().map(|&mode| packed(&baked.files[0], mode, ours.triangles));
        let peers = peers.collect::<Outcome<Vec<_>>>()?.into_iter().flatten().map(measured);
        let Some((peer_error, peer)) = peers.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            println!("{:6} m {:10}, which gltfpack does not reach", row.from, ours.triangles);
            continue;
        };
        println!(
            "{:6} m {:13} /{:6} {error:10.3} /{peer_error:6.3} {:6.2} {:11} /{:4} {:6.2}",
            row.from,
            ours.triangles,
            peer.triangles,
            error / peer_error,
            ours.draws,
            peer.draws,
            ours.draws as f32 / peer.draws as f32,
        );
    }
    Ok(())
}

fn main() -> Outcome<()> {
    let trains = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    trains.map(PathBuf::from).try_for_each(|train| run(&train))
}
