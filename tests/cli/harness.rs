//! Running the command in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::RgbImage;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const CUBE: &str = "CreateMeshBuilder\nCube,1,1,1\n";

/// A temporary folder that starts with a copy of the samples.
pub(crate) struct Desk(TempDir);

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target)
        } else {
            _ = fs::copy(entry.path(), target).unwrap()
        }
    }
}

impl Desk {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"), folder.path());
        Self(folder)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at spaces, and `~` stands for a space within an argument. It may start with `NAME=VALUE`s.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_railod"));
        for name in
            ["OBND_LOD", "OBND_LOD_DEBUG", "OBND_LOD_DUMP", "OBND_TEST_LOD_SCALE", "CLICOLOR_FORCE"]
        {
            command.env_remove(name);
        }
        let mut words = line.split(' ').map(|word| word.replace('~', " ")).peekable();
        while let Some(setting) = words.next_if(|word| word.contains('=')) {
            command.envs(setting.split_once('='));
        }
        command.args(words).current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Each line of JSON from a run that must succeed.
    #[track_caller]
    pub(crate) fn json_lines(&self, line: &str) -> Vec<Value> {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.code, 0, "{line}: {}", run.stderr);
        run.json_lines()
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.json_lines(line).remove(0)
    }

    #[track_caller]
    pub(crate) fn picture(&self, line: &str) -> (RgbImage, Value) {
        let counts = self.json(&format!("{line} --out picture.png"));
        (image::open(self.path("picture.png")).unwrap().into_rgb8(), counts)
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, code: i32, words: &[&str]) {
        assert!(
            self.code == code && words.iter().all(|word| self.stderr.contains(word)),
            "{}: {}",
            self.code,
            self.stderr
        );
    }
}

/// One field of each element of an array.
pub(crate) fn each(array: &Value, field: &str) -> Vec<Value> {
    array.as_array().unwrap().iter().map(|element| element[field].clone()).collect()
}

pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub(crate) fn count(picture: &RgbImage, test: impl Fn([u8; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| test(pixel.0)).count()
}

/// How many pixels plainly differ.
pub(crate) fn differing(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels()
        .zip(b.pixels())
        .filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 40))
        .count()
}
