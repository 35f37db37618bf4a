//! A train of three short cars: two alike, and a plain box. Its models lie outside its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use railod_bake::{BakeOptions, Baked, Error, bake};
use railod_models::{Disk, Loader, Severity};
use railod_render::{Depot, LoadedTrain, Options, TrainOptions};
use railod_tiers::Preset;

/// Unlit, with a post down to the rails, and named like nothing, so that only measuring finds it.
pub(crate) const BENCH: &str = "../con;tent/Café, bench.b3d";

pub(crate) struct Fixture(tempfile::TempDir);

pub(crate) fn cube(half: [f32; 3], at: [f32; 3], rest: &str) -> String {
    format!(
        "[MeshBuilder]\nCube {}, {}, {}\nTranslate {}, {}, {}\n{rest}\n",
        half[0], half[1], half[2], at[0], at[1], at[2]
    )
}

fn shell() -> String {
    let corners = [(0.2, 0), (0.2, 1), (0.2, 1), (0.2, 0), (2.8, 0), (2.8, 1), (2.8, 1), (2.8, 0)]
        .into_iter()
        .enumerate();
    let striped: String =
        corners.map(|(index, (u, v))| format!("Coordinates {index}, {u}, {v}\n")).collect();
    let mut text = cube([1.3, 0.5, 3.0], [0.0, 1.4, 0.0], &(striped + "Load stripes.png"))
        + &cube([1.3, 0.25, 3.0], [0.0, 3.05, 0.0], "Color 70, 70, 80");
    for z in [-2.7, 2.7] {
        text += &cube([1.3, 0.45, 0.3], [0.0, 2.35, z], "Color 200, 190, 160");
    }
    for (x, z) in [(-0.75, -2.0), (0.75, -2.0), (-0.75, 2.0), (0.75, 2.0)] {
        text += &format!(
            "[MeshBuilder]\nCylinder 96, 0.45, 0.45, 0.1\nRotate 0, 0, 1, 90\nTranslate {x}, 0.45, {z}\nColor 40, 40, 40\n"
        );
    }
    text
}

const CAR: &str = "[Include]\r\nshell.b3d ; the body\r\nGLASS.b3d\r\nCafé, bench.b3d\r\n\r\n[Include]\r\nfittings.animated\r\nPosition = 0, 0.1, 0\r\n";

/// A lamp, a vent that slides, and two counters that remember.
const FITTINGS: &str = "
[Object]
States = lamp.b3d
[Object]
States = vent.b3d, vent.b3d
TranslateZFunction = leftDoors
[Object]
statefunction = if[leftDoors > 0, min[value + 1, 2], value] ; latches
States = vent.b3d, vent.b3d, vent.b3d
[Object]
States = vent.b3d, vent.b3d
StateFunctionRPN = leftDoors 1 currentState ?
";

impl Fixture {
    pub(crate) fn new() -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        let car = |object| {
            format!("<Car><Length>6.4</Length><Object>..\\con;tent\\{object}</Object></Car>")
        };
        let cars = ["car.animated", "box.b3d", "car.animated"].map(car).concat();
        fixture.write("train/train.dat", "OPENBVE\n#CAR\n40\n3\n40\n0\n6.4\n");
        fixture.write("train/Train.xml", format!("<openBVE><Train>{cars}</Train></openBVE>"));
        fixture.write(
            "train/sound.cfg",
            "[Run]\n0 = ../con;tent/run.wav\n1 = ../sounds/run.wav\n2 = ../private.key\n",
        );
        fixture.write("sounds/run.wav", "RIFF");
        fixture.write("private.key", "secret");
        let files = [
            ("car.animated", CAR.into()),
            ("fittings.animated", FITTINGS.into()),
            ("shell.b3d", shell()),
            ("glass.b3d", cube([1.28, 0.45, 2.4], [0.0, 2.35, 0.0], "Color 90, 120, 140, 90")),
            (
                "Café, bench.b3d",
                cube([1.1, 0.04, 2.2], [0.0, 1.95, 0.0], "Color 30, 60, 200")
                    + &cube([1.1, 0.3, 2.2], [0.0, 1.5, 0.0], "")
                    + &cube([0.005, 0.7, 0.005], [0.0, 0.79, 0.0], ""),
            ),
            ("lamp.b3d", cube([0.1, 0.1, 0.01], [0.7, 1.4, 3.0], "EmissiveColor 255, 255, 220")),
            ("vent.b3d", cube([0.2, 0.05, 0.6], [0.0, 3.25, 0.0], "")),
            ("box.b3d", cube([1.3, 1.2, 3.0], [0.0, 2.1, 0.0], "")),
        ];
        files.into_iter().for_each(|(name, text)| fixture.write(&format!("con;tent/{name}"), text));
        let stripe = |x: u32, y: u32| {
            image::Rgb(if y < 16 {
                [200, 30, 30]
            } else if x < 32 {
                [230; 3]
            } else {
                [30, 130, 60]
            })
        };
        image::RgbImage::from_fn(64, 64, stripe)
            .save(fixture.path("con;tent/stripes.png"))
            .unwrap();
        fixture
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub(crate) fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), bytes).unwrap();
    }

    pub(crate) fn load(&self, folder: &str) -> Arc<LoadedTrain> {
        let (stock, warnings) = load(&self.path(folder), TrainOptions::default());
        assert_eq!(warnings, [""; 0]);
        stock
    }

    pub(crate) fn bake(&self, options: BakeOptions) -> Result<Baked, Error> {
        bake(&self.load("train"), &options, &|_| {})
    }

    /// Every file under a folder, with its bytes.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(next) = folders.pop() {
            for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => {
                        _ = files
                            .insert(path.strip_prefix(self.path(folder)).unwrap().into(), bytes)
                    }
                    Err(_) => folders.push(path),
                }
            }
        }
        files
    }
}

/// A train under Balanced, with its warnings and errors.
pub(crate) fn load(folder: &Path, options: TrainOptions) -> (Arc<LoadedTrain>, Vec<String>) {
    let mut depot = Depot::new(Loader::new(Disk), Options::new(Preset::Balanced));
    let stock = depot.train(folder, &options).unwrap();
    let warnings = depot
        .loader()
        .take_diagnostics()
        .into_iter()
        .filter(|found| found.severity != Severity::Note);
    (stock, warnings.map(|warning| warning.to_string()).collect())
}
