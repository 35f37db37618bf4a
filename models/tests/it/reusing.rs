//! Loading again after some files have changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_models::{Disk, Loader, MemoryFiles, Texture};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const WHITE: [u8; 4] = [255; 4];

struct Folder(tempfile::TempDir);

impl Folder {
    fn paint(&self, name: &str, color: [u8; 4]) {
        std::fs::write(self.0.path().join(name), png(4, &[color; 16])).unwrap();
    }

    /// A new loader, and the texture of each of these images on a model.
    fn load<const N: usize>(
        &self,
        side: Option<u32>,
        earlier: Option<&Loader>,
        images: [&str; N],
    ) -> (Loader, [Option<Arc<Texture>>; N]) {
        let mut loader = Loader::new(Disk);
        loader = side.into_iter().fold(loader, Loader::holding_textures_within);
        loader = earlier.into_iter().fold(loader, Loader::reusing);
        let textures = images.map(|image| {
            let path = self.0.path().join(format!("{image}.csv"));
            std::fs::write(&path, format!("CreateMeshBuilder\nCube,1\nLoadTexture,{image}\n"))
                .unwrap();
            let model = loader.model(&path).unwrap();
            model.parts[0].states[0].as_ref().unwrap().mesh.surfaces[0].material.day.clone()
        });
        (loader, textures)
    }
}

fn color(texture: &Option<Arc<Texture>>) -> Option<[u8; 4]> {
    texture.as_ref().map(|texture| texture.level(0).pixels[0])
}

fn is_same(a: &Option<Arc<Texture>>, b: &Option<Arc<Texture>>) -> bool {
    Arc::ptr_eq(a.as_ref().unwrap(), b.as_ref().unwrap())
}

#[test]
fn only_images_that_changed_are_decoded_again_however_many_loads_follow() {
    for side in [None, Some(2)] {
        let (folder, names) = (Folder(tempfile::tempdir().unwrap()), ["kept.png", "saved.png"]);
        folder.paint(names[0], WHITE);
        folder.paint(names[1], RED);
        let (mut loader, [first, _]) = folder.load(side, None, names);
        let files: Vec<PathBuf> = loader.files_read();
        for saved in [GREEN, RED, RED] {
            folder.paint(names[1], saved);
            let textures;
            (loader, textures) = folder.load(side, Some(&loader), names);
            assert!(is_same(&textures[0], &first));
            assert_eq!(color(&textures[1]), Some(saved));
            assert_eq!(loader.files_read(), files);
        }
        std::fs::write(folder.0.path().join(names[0]), "half a file").unwrap();
        let (loader, [broken, _]) = folder.load(side, Some(&loader), names);
        assert_eq!((color(&broken), loader.take_diagnostics().len()), (None, 1));
    }
}

#[test]
fn a_copy_of_a_file_that_changed_keeps_its_own_pixels() {
    let names = ["a.png", "b.png"];
    for changed in [0, 1] {
        let folder = Folder(tempfile::tempdir().unwrap());
        names.iter().for_each(|name| folder.paint(name, RED));
        let (loader, [a, b]) = folder.load(Some(2), None, names);
        assert!(is_same(&a, &b));
        folder.paint(names[changed], GREEN);
        let (_, textures) = folder.load(Some(2), Some(&loader), names);
        assert_eq!(
            [color(&textures[changed]), color(&textures[1 - changed])],
            [Some(GREEN), Some(RED)]
        );
    }
}

#[test]
fn a_copy_of_a_file_that_the_earlier_loader_read_is_not_decoded() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let names = ["a.png", "b.png", "c.png"];
    names.iter().for_each(|name| folder.paint(name, RED));
    let (mut loader, [first]) = folder.load(None, None, [names[0]]);
    for name in &names[1..] {
        let textures;
        (loader, textures) = folder.load(None, Some(&loader), [name]);
        assert!(is_same(&textures[0], &first));
    }
}

#[test]
fn a_loader_with_other_settings_shares_nothing() {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.paint("a.png", RED);
    let (small, _) = folder.load(Some(2), None, ["a.png"]);
    let (whole, [texture]) = folder.load(None, Some(&small), ["a.png"]);
    assert_eq!(texture.unwrap().width, 4);
    assert!(whole.files_read().iter().any(|file| file.ends_with(Path::new("a.png"))));
}

#[test]
fn a_model_is_parsed_again_only_if_it_could_come_out_otherwise() {
    let text = |more: &str| format!("{QUAD}LoadTexture,new.png ?? old.png\n{more}");
    let files =
        |model: &str| MemoryFiles::new().with("a.csv", model).with("old.png", png(1, &[RED]));
    let outcome = |loader: &Loader| {
        let model = loader.model("a.csv".as_ref()).unwrap();
        let mesh = Arc::clone(&model.parts[0].states[0].as_ref().unwrap().mesh);
        (mesh, loader.take_diagnostics(), loader.files_read(), loader.simplified())
    };
    let (sound, faulty) = (text(""), text("Wobble\nSetLightMap,old.png\n"));
    let saves = [
        (&sound, files(&sound).with("notes.txt", ""), true),
        (&sound, files(&text("Translate,1,0,0")), false),
        (&sound, files(&sound).with("old.png", png(1, &[GREEN])), false),
        (&sound, files(&sound).with("new.png", png(1, &[GREEN])), false),
        (&sound, MemoryFiles::new().with("a.csv", sound.clone()), false),
        (&faulty, files(&faulty), false),
    ];
    for (number, (model, saved, is_reused)) in saves.into_iter().enumerate() {
        let first = Loader::new(files(model));
        let before = outcome(&first).0;
        // One in between must pass on all that it took over.
        let second = Loader::new(files(model)).reusing(&first);
        outcome(&second);
        let again = outcome(&Loader::new(saved.clone()).reusing(&second));
        assert_eq!(Arc::ptr_eq(&again.0, &before), is_reused, "save {number}");
        assert_eq!(again, outcome(&Loader::new(saved)), "save {number}");
    }
    let first = Loader::new(files(&sound));
    let before = outcome(&first).0;
    let recording = Loader::new(files(&sound)).recording().reusing(&first);
    assert!(!Arc::ptr_eq(&outcome(&recording).0, &before) && recording.references().len() == 1);
}
