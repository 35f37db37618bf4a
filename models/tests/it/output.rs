//! Writing files without losing anything.

use std::fs;
use std::path::{Path, PathBuf};

use railod_models::output::{BackupPlace, Content, Error, Existing, Output, Seal};
use tempfile::TempDir;

use crate::support::{loader, png};

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn set(files: &[(&str, &str)]) -> Vec<(PathBuf, Content)> {
    files.iter().map(|(name, text)| (name.into(), Content::Bytes(text.as_bytes().into()))).collect()
}

/// `name=text` for every entry of a folder, sorted.
fn listing(folder: &Path) -> Vec<String> {
    let entry = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        format!("{}={text}", entry.file_name().display())
    };
    let mut all: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).map(entry).collect();
    all.sort();
    all
}

#[test]
fn an_input_is_never_replaced_however_its_path_is_spelt() {
    let folder = folder_with(&[("t/side.png", "paint"), ("other/a", "")]);
    let at = |path: &str| folder.path().join(path);
    fs::hard_link(at("t/side.png"), at("hard.png")).unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut spellings =
        vec!["t/side.png", "t/./SIDE.PNG", "other/../t/side.png", "new/../t/side.png", "hard.png"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(at("t/side.png"), at("soft.png")).unwrap();
        std::os::unix::fs::symlink(at("t"), at("other/door")).unwrap();
        spellings.extend(["soft.png", "other/door/side.png", "other/door/../t/side.png"]);
    }
    let output = Output::new([at("t/side.png")]);
    for path in spellings.into_iter().map(at) {
        assert!(matches!(output.write_file(&path, vec![1]), Err(Error::IsInput(_))), "{path:?}");
        let name = path.file_name().unwrap().to_str().unwrap();
        let as_set = output.write_set(path.parent().unwrap(), &set(&[(name, "new")]));
        assert!(matches!(as_set, Err(Error::IsInput(_))), "{path:?}");
    }
    assert_eq!(listing(&at("t")), ["side.png=paint"]);
    assert!(!at("new").exists());
}

#[test]
fn each_version_that_a_person_wrote_gets_a_backup_of_its_own() {
    let folder = folder_with(&[("a.cfg", "first")]);
    let (path, output) = (folder.path().join("a.cfg"), Output::new([]));
    let write = |text: &str| output.write_file(&path, Seal::Comment.apply(text.into())).unwrap();
    assert_eq!(write("one\n").unwrap().kept_as, folder.path().join("a.cfg.1.bak"));
    assert_eq!((write("one\n"), write("two\n")), (None, None));

    let edited = fs::read_to_string(&path).unwrap().replace("two", "Two");
    fs::write(&path, &edited).unwrap();
    write("three\n").unwrap();
    let backups = ["a.cfg.1.bak=first".into(), format!("a.cfg.2.bak={edited}")];
    assert_eq!(listing(folder.path())[..2], backups);
}

#[test]
fn a_sealed_picture_is_the_same_picture() {
    let mut sealed = Seal::Png.apply(png(1, &[[1, 2, 3, 4]]));
    let texture = loader(&[("a.png", &sealed)]).texture("a.png".as_ref()).unwrap();
    assert!(texture.pixels[..] == [[1, 2, 3, 4]] && Seal::is_unbroken(&sealed));
    sealed[20] ^= 1;
    assert!(!Seal::is_unbroken(&sealed) && !Seal::is_unbroken(b""));
}

#[test]
fn a_set_meets_old_files_whatever_their_case() {
    let folder = folder_with(&[("out/LOD.CFG", "mine"), ("out/same", "same")]);
    let out = folder.path().join("out");
    let files = set(&[("new", "new"), ("lod.cfg", "baked"), ("same", "same")]);
    let write = |existing| {
        let output = Output::new([]).with_backups(BackupPlace::BesideFolder);
        output.with_existing(existing).write_set(&out, &files)
    };
    assert!(
        matches!(write(Existing::Refuse), Err(Error::Exists(path)) if path.ends_with("LOD.CFG"))
    );
    assert_eq!(listing(&out), ["LOD.CFG=mine", "same=same"]);
    write(Existing::Keep).unwrap();
    assert_eq!(listing(&out), ["LOD.CFG=mine", "new=new", "same=same"]);
    write(Existing::Replace).unwrap();
    assert_eq!(listing(&out), ["LOD.CFG=baked", "new=new", "same=same"]);
    assert_eq!(listing(&folder.path().join("out.1.bak")), ["LOD.CFG=mine"]);
}

#[cfg(unix)]
#[test]
fn a_set_never_writes_through_a_link_or_out_of_its_folder() {
    let folder = folder_with(&[("home/notes", "private"), ("out/a", "")]);
    let at = |path: &str| folder.path().join(path);
    std::os::unix::fs::symlink(at("home"), at("out/Lod")).unwrap();
    std::os::unix::fs::symlink(at("home/notes"), at("out/lod.cfg")).unwrap();
    let write = |name| Output::new([]).write_set(&at("out"), &set(&[(name, "new")]));
    for name in ["Lod/far.b3d", "lod/notes", "../home/notes"] {
        assert!(matches!(write(name), Err(Error::LeadsOut(_))), "{name}");
    }
    assert!(write("lod.cfg").unwrap().backups[0].kept_as.is_symlink());
    assert_eq!(listing(&at("home")), ["notes=private"]);
}

#[test]
fn paths_are_told_as_people_write_them() {
    let said = Error::Exists("C:\\電車\u{3000}1\\a\n.png".into()).to_string();
    assert_eq!(said, "\"C:\\電車\u{3000}1\\a\\n.png\" already exists");
    if cfg!(windows) {
        let everyday = |path: &str| railod_models::output::everyday_path(path.as_ref());
        assert_eq!(everyday(r"\\?\C:\a b\c").to_str(), Some(r"C:\a b\c"));
        assert_eq!(everyday(r"\\?\UNC\host\share\c").to_str(), Some(r"\\host\share\c"));
    }
}
