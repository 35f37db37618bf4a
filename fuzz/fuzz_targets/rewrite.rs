//! The copy of any train for OpenBVE stays in its folder and takes nothing private. Near by, it shows
//! what the original shows; far away, it shows the baked model.
#![no_main]

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use railod_bake::export::{CarLevels, LevelModel, LevelPart, openbve_copy};
use railod_models::output::Content;
use railod_models::{Files, Inputs, Loader, MemoryFiles, Model, Motion, Part, TrainState};

const FOLDER: &str = "/railod-fuzz/train";
const FUZZED: [&str; 6] =
    ["a.animated", "../shared/b.animated", "../shared/c.csv", "sound.cfg", "panel.xml", "ats.cfg"];
const PRIVATE: &[u8] = b"private";
const FAR_MODEL: &str = "Cylinder,5,1,1,1";
const SWITCH: f32 = 100.0;

fn as_openbve(files: MemoryFiles) -> Loader {
    Loader::new(files).recording().drawing_as_openbve()
}

/// The triangle count and the place of each part that shows from a distance.
fn shown(model: &Model, distance: f32) -> Vec<(usize, Vec3)> {
    let state = TrainState::default();
    let inputs = Inputs { camera: Vec3::X * distance, ..Inputs::new(&state) };
    let show = |part: &Part| {
        let mut motion = Motion::new(part, true, 0);
        motion.update(part, &inputs, 0.1);
        Some((part.states[motion.pose().state?].as_ref()?.mesh.triangles(), part.position))
    };
    model.parts.iter().filter_map(show).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let at = |name: &str| railod_models::normalize(&Path::new(FOLDER).join(name));
    let fixed: [(&str, &[u8]); 7] = [
        ("train.dat", b"OPENBVE\n#CAR\n40\n1\n"),
        ("extensions.cfg", b"[Car0]\nObject = a.animated\n"),
        ("q.csv", b"Cube,1,1,1"),
        ("a, b/q.csv", b"Cylinder,3,1,1,1"),
        ("../shared/run.wav", b"RIFF"),
        ("../home/tax.csv", PRIVATE),
        (".env", PRIVATE),
    ];
    let named: Vec<_> =
        fixed.into_iter().chain(FUZZED.into_iter().zip(railod_fuzz::pieces(data))).collect();
    if named[fixed.len()..].iter().any(|(_, bytes)| *bytes == PRIVATE) {
        return;
    }
    let files: MemoryFiles = named.iter().map(|&(name, bytes)| (at(name), bytes)).collect();
    let own: Vec<PathBuf> =
        named.iter().filter(|(name, _)| !name.starts_with('.')).map(|(name, _)| at(name)).collect();

    let loader = as_openbve(files.clone());
    let exterior = Arc::clone(&loader.train(FOLDER.as_ref()).unwrap().cars[0].exterior);
    if !loader.losses().is_empty() {
        return;
    }
    let (name, note) = ("far.csv".to_owned(), String::new());
    let parts = vec![LevelPart { states: vec![Some(name.clone())], ..LevelPart::default() }];
    let files_of_level = vec![(name, FAR_MODEL.into())];
    let levels =
        vec![LevelModel { from: SWITCH, name: "far".into(), parts, files: files_of_level, note }];
    let baked = [CarLevels {
        cars: vec![0],
        exterior: at(FUZZED[0]),
        always_shown: HashSet::new(),
        levels,
    }];
    let copied = openbve_copy(&loader, FOLDER.as_ref(), &own, &baked).unwrap();

    let mut copy = MemoryFiles::new();
    for (path, content) in copied.files {
        assert!(path.components().all(|step| matches!(step, Component::Normal(_))), "{path:?}");
        let bytes = match content {
            Content::Bytes(bytes) => bytes,
            Content::CopyOf(file) => files.read(&file).unwrap(),
        };
        assert_ne!(bytes, PRIVATE, "{path:?}");
        copy.insert(Path::new("/copy").join(path), bytes);
    }
    let reread = as_openbve(copy);
    let new = Arc::clone(&reread.train("/copy".as_ref()).unwrap().cars[0].exterior);
    // The copy is one include deeper and one part larger, which may pass a limit.
    if reread.losses().iter().any(|loss| loss.message.contains("over the limit")) {
        return;
    }
    let is_left_out =
        copied.warnings.iter().any(|warning| warning.message.contains("is not a model"));
    let draws_lots = data.to_ascii_lowercase().windows(6).any(|word| word == b"random");
    if !is_left_out && !draws_lots {
        assert_eq!(shown(&new, 10.0), shown(&exterior, 10.0));
    }
    assert_eq!(shown(&new, 2.0 * SWITCH).last(), Some(&(16, Vec3::ZERO)));
});
