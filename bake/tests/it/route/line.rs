//! A small line that the tests write, and ways to compare it with its copy.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, DVec4, Vec3};
use railod_bake::{BakedRoutes, Error, Picture, RouteOptions, bake_routes, to_png};
use railod_mesh::{Mesh, TimeOfDay, srgb};
use railod_models::route::{Chance, Placed};
use railod_models::{Diagnostic, Disk, Loader};
use railod_world::{Depot, LoadedRoute, Options, settled_poses};
use tempfile::TempDir;

pub(crate) const MAIN: &str = "Railway/Route/Line/a.csv";
pub(crate) const OBJECTS: &str = "With Structure\n.Rail(0) rail.csv\n.Ground(0) ground.csv\n\
    .WallL(0) wall.csv\n.FreeObj(0) house.csv\n.FreeObj(1) red.csv\n.Pole(0;0) pole.csv\n\
    .CrackL(0) gap.csv\n.CrackR(0) gap.csv\n";

pub(crate) struct Line(TempDir);

/// A square that faces up, of a plain colour's texture.
fn square(corner: [f32; 3], [across, along]: [f32; 2], texture: usize, repeats: f32) -> String {
    let [x, y, z] = corner;
    let points = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)];
    let mut text = "CreateMeshBuilder\n".to_owned();
    for (u, v) in points {
        _ = writeln!(text, "AddVertex,{},{y},{}", x + u * across, z + v * along);
    }
    _ = writeln!(text, "AddFace,0,1,2,3\nLoadTexture,{texture}.png");
    for (index, (u, v)) in points.into_iter().enumerate() {
        _ = writeln!(text, "SetTextureCoordinates,{index},{u},{}", v * repeats);
    }
    text
}

pub(crate) fn cube(size: f32, color: &str) -> String {
    format!("CreateMeshBuilder\nCube,{size}\nTranslate,0,{size},0\nSetColor,{color}\n")
}

pub(crate) fn plain_png(side: u32, color: [u8; 3]) -> Vec<u8> {
    to_png(&Picture { size: [side; 2].into(), pixels: vec![color; (side * side) as usize] })
}

/// Curves, a second rail, a wall, poles, cracks and houses, for some metres.
pub(crate) fn busy_track(length: usize) -> String {
    let mut text = "With Track\n0, .Wall 0;-1;0, .Rail 1;4;0;0, .Pole 0;0;1;50;0, .Pitch 5\n\
        100, .Sta Here, .Stop 0, .Section 0;2;4, .Limit 60\n300, .Curve 900;40\n700, .Curve 0\n"
        .to_owned();
    for at in (0..=length).step_by(25) {
        _ = writeln!(text, "{at}, .Crack 0;1;0, .FreeObj 0;0;{};0;{}", 12 + at % 7, at % 40);
    }
    text
}

impl Line {
    pub(crate) fn new(route: &str) -> Self {
        let line = Self(tempfile::tempdir().unwrap());
        let colors = [[200, 40, 40], [40, 200, 40], [40, 40, 200], [0, 0, 0], [220, 220, 90]];
        for (number, color) in colors.into_iter().enumerate() {
            line.object(&format!("{number}.png"), plain_png(16, color));
        }
        let rail = [(-1.0, 0, 8.0), (-0.3, 3, 1.0), (0.4, 2, 1.0)];
        let rail =
            rail.map(|(x, texture, repeats)| square([x, 0.0, 0.0], [0.6, 25.0], texture, repeats));
        let house = (0..4).map(|n| square([n as f32, 3.0, 0.0], [1.0, 4.0], n + 1, 1.0));
        line.object("rail.csv", rail.concat())
            .object("ground.csv", square([-20.0, -0.3, 0.0], [40.0, 25.0], 1, 2.0))
            .object("wall.csv", square([-4.0, 1.0, 0.0], [1.0, 25.0], 4, 1.0))
            .object("gap.csv", square([1.0, -0.1, 0.0], [1.0, 25.0], 2, 1.0))
            .object("pole.csv", square([2.0, 5.0, 0.0], [1.0, 1.0], 0, 1.0))
            .object("house.csv", house.collect::<String>() + &cube(1.0, "90,120,150"))
            .object("red.csv", cube(4.0, "255,0,0"))
            .write(MAIN, route);
        line
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub(crate) fn object(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("Railway/Object/{name}"), bytes)
    }

    pub(crate) fn options(&self) -> RouteOptions {
        RouteOptions::new(self.path("out"))
    }

    pub(crate) fn bake_with(
        &self,
        names: &[&str],
        options: &RouteOptions,
    ) -> Result<BakedRoutes, Error> {
        bake_routes(&names.iter().map(|name| self.path(name)).collect::<Vec<_>>(), options, &|_| {})
    }

    /// Bakes one route, and checks all that holds for every copy.
    #[track_caller]
    pub(crate) fn bake(&self, name: &str) -> BakedRoutes {
        let before = files(&self.path("Railway"));
        let baked = self.bake_with(&[name], &self.options()).unwrap();
        assert!(files(&self.path("Railway")) == before);
        assert_same(&self.path(name), &baked.routes[0].file, Chance::First);
        let dearer = baked.routes[0].draws.iter().find(|it| it.after > it.before);
        assert_eq!(dearer, None);
        baked
    }
}

/// By their paths from the folder.
pub(crate) fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let inside = |entry: fs::DirEntry| match fs::read(entry.path()) {
        Ok(bytes) => vec![(entry.file_name().into(), bytes)],
        Err(_) => {
            let inner = files(&entry.path()).into_iter();
            inner.map(|(path, bytes)| (Path::new(&entry.file_name()).join(path), bytes)).collect()
        }
    };
    fs::read_dir(folder).unwrap().flatten().flat_map(inside).collect()
}

pub(crate) fn load(file: &Path, chance: Chance) -> (Arc<LoadedRoute>, Vec<Diagnostic>) {
    let depot = Depot::new(Loader::new(Disk), Options::default());
    (depot.route(file, chance).unwrap(), depot.loader().take_diagnostics())
}

/// An object's triangles from its own origin, turned as it stands.
pub(crate) fn mesh_of(route: &LoadedRoute, placed: &Placed) -> Mesh {
    let (model, mut mesh) = (&*route.route.objects[placed.object as usize].model, Mesh::default());
    let (poses, transform) = (&settled_poses(model, None), Affine3A::from_quat(placed.rotation));
    railod_world::Placed { model, poses, transform }.add_to(&mut mesh, |_| true);
    mesh
}

/// The area of all the scenery and its moments, weighted by each channel of its colour and by none.
pub(crate) fn scenery(route: &LoadedRoute) -> [DVec4; 4] {
    let mut sums = [DVec4::ZERO; 4];
    for placed in &route.route.placements {
        for face in mesh_of(route, placed).faces() {
            let weights = Vec3::splat(1.0 / 3.0);
            let point = face.fragment(weights, face.texel(weights, TimeOfDay::Day), TimeOfDay::Day);
            let color = (srgb::encode(point.texel) * srgb::encode(point.color)).extend(1.0);
            let middle =
                placed.position + (face.positions().into_iter().sum::<Vec3>() / 3.0).as_dvec3();
            for (sum, share) in sums.iter_mut().zip(color.to_array()) {
                *sum += middle.extend(1.0) * f64::from(face.area_vector().length() * share);
            }
        }
    }
    sums
}

#[track_caller]
pub(crate) fn assert_same(original: &Path, copy: &Path, chance: Chance) {
    let [(old, old_faults), (new, faults)] = [original, copy].map(|file| load(file, chance));
    assert!(faults.len() <= old_faults.len(), "{faults:#?}");
    let driving = |it: &LoadedRoute| {
        let route = &it.route;
        let end = route.track.point(route.track.built_end()).position;
        (
            route.track.start(),
            route.track.end(),
            end,
            route.stations.clone(),
            route.sections.clone(),
        )
    };
    assert_eq!(driving(&old), driving(&new));
    let ([.., old_whole], [.., new_whole]) = (scenery(&old), scenery(&new));
    assert!((old_whole.w - new_whole.w).abs() < 0.05, "{old_whole} {new_whole}");
    assert!(
        (old_whole / old_whole.w).abs_diff_eq(new_whole / new_whole.w, 2e-3),
        "{old_whole} {new_whole}"
    );
    // Vertex colours also carry what the route's light would have clamped.
    for (old, new) in scenery(&old).into_iter().zip(scenery(&new)) {
        assert!((old.w - new.w).abs() <= 0.03 * old.w, "{old} {new}");
    }
}

/// How many times fewer draws the busiest place takes.
pub(crate) fn gain(baked: &BakedRoutes) -> f32 {
    let busiest = baked.routes[0].draws.iter().max_by_key(|it| it.before).unwrap();
    busiest.before as f32 / busiest.after as f32
}
