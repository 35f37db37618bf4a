//! What `railod info` says of a route.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::DVec3;
use railod_models::route::{Placed, Route, RouteObject};
use railod_models::{Loader, Mesh};
use serde::Serialize;

use crate::console::{Message, plain};
use crate::table::{Table, counted, grouped, megabytes};

/// Metres between the points of the track that are listed.
const TRACK_STEP: f64 = 500.0;

/// An object is a placed mesh with a face at rest. Our built-in ones count only in `builtin`.
#[derive(Default, Serialize)]
pub(super) struct RouteContents<'a> {
    pub(super) path: String,
    start: f64,
    length: f64,
    block: f64,
    objects: usize,
    animated: usize,
    builtin: usize,
    kinds: BTreeMap<&'static str, usize>,
    faces: usize,
    triangles: usize,
    meshes: usize,
    textures: usize,
    texture_bytes: u64,
    stations: Vec<Station<'a>>,
    track: Vec<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    placed: Option<Listing<'a>>,
    pub(super) diagnostics: Vec<Message>,
}

#[derive(Serialize)]
struct Station<'a> {
    name: &'a str,
    position: f64,
    stops: &'a [f64],
}

/// Every object. They are worked out as they are written, as there may be millions.
struct Listing<'a>(&'a Route);

#[derive(Serialize)]
struct Entry<'a> {
    kind: &'static str,
    file: std::borrow::Cow<'a, str>,
    at: f64,
    animated: bool,
    faces: usize,
    origin: [f64; 3],
    min: [f64; 3],
    max: [f64; 3],
}

impl<'a> RouteContents<'a> {
    pub(super) fn of(route: &'a Route, loader: &Loader, lists_objects: bool) -> Self {
        let track = &route.track;
        let steps = (track.start() / TRACK_STEP).ceil() as u32..;
        let positions = steps.map(|step| f64::from(step) * TRACK_STEP);
        let point = |at: f64| {
            let [x, y, z] = to_millimetres(track.point(at).position);
            [at, x, y, z]
        };
        let stations = route.stations.iter();
        let mut contents = Self {
            start: track.start(),
            length: track.end() - track.start(),
            block: track.block_length(),
            stations: stations
                .map(|it| Station { name: &it.name, position: it.position, stops: &it.stops })
                .collect(),
            track: positions.take_while(|&at| at < track.built_end()).map(point).collect(),
            placed: lists_objects.then_some(Listing(route)),
            ..Self::default()
        };
        contents.count_objects(route);

        let own = || route.objects.iter().filter(|object| !object.is_builtin);
        let files: BTreeSet<_> =
            own().filter(|it| shown(it).is_some()).map(|it| &it.path).collect();
        let states = own().flat_map(|object| object.model.parts[0].states.iter().flatten());
        let images = loader.texture_files(states.map(|state| &*state.mesh));
        let texels: u64 = images.iter().map(|file| u64::from(file.size[0] * file.size[1])).sum();
        Self { meshes: files.len(), textures: images.len(), texture_bytes: 4 * texels, ..contents }
    }

    fn count_objects(&mut self, route: &Route) {
        let size = |object| shown(object).map(|(mesh, _)| (mesh.polygons(), mesh.triangles()));
        let sizes: Vec<_> = route.objects.iter().map(size).collect();
        for placed in &route.placements {
            let object = &route.objects[placed.object as usize];
            self.builtin += usize::from(object.is_builtin);
            let Some((faces, triangles)) = sizes[placed.object as usize] else { continue };
            self.objects += 1;
            self.animated += usize::from(object.is_animated);
            *self.kinds.entry(placed.kind.as_str()).or_default() += 1;
            self.faces += faces;
            self.triangles += triangles;
        }
    }
}

/// An object's mesh at rest and its offset, if it counts.
fn shown(object: &RouteObject) -> Option<(&Mesh, DVec3)> {
    let (mesh, offset) = object.model.at_rest().next()?;
    (!object.is_builtin && mesh.triangles() > 0).then(|| (mesh, offset.as_dvec3()))
}

fn to_millimetres(point: DVec3) -> [f64; 3] {
    // Adding zero turns -0 into 0.
    ((point * 1e3).round() / 1e3 + 0.0).into()
}

impl<'a> Listing<'a> {
    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        let route = self.0;
        route.placements.iter().filter_map(
            |&Placed { object, kind, at, position, rotation, .. }| {
                let object = &route.objects[object as usize];
                let ((mesh, offset), rotation) = (shown(object)?, rotation.as_dquat());
                let origin = position + rotation * offset;
                let points =
                    mesh.vertices.iter().map(|it| origin + rotation * it.position.as_dvec3());
                let (min, max) = points
                    .fold((DVec3::MAX, DVec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
                let [origin, min, max] = [origin, min, max].map(to_millimetres);
                let (kind, file) = (kind.as_str(), object.path.to_string_lossy());
                let (animated, faces) = (object.is_animated, mesh.polygons());
                Some(Entry { kind, file, at, animated, faces, origin, min, max })
            },
        )
    }
}

impl Serialize for Listing<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries())
    }
}

impl fmt::Display for RouteContents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let metres = |length: f64| grouped(length.round() as u64);
        let [objects, files, faces, triangles, textures] = [
            (self.objects, "object"),
            (self.meshes, "file"),
            (self.faces, "face"),
            (self.triangles, "triangle"),
            (self.textures, "texture"),
        ]
        .map(|(count, noun)| counted(count, noun));
        let (length, start, block) = (metres(self.length), metres(self.start), self.block);
        let [animated, builtin] = [self.animated, self.builtin].map(|count| grouped(count as u64));
        writeln!(f, "{}", plain(&self.path))?;
        writeln!(f, "  {length} m of track from {start} m, in blocks of {block} m")?;
        writeln!(f, "  {objects} ({animated} animated) from {files}, and {builtin} built in")?;
        writeln!(f, "  {faces}, {triangles}, {textures} ({})", megabytes(self.texture_bytes))?;
        if !self.stations.is_empty() {
            let mut table = Table::new([">at m", "station"]);
            self.stations.iter().for_each(|it| table.row([&metres(it.position), &it.name]));
            write!(f, "\n{table}")?;
        }
        self.placed.iter().try_for_each(|listing| {
            let mut table = Table::new([">at m", "kind", ">faces", "file"]);
            for Entry { at, kind, faces, file, .. } in listing.entries() {
                table.row([&format_args!("{at:.1}"), &kind, &faces, &file]);
            }
            write!(f, "\n{table}")
        })
    }
}
