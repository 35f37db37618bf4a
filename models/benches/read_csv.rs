//! Reads large CSV objects on one thread beside `LC_ALL=C wc -w`, and measures peak memory.
//!
//! It reads generated objects of two sizes and, with `RAILOD_CORPUS` set, the cars of `crh1a-NC`.
//! Textures are hidden from the loader, so that both sides read the same bytes.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use peak_alloc::PeakAlloc;
use railod_models::{Disk, Files, Loader};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 21;

struct WithoutTextures;

impl Files for WithoutTextures {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn list(&self, _: &Path) -> io::Result<Vec<OsString>> {
        Ok(Vec::new())
    }

    fn is_folder(&self, _: &Path) -> bool {
        false
    }
}

/// Returns the number of triangles.
fn read(paths: &[PathBuf]) -> usize {
    let loader = Loader::new(WithoutTextures);
    let triangles = |path: &PathBuf| {
        loader.model(path).unwrap().at_rest().map(|(mesh, _)| mesh.triangles()).sum::<usize>()
    };
    paths.iter().map(triangles).sum()
}

fn count_words(paths: &[PathBuf]) {
    let status =
        Command::new("wc").arg("-w").args(paths).env("LC_ALL", "C").stdout(Stdio::null()).status();
    assert!(status.expect("wc runs").success());
}

/// Builders of 100 triangles, each followed by a transform of everything so far.
fn generate(folder: &Path, builders: usize) -> PathBuf {
    let (mut text, mut random) = (String::new(), fastrand::Rng::with_seed(1));
    for _ in 0..builders {
        text += "CreateMeshBuilder\n";
        for index in 0..300 {
            let [x, y, z, u, v] = [(); 5].map(|()| random.f64());
            writeln!(
                text,
                "AddVertex, {x}, {y}, {z}, {z}, {x}, {y}\nSetTextureCoordinates, {index}, {u}, {v}"
            )
            .unwrap();
        }
        (0..300)
            .step_by(3)
            .for_each(|a| writeln!(text, "AddFace, {a}, {}, {}", a + 1, a + 2).unwrap());
        text += "TranslateAll, 0, 0, 1\n";
    }
    let path = folder.join(format!("{builders}.csv"));
    fs::write(&path, text).unwrap();
    path
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

fn compare(name: &str, paths: &[PathBuf]) {
    let input = paths.iter().map(|path| fs::metadata(path).unwrap().len()).sum::<u64>() as f64;
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let triangles = read(paths);
    let peak = (HEAP.peak_usage() - before) as f64;

    // Taken in turns, so that other load on the machine falls on both sides alike.
    let rounds = (0..ROUNDS).map(|_| (time(|| read(paths)), time(|| count_words(paths))));
    let (ours, theirs): (Vec<_>, Vec<_>) = rounds.unzip();
    let [ours, theirs] = [ours, theirs].map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e3
    });
    println!(
        "{name}: {:.1} MB, {triangles} triangles: {ours:.1} ms, wc -w {theirs:.1} ms, ratio {:.2}; peak heap {:.1} MB, {:.2} x the input",
        input / 1e6,
        ours / theirs,
        peak / 1e6,
        peak / input,
    );
}

fn main() {
    if let Some(corpus) = std::env::var_os("RAILOD_CORPUS") {
        compare(
            "crh1a-NC",
            &[1, 3, 4, 5].map(|car| {
                Path::new(&corpus).join(format!("crh1a-NC/crh1aa{car}/crh1aa{car}.csv"))
            }),
        );
    }
    let folder = tempfile::tempdir().unwrap();
    compare("generated", &[generate(folder.path(), 50)]);
    compare("ten times that", &[generate(folder.path(), 500)]);
}
