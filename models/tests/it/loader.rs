use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use railod_models::{Diagnostic, Disk, Files, Loader, MemoryFiles, Severity, limits};

use crate::support::*;

#[test]
fn windows_paths_resolve_to_one_spelling() {
    let loader = loader(&[("t/Body/Side.png", ""), ("t/body/side.png", ""), ("Shared/Ä.png", "")]);
    let cases = [
        ("Body\\SIDE.PNG", Some("t/Body/Side.png")),
        ("\\body//./side.png", Some("t/body/side.png")),
        ("body/.../shared/ä.png", Some("Shared/Ä.png")),
        ("gone.png ?? ../T/Body/side.png", Some("t/Body/Side.png")),
        ("Body/Side", None),
        ("", None),
    ];
    for (written, expected) in cases {
        assert_eq!(
            loader.resolve("./t".as_ref(), written),
            expected.map(PathBuf::from),
            "{written}"
        );
    }
}

struct Counting(MemoryFiles, Arc<Mutex<Vec<PathBuf>>>);

impl Files for Counting {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.lock().unwrap().push(path.into());
        self.0.read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.0.list(folder)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }
}

#[test]
fn each_file_is_read_once_however_many_threads_ask() {
    let list: String = (0..40).map(|part| format!("{}.csv\n", part % 20)).collect();
    let mut files = MemoryFiles::new().with("a.animated", format!("[Include]\n{list}"));
    for part in 0..20 {
        files.insert(
            format!("{part}.csv"),
            format!("{QUAD}LoadTexture,0.png,{}.PNG\nSetDecalTransparentColor,{part}", part % 5),
        );
        files.insert(format!("{}.png", part % 5), png(1, &[[part % 5, 0, 0, 255]]));
    }
    let (reads, counts) = (Arc::default(), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&counts);
    let loader = Loader::new(Counting(files, Arc::clone(&reads)))
        .with_progress(move |done, _| seen.lock().unwrap().push(done));
    let models = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| loader.model("a.animated".as_ref()).unwrap()))
            .map(|thread| thread.join().unwrap())
    });
    assert!(models.iter().all(|model| Arc::ptr_eq(model, &models[0])));

    let (mut reads, mut counts) = (reads.lock().unwrap(), counts.lock().unwrap());
    reads.sort();
    counts.sort();
    assert_eq!(*reads, loader.files_read());
    assert_eq!(*counts, Vec::from_iter(1..=26));
}

#[test]
fn diagnostics_are_sorted_capped_and_not_repeated() {
    let loader = loader(&[("b.csv", format!("{QUAD}{}", "Junk\n".repeat(1000)))]);
    loader.model("b.csv".as_ref()).unwrap();
    for diagnostic in [
        Diagnostic::error("b.csv", "late").at_line(5000),
        Diagnostic::note("a", "x"),
        Diagnostic::note("a", "x"),
    ] {
        loader.report(diagnostic);
    }
    let all = loader.take_diagnostics();
    assert_eq!(all.len(), 1 + limits::DIAGNOSTICS + 1);
    assert_eq!(
        (&*all[0].message, all[1].line, all[limits::DIAGNOSTICS].severity),
        ("x", Some(7), Severity::Error)
    );
    assert_eq!(loader.take_diagnostics(), []);
}

#[test]
fn a_diagnostic_is_short_and_free_of_control_characters() {
    let text = format!("one\r\ntwo\r{}\u{1b}[2J\u{9b}é here", "é".repeat(5000));
    let diagnostic = Diagnostic::error("a\u{1b}", &*text).at(&text, text.len() - 4..text.len());
    let excerpt = diagnostic.excerpt.as_ref().unwrap();
    assert_eq!((diagnostic.line, &excerpt.text[excerpt.underline.clone()]), (Some(3), "here"));
    let shown = format!("{diagnostic}{}", excerpt.text);
    assert!(shown.len() < 1000 && !shown.contains(char::is_control));
}

#[test]
fn only_regular_files_within_the_limit_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let why =
        |name: &str| Loader::new(Disk).model(&folder.path().join(name)).unwrap_err().to_string();
    std::fs::create_dir(folder.path().join("folder.csv")).unwrap();
    std::fs::File::create(folder.path().join("huge.csv"))
        .unwrap()
        .set_len(limits::FILE_BYTES as u64 + 1)
        .unwrap();
    assert!(why("folder.csv").contains("not a regular file"));
    assert!(why("huge.csv").contains("limit of 128 MiB"));
    assert!(why("hgue.csv").contains("no such file (did you mean `huge.csv`?)"));
}
