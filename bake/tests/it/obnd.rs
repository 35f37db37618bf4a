use std::path::Path;
use std::sync::Mutex;

use railod_bake::{BakeOptions, Error, Gauge, LeftAlone, bake};
use railod_lodcfg::{LodCfg, SectionName};
use railod_models::{Disk, Loader};
use railod_render::{Depot, Options, TrainOptions};
use railod_tiers::LevelKind;

use crate::train::{BENCH, Fixture, load};

fn forced() -> BakeOptions {
    BakeOptions { force: true, ..BakeOptions::default() }
}

/// The name of a model that baking writes for the first car.
fn baked_model() -> String {
    let files = Fixture::new().bake(BakeOptions::default()).unwrap().files;
    let model = files.iter().find(|file| file.extension().is_some_and(|it| it == "b3d")).unwrap();
    model.file_name().unwrap().to_str().unwrap().to_owned()
}

#[test]
fn a_baked_train_loads_cleanly_and_looks_as_promised() {
    let fixture = Fixture::new();
    let (before, steps) = (fixture.files(""), Mutex::new(Vec::new()));
    let baked = bake(&fixture.load("train"), &BakeOptions::default(), &|step| {
        steps.lock().unwrap().push((step.done, step.total))
    })
    .unwrap();
    assert_eq!(steps.into_inner().unwrap(), [0, 1, 2, 3, 4, 5].map(|done| (done, 6)));
    let after = fixture.files("");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert_eq!(after.len(), before.len() + baked.files.len());

    assert_eq!(
        (&baked.kinds[0].cars[..], &baked.kinds[1].after),
        (&[0, 2][..], &Err(LeftAlone::Cheap))
    );
    let cfg = LodCfg::read(&after[Path::new("train/lod.cfg")]).value;
    assert_eq!([1, 2].map(|car| cfg.name_for_car(car)), [None, Some(SectionName::Car(0))]);

    let stock = fixture.load("train");
    let (kind, promised) =
        (&stock.cars[2].kind, baked.kinds[0].after.as_ref().unwrap().last().unwrap());
    let level = kind.levels.last().unwrap();
    assert_eq!((level.rung.kind, level.rung.start), (LevelKind::Model, promised.from));
    assert_eq!(kind.cost(level, None).triangles, promised.triangles);
    assert!(promised.error < 0.1 && (Gauge::new(kind).error(level) - promised.error).abs() < 0.005);

    assert_eq!(baked.interior, [BENCH]);
    assert_eq!(kind.sorting.as_ref().unwrap().parts[2].class.to_string(), "listed under Interior");
}

#[test]
fn a_strict_limit_brings_in_finer_models_and_an_impossible_one_nothing() {
    let fixture = Fixture::new();
    let out = Some(fixture.path("out"));
    let baked = fixture
        .bake(BakeOptions { out: out.clone(), max_error: 0.05, ..BakeOptions::default() })
        .unwrap();
    let rows = baked.kinds[0].after.as_ref().unwrap();
    let loose = BakeOptions { out: Some(fixture.path("loose")), max_error: 0.3, ..forced() };
    let loose = fixture.bake(loose).unwrap().kinds.remove(0).after.unwrap();
    assert!(rows.last().unwrap().triangles > loose.last().unwrap().triangles, "{rows:?} {loose:?}");
    assert!(rows.iter().all(|row| row.error < 0.05), "{rows:?}");

    let elsewhere =
        TrainOptions { lod_cfg: Some(fixture.path("out/lod.cfg")), ..TrainOptions::default() };
    let (stock, warnings) = load(&fixture.path("train"), elsewhere);
    let kind = &stock.cars[0].kind;
    let level = kind.levels.iter().find(|level| level.model.is_some()).unwrap();
    assert!(
        warnings.is_empty() && (Gauge::new(kind).error(level) - rows[0].error).abs() < 0.005,
        "{warnings:?}"
    );

    let before = fixture.files("out");
    let baked = fixture.bake(BakeOptions { out, max_error: 1e-4, ..forced() }).unwrap();
    assert!(matches!(baked.kinds[0].after, Err(LeftAlone::TooDifferent(least)) if least > 1e-4));
    assert!(fixture.files("out") == before, "cars that are left alone keep their levels");
}

#[test]
fn the_same_input_gives_the_same_bytes_even_over_an_earlier_bake() {
    let (first, second) = (Fixture::new(), Fixture::new());
    first.bake(BakeOptions::default()).unwrap();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| second.bake(BakeOptions::default())).unwrap();
    second.bake(forced()).unwrap();
    assert!(first.files("") == second.files(""));
}

#[test]
fn nothing_is_replaced_without_force_and_the_authors_choices_outlive_it() {
    let fixture = Fixture::new();
    fixture.write(
        "train/LOD.CFG",
        "[Car1]\nLevel = 900, @none\n[Parts]\nKeep = \"../con;tent/Caf?, *\"\n",
    );
    let before = fixture.files("");
    assert!(
        matches!(fixture.bake(BakeOptions::default()), Err(Error::Exists(path)) if path.ends_with("LOD.CFG"))
    );
    assert!(fixture.files("") == before);

    assert_eq!(fixture.bake(forced()).unwrap().interior, [""; 0]);
    let (old, new) =
        (&before[Path::new("train/LOD.CFG")], &fixture.files("train")[Path::new("LOD.CFG")]);
    let (old, new) = (LodCfg::read(old).value, LodCfg::read(new).value);
    assert_eq!(
        (&new.parts, new.for_car(1), new.for_car(0).levels.is_empty()),
        (&old.parts, old.for_car(1), false)
    );
}

#[test]
fn a_failure_part_way_leaves_the_old_files_whole() {
    let fixture = Fixture::new();
    fixture.write("train/lod.cfg", "; mine\n");
    let model = baked_model();
    fixture.write(&format!("train/Lod/{}", model.replace("b3d", "png")), "old");
    fixture.write(&format!("train/Lod/{model}/in the way"), "");
    let before = fixture.files("");
    assert!(matches!(fixture.bake(forced()), Err(Error::Protected(_))));
    assert!(fixture.files("") == before);

    fixture.write("out/Lod", "a file where a folder must go");
    assert!(matches!(
        fixture.bake(BakeOptions { out: Some(fixture.path("out")), ..forced() }),
        Err(Error::Io { .. })
    ));
    assert_eq!(fixture.files("out").len(), 1);
}

#[test]
fn a_model_that_the_train_uses_is_never_replaced() {
    let fixture = Fixture::new();
    let model = baked_model();
    fixture.write(&format!("train/Lod/{model}"), "[MeshBuilder]\nCube 1, 1, 1\n");
    let consist = std::fs::read_to_string(fixture.path("train/Train.xml")).unwrap();
    fixture.write(
        "train/Train.xml",
        consist.replace("..\\con;tent\\box.b3d", &format!("Lod/{model}")),
    );
    assert!(
        matches!(fixture.bake(forced()), Err(Error::Protected(path)) if path.ends_with(&model))
    );
}

#[test]
fn senseless_requests_are_refused() {
    let fixture = Fixture::new();
    for max_error in [0.0, -1.0, 25.0, f32::NAN] {
        assert!(matches!(
            fixture.bake(BakeOptions { max_error, ..BakeOptions::default() }),
            Err(Error::MaxError(_))
        ));
    }
    let unsorted = Depot::new(Loader::new(Disk), Options::default())
        .train(&fixture.path("train"), &TrainOptions::default());
    assert!(matches!(
        bake(&unsorted.unwrap(), &BakeOptions::default(), &|_| {}),
        Err(Error::Unsorted)
    ));
}

#[test]
fn the_authors_lines_stay_in_any_encoding_and_only_the_baked_cars_change() {
    let own = "; Köln\r\n[Car0]\r\nLevel = 300, ../con;tent/box.b3d\r\nLevel = 3000!, @none ; gone\r\n\
        KeepLights = no\r\n[Car1]\r\nSame = Car0\r\n[Default]\r\nLevel = 900, @standin";
    let own = own.replace("../con;tent/box.b3d", "\"../con;tent/box.b3d\"");
    let utf16 = format!("\u{feff}{own}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [encoding_rs::WINDOWS_1252.encode(&own).0.into_owned(), utf16] {
        let fixture = Fixture::new();
        fixture.write("train/lod.cfg", &bytes);
        let baked = fixture.bake(forced()).unwrap();
        assert_eq!(std::fs::read(&baked.backups[0].kept_as).unwrap(), bytes);

        let files = fixture.files("train");
        let (old, new) = (LodCfg::read(&bytes).value, LodCfg::read(&files[Path::new("lod.cfg")]));
        assert!(new.source.text.starts_with("; Köln\r\n[Car0]\r\nLevel = 85, Lod/baked_car0_"));
        assert!(new.source.text.contains("\r\nLevel = 3000!, @none ; gone\r\nKeepLights = no\r\n"));
        assert_eq!(new.value.for_car(1), old.for_car(1));
        assert_eq!(new.value.for_car(2).levels.last(), old.for_car(2).levels.last());
        assert_eq!(fixture.bake(forced()).unwrap().backups, []);
        assert!(fixture.files("train") == files);
    }
}

#[test]
fn a_baked_file_is_backed_up_only_once_it_has_been_edited() {
    let fixture = Fixture::new();
    fixture.bake(BakeOptions::default()).unwrap();
    assert_eq!(fixture.bake(BakeOptions { max_error: 0.05, ..forced() }).unwrap().backups, []);
    let model = &format!("train/Lod/{}", baked_model());
    let edited = std::fs::read_to_string(fixture.path(model)).unwrap() + "Translate 0, 0.1, 0\n";
    fixture.write(model, &edited);
    let backups = fixture.bake(forced()).unwrap().backups;
    let kept: Vec<_> =
        backups.iter().map(|old| std::fs::read_to_string(&old.kept_as).unwrap()).collect();
    assert!(kept == [edited]);
}

#[test]
fn no_model_follows_the_authors_last_word_and_their_own_models_work_from_elsewhere() {
    let fixture = Fixture::new();
    fixture.write("train/mine.b3d", "[MeshBuilder]\nCube 1, 1, 1\n");
    fixture.write("train/lod.cfg", "[Default]\nLevel = 70, @none\n[Car1]\nLevel = 200, mine.b3d\n");
    let baked = fixture
        .bake(BakeOptions { out: Some(fixture.path("try")), ..BakeOptions::default() })
        .unwrap();
    assert_eq!(baked.kinds[0].after, Err(LeftAlone::EndsSooner(70.0)));
    let elsewhere =
        TrainOptions { lod_cfg: Some(fixture.path("try/lod.cfg")), ..TrainOptions::default() };
    let (stock, warnings) = load(&fixture.path("train"), elsewhere);
    let last = |car: usize| stock.cars[car].kind.levels.last().unwrap().rung.kind;
    assert_eq!((last(0), last(1), warnings), (LevelKind::None, LevelKind::Model, vec![]));
}
