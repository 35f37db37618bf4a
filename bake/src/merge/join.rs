//! From a group of placed objects to files.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use railod_mesh::{Material, Mesh, Vertex, VertexColor, srgb};
use railod_models::openbve::UNJOINED_FACES;
use railod_models::output::Seal;
use railod_models::route::Visibility;
use rayon::prelude::*;

use super::groups::Group;
use super::pieces::{Dialect, Paints, Piece};
use super::shade::Finish;
use super::sheets::Sheets;
use super::{Added, Subject};
use crate::export::{b3d, binary_x};

/// Each surface becomes a block of a file, and OpenBVE's time for a block grows with its square.
const TRIANGLES_A_SURFACE: usize = 128;
/// It counts polygons, which are fewer. The rest is room for the marks that each file gets.
const MOST_IN_FILE: usize = UNJOINED_FACES.start - 1000;
/// Groups whose objects lie alike to within this many metres share their files.
const LIKENESS: f32 = 5e-4;
/// If their colours depend on the sun, they must also face the same way to within this many radians.
const LIKE_HEADINGS: f32 = 0.04;
/// A mark's triangle is this many metres wide, and lies this far under all that is with it.
const MARK: [f32; 2] = [1e-3, 1.0];

type Corner = (Vertex, VertexColor);
/// As many of a draw's triangles as one file holds.
type Run = (Draw, Vec<[Corner; 3]>);

pub(super) enum File {
    Model {
        extension: &'static str,
        bytes: Vec<u8>,
        sheets: Vec<usize>,
    },
    /// One that makes another an animated part, at a position.
    Animated(Box<File>, Vec3),
}

/// What OpenBVE draws at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Draw {
    dialect: Dialect,
    sheet: usize,
    finish: Finish,
    /// In a B3D file, the material's alpha, and whether it is additive and two-sided.
    extras: (u8, bool, bool),
}

/// The triangles of each of a group's draws.
pub(super) struct Tally(BTreeMap<Draw, usize>);

impl Tally {
    pub(super) fn with(&self, other: &Self) -> Self {
        let mut both = self.0.clone();
        other.0.iter().for_each(|(&draw, count)| *both.entry(draw).or_insert(0) += count);
        Self(both)
    }
}

pub(super) struct Joiner<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) paints: &'a Paints,
    pub(super) sheets: &'a Sheets,
}

impl Group {
    /// Equal for groups whose files would be.
    pub(super) fn likeness(&self, subject: &Subject) -> impl std::hash::Hash + Eq + Send + use<> {
        let whole = |it: Vec3| it.round().to_array().map(|it| it as i32);
        // An axis is compared at the length of a large object.
        let axes = |it: Affine3A| [it.x_axis * 100.0, it.y_axis * 100.0, it.translation];
        let rounded = |it: Affine3A| axes(it).map(|axis| whole((axis / LIKENESS).into()));
        let placed = self.members.iter().map(|&index| &subject.route.route.placements[index]);
        let members: Vec<(u32, [[i32; 3]; 3])> =
            placed.map(|placed| (placed.object, rounded(self.anchor.transform(placed)))).collect();
        let mut pieces =
            self.members.iter().flat_map(|&it| subject.pieces(it)).flat_map(|it| &it.joined);
        let follows_sun = pieces.any(|piece| subject.lighting.follows_sun(piece.finishes));
        let heading = follows_sun.then(|| whole(self.anchor.rotation * Vec3::Z / LIKE_HEADINGS));
        let shift = self.is_animated.then(|| whole(self.anchor.shift / LIKENESS));
        (members, heading, self.outline.reach.map(|it| it.map(f32::to_bits)), shift)
    }
}

impl Joiner<'_> {
    fn draw_of(&self, piece: &Piece) -> Draw {
        let (dialect, sheet) = (self.paints.coats[piece.coat].dialect, self.sheets.of(piece.coat));
        let Material { color, additive, two_sided, .. } = piece.material;
        let (alpha, additive, two_sided) = match dialect {
            Dialect::X => (self.sheets.alpha(sheet, self.paints), false, false),
            Dialect::B3d => (color.w, additive, two_sided),
        };
        let extras = ((alpha * 255.0).round() as u8, additive, two_sided);
        Draw { dialect, sheet, finish: piece.finishes[1], extras }
    }

    pub(super) fn tally(&self, members: &[usize]) -> Tally {
        let mut triangles = BTreeMap::new();
        for piece in
            members.iter().flat_map(|&it| self.subject.pieces(it)).flat_map(|it| &it.joined)
        {
            *triangles.entry(self.draw_of(piece)).or_insert(0) += piece.written_triangles();
        }
        Tally(triangles)
    }

    /// The most draws that OpenBVE can take for a group's files.
    pub(super) fn draws(&self, Tally(triangles): &Tally) -> usize {
        let passes = |draw: &Draw| {
            let is_twice = self.sheets.is_see_through(draw.sheet)
                && draw.extras.0 == u8::MAX
                && !draw.extras.1;
            let has_night = self.sheets.has_night(draw.sheet);
            1 << (usize::from(is_twice) + usize::from(has_night))
        };
        triangles.iter().map(|(draw, count)| passes(draw) * count.div_ceil(MOST_IN_FILE)).sum()
    }

    /// Each file that the groups need, with the places where it stands.
    pub(super) fn join(&self, groups: &[Group]) -> Vec<(File, Vec<Added>)> {
        let (mut known, mut alike) = (HashMap::new(), Vec::<Vec<&Group>>::new());
        for group in groups {
            let place = *known.entry(group.likeness(self.subject)).or_insert(alike.len());
            alike.resize_with(alike.len().max(place + 1), Vec::new);
            alike[place].push(group);
        }
        let joined = alike.par_iter().flat_map_iter(|alike| {
            let added = |group: &&Group| Added {
                file: String::new(),
                at: group.anchor.at.min(self.subject.route.route.track.end()),
                offset: Vec2::ZERO,
                rotation: group.anchor.turn,
            };
            let added: Vec<_> = alike.iter().map(added).collect();
            self.files(alike[0]).into_iter().map(move |file| (file, added.clone()))
        });
        let members: Vec<usize> =
            groups.iter().flat_map(|group| group.members.iter().copied()).collect();
        joined.chain(members.par_iter().filter_map(|&index| self.glows(index))).collect()
    }

    fn files(&self, group: &Group) -> Vec<File> {
        let placements = &self.subject.route.route.placements;
        let forward = group.anchor.turn.inverse() * Vec3::Z;
        let mut members: Vec<_> = (group.members.iter())
            .filter_map(|&index| {
                Some((group.anchor.transform(&placements[index]), self.subject.pieces(index)?))
            })
            .collect();
        let mut draws = BTreeMap::<Draw, Vec<[Corner; 3]>>::new();
        // Solid faces keep their order. Others are blended in theirs, which must be from afar for a driver.
        for is_blended in [false, true] {
            for (transform, pieces) in &members {
                for piece in &pieces.joined {
                    let draw = self.draw_of(piece);
                    if self.is_blended(&draw) == is_blended {
                        self.add(piece, *transform, group, draws.entry(draw).or_default());
                    }
                }
            }
            let ahead = |(transform, pieces): &(Affine3A, &super::pieces::Pieces)| {
                transform.transform_point3(pieces.bounds.centre()).dot(forward)
            };
            members.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
        }

        let under = group.outline.bounds.centre().with_y(group.outline.bounds.min.y - MARK[1]);
        let mut files: Vec<(usize, Vec<Run>)> = Vec::new();
        for (draw, triangles) in &draws {
            for run in triangles.chunks(MOST_IN_FILE) {
                // OpenBVE sorts a blended draw by the plane of its first triangle.
                let across =
                    [Vec3::ZERO, Vec3::Y, Vec3::Y.cross(forward)].map(|it| under + it * MARK[0]);
                let mark = self.is_blended(draw).then(|| marked(across, run[0][0]));
                let run: Vec<_> = mark.into_iter().chain(run.iter().copied()).collect();
                let has_room = |(count, own): &&mut (usize, Vec<(Draw, _)>)| {
                    own[0].0.dialect == draw.dialect && count + run.len() <= MOST_IN_FILE + 1
                };
                match files.iter_mut().rev().take(1).find(has_room) {
                    Some((count, own)) => {
                        *count += run.len();
                        own.push((*draw, run));
                    }
                    None => files.push((run.len(), vec![(*draw, run)])),
                }
            }
        }
        let file = |(_, mut draws): (usize, Vec<Run>)| {
            if let Some(((_, last), [from, to])) = draws.last_mut().zip(group.outline.reach) {
                last.push(marked([from, to, to].map(|z| Vec3::Z * z), last[0][0]));
            }
            let file =
                self.write(draws.iter().map(|(draw, run)| (*draw, self.material(draw), &run[..])));
            if group.is_animated {
                File::Animated(Box::new(file), group.anchor.shift)
            } else {
                file
            }
        };
        files.into_iter().map(file).collect()
    }

    fn is_blended(&self, draw: &Draw) -> bool {
        self.sheets.is_see_through(draw.sheet) || draw.extras.0 < u8::MAX || draw.extras.1
    }

    fn material(
        &self,
        Draw { finish, extras: (alpha, additive, two_sided), .. }: &Draw,
    ) -> Material {
        Material { additive: *additive, two_sided: *two_sided, ..finish.material(*alpha) }
    }

    fn add(&self, piece: &Piece, transform: Affine3A, group: &Group, all: &mut Vec<[Corner; 3]>) {
        let ([own, finish], first) = (piece.finishes, all.len());
        let is_x = self.paints.coats[piece.coat].dialect == Dialect::X;
        for (index, &corners) in piece.triangles.iter().enumerate() {
            let corners = self.sheets.moved(piece.coat, self.paints, corners);
            all.push([0, 1, 2].map(|which| {
                let Vertex { position, normal, uv } = corners[which];
                let normal = transform.transform_vector3(normal);
                let tint = match is_x {
                    true => self.subject.lighting.tint(
                        own,
                        piece.material.unlit,
                        finish,
                        group.anchor.rotation * normal,
                    ),
                    false => Vec3::ONE,
                };
                let tint = tint * piece.colors.get(index).map_or(Vec3::ONE, |own| own[which]);
                let color = Vec3::from(srgb::quantize(tint).map(srgb::to_linear));
                let vertex = Vertex { position: transform.transform_point3(position), normal, uv };
                (vertex, VertexColor { color, ..VertexColor::default() })
            }));
        }
        if is_x && piece.material.two_sided {
            // Backward, so that the halves of a quad still make a fan.
            let backs: Vec<_> = all[first..].iter().rev().map(|&[a, b, c]| [a, c, b]).collect();
            all.extend(backs);
        }
    }

    /// An object's glows alone, where they stood.
    fn glows(&self, index: usize) -> Option<(File, Vec<Added>)> {
        let route = &self.subject.route.route;
        let (placed, pieces) = (
            &route.placements[index],
            self.subject.pieces(index).filter(|it| !it.glows.is_empty())?,
        );
        let block = route.track.block(placed.at);
        let rotation = (block.rail.inverse() * placed.rotation).normalize();
        let offset = block.rail.inverse() * (placed.position - block.position).as_vec3();
        let along =
            |metres: f64| rotation.inverse() * Vec3::Z * ((metres * 1e3).round() / 1e3) as f32;
        let shift = along(f64::from(offset.z) - (placed.at - block.start));
        let moved = |corner: Vertex| {
            (Vertex { position: corner.position + shift, ..corner }, VertexColor::default())
        };
        let mut runs: Vec<Vec<_>> = pieces
            .glows
            .iter()
            .map(|piece| piece.triangles.iter().map(|it| it.map(moved)).collect())
            .collect();
        let length = route.track.block_length();
        let own = placed.range.clone().filter(|_| route.visibility == Visibility::Extent);
        if let Some((last, range)) = runs.last_mut().zip(own)
            && route.visibility.range(length, placed.at, 0.0..0.0).as_ref() != Some(&range)
        {
            let [from, to] = [range.start + 0.5, range.end - 0.5].map(|at| along(at - placed.at));
            last.push(marked([from, to, to], last[0][0]));
        }
        let draws = pieces
            .glows
            .iter()
            .zip(&runs)
            .map(|(it, run)| (self.draw_of(it), it.material.clone(), &run[..]));
        let added = Added { file: String::new(), at: placed.at, offset: offset.xy(), rotation };
        Some((self.write(draws), vec![added]))
    }

    fn write<'r>(&self, draws: impl Iterator<Item = (Draw, Material, &'r [[Corner; 3]])>) -> File {
        let (mut mesh, mut sheets, mut dialect) = (Mesh::default(), Vec::new(), Dialect::X);
        for (draw, material, triangles) in draws {
            dialect = draw.dialect;
            for run in triangles.chunks(TRIANGLES_A_SURFACE) {
                mesh.add_colored(material.clone(), run.iter().copied());
                sheets.push(draw.sheet);
            }
        }
        let names = |surface: usize| self.sheets.names(sheets[surface], self.paints);
        let (extension, bytes) = match dialect {
            Dialect::X => ("x", binary_x(&mesh, |surface| names(surface)[0].take())),
            Dialect::B3d => ("b3d", Seal::Comment.apply(b3d(&mesh, names).into())),
        };
        File::Model { extension, bytes, sheets: BTreeSet::from_iter(sheets).into_iter().collect() }
    }
}

/// A triangle that is there for where it is, and shows one texel of a real corner at most.
fn marked(positions: [Vec3; 3], (like, color): Corner) -> [Corner; 3] {
    positions.map(|position| (Vertex { position, ..like }, color))
}

/// A part with any function at all is drawn by its distance along the track.
pub(super) fn animated(part: &str, Vec3 { x, y, z }: Vec3) -> Vec<u8> {
    let text = format!(
        "; Made by railod bake. It is animated so that it is drawn by its distance.\n[Object]\nStates = {part}\nPosition = {x:.4}, {y:.4}, {z:.4}\nStateFunction = 0\n"
    );
    Seal::Comment.apply(text.into())
}
