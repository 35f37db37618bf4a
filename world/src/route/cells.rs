//! A route's objects by stretch of track, and a tree that finds the stretches near a camera.

use std::ops::Range;

use glam::DVec3;
use railod_models::route::{Placed, Route, Track};

use crate::depot::Prop;

/// Metres of track in a cell. A default view then holds about seven, of at most four draws each.
const CELL_LENGTH: f64 = 128.0;
/// A stretch with more vertices is split, so that making one cell takes about a millisecond.
const MOST_CELL_VERTICES: usize = 32_768;
/// An object with more vertices is drawn as an instance. Copying it into each cell would cost more
/// memory, and more time when the cell comes in, than its draws do.
const MOST_GATHERED_VERTICES: usize = 4096;
/// So is one whose copies in a stretch have more than the first, and the largest of a stretch whose
/// objects together have more than the second.
const MOST_STRETCH_VERTICES: [usize; 2] = [32_768, 262_144];
/// A formula may carry a part this many metres, as it does a car on a road beside the line.
const TRAVEL: f64 = 1000.0;

/// Where some objects are, in space and along the track.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    corners: [DVec3; 2],
    /// Holds each one's own range, or for an animated one its position and its radius.
    range: Range<f64>,
}

impl Extent {
    const EMPTY: Self = Self {
        corners: [DVec3::INFINITY, DVec3::NEG_INFINITY],
        range: f64::INFINITY..f64::NEG_INFINITY,
    };

    fn of(placed: &Placed, prop: &Prop) -> Self {
        let (centre, radius) = prop.sphere_at_rest();
        let centre = placed.position + (placed.rotation * centre).as_dvec3();
        let radius = f64::from(radius);
        let (reach, range) = match prop.traits.animated {
            true => (radius + TRAVEL, placed.at - radius..placed.at + radius),
            false => (radius, placed.range.clone().unwrap_or(f64::NEG_INFINITY..f64::INFINITY)),
        };
        Self { corners: [centre - reach, centre + reach], range }
    }

    fn union(&self, other: &Self) -> Self {
        Self {
            corners: [self.corners[0].min(other.corners[0]), self.corners[1].max(other.corners[1])],
            range: self.range.start.min(other.range.start)..self.range.end.max(other.range.end),
        }
    }

    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.corners[0]).min(self.corners[1]))
    }

    /// Whether its range comes within `reach` of a track position.
    pub(crate) fn is_along(&self, at: f64, reach: f64) -> bool {
        self.range.start <= at + reach && self.range.end >= at - reach
    }
}

#[derive(Debug)]
pub(crate) struct Cells {
    /// By object, whether its triangles are copied into its cells' shapes.
    pub(crate) is_gathered: Vec<bool>,
    /// Indices of the route's placements, cell by cell.
    members: Vec<u32>,
    cells: Vec<(Range<usize>, f64)>,
    /// A binary tree whose node `n` has the children `2n` and `2n + 1`. Its second half is the cells.
    tree: Vec<Extent>,
}

impl Cells {
    pub(super) fn new(route: &Route, props: &[Prop]) -> Self {
        let placed = |index: &u32| &route.placements[*index as usize];
        let stretch = |index: &u32| (placed(index).at / CELL_LENGTH).floor() as i64;
        let mut members: Vec<u32> = (0..route.placements.len() as u32).collect();
        members.sort_by_key(stretch);
        let stretches = members.chunk_by(|a, b| stretch(a) == stretch(b));
        let is_gathered =
            gathered(props, stretches.map(|it| it.iter().map(|it| placed(it).object as usize)));

        let (mut cells, mut extents) = (Vec::<(Range<usize>, f64)>::new(), Vec::<Extent>::new());
        let (mut vertices, mut last_stretch) = (0, None);
        for (place, index) in members.iter().enumerate() {
            let prop = &props[placed(index).object as usize];
            let own = if is_gathered[placed(index).object as usize] {
                prop.shape.vertices.len()
            } else {
                0
            };
            vertices += own;
            let is_new = last_stretch.replace(stretch(index)) != Some(stretch(index));
            if is_new || vertices > MOST_CELL_VERTICES {
                cells.push((place..place, (stretch(index) as f64 + 0.5) * CELL_LENGTH));
                extents.push(Extent::EMPTY);
                vertices = own;
            }
            let last = cells.len() - 1;
            cells[last].0.end += 1;
            extents[last] = extents[last].union(&Extent::of(placed(index), prop));
        }

        let leaves = extents.len().next_power_of_two();
        let mut tree = vec![Extent::EMPTY; leaves];
        tree.extend(extents);
        tree.resize(2 * leaves, Extent::EMPTY);
        (1..leaves).rev().for_each(|node| tree[node] = tree[2 * node].union(&tree[2 * node + 1]));
        Self { is_gathered, members, cells, tree }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Indices of the route's placements.
    pub(crate) fn members(&self, cell: usize) -> &[u32] {
        &self.members[self.cells[cell].0.clone()]
    }

    /// The track position of its middle.
    pub(crate) fn middle(&self, cell: usize) -> f64 {
        self.cells[cell].1
    }

    pub(crate) fn extent(&self, cell: usize) -> &Extent {
        &self.tree[self.tree.len() / 2 + cell]
    }

    /// Visits the wanted cells along the track. What is wanted of a cell must hold for any larger extent.
    pub(crate) fn visit(&self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(usize)) {
        let (leaves, mut node) = (self.tree.len() / 2, 1);
        loop {
            let is_wanted = self.tree[node].range.start <= self.tree[node].range.end
                && wanted(&self.tree[node]);
            if is_wanted && node < leaves {
                node *= 2;
                continue;
            } else if is_wanted {
                visit(node - leaves);
            }
            // Up past every right-hand child, and on to the next branch.
            node >>= node.trailing_ones();
            if node == 0 {
                return;
            }
            node += 1;
        }
    }

    /// The track position that is nearest to a point. Where the line passes it twice, that is the
    /// pass on which it `was`, unless the other is far nearer.
    pub(crate) fn locate(&self, track: &Track, point: DVec3, was: Option<f64>) -> f64 {
        /// Within this many metres, a camera is still beside the same piece of track.
        const BESIDE: f64 = 50.0;
        let away = |at: f64| track.point(at).position.distance(point);
        let mut best = slide(track, was.unwrap_or(track.start()), point);
        let mut least = away(best);
        if was.is_some() && least <= BESIDE {
            return best;
        }
        least /= if was.is_some() { 2.0 } else { 1.0 };
        let reach = least;
        self.visit(
            |extent| extent.distance(point) <= reach,
            |cell| {
                if away(self.middle(cell)) - CELL_LENGTH < least {
                    let at = slide(track, self.middle(cell), point);
                    (best, least) = if away(at) < least { (at, away(at)) } else { (best, least) };
                }
            },
        );
        best
    }
}

/// By object, from the objects that each stretch places.
fn gathered(
    props: &[Prop],
    stretches: impl Iterator<Item = impl Iterator<Item = usize>>,
) -> Vec<bool> {
    let vertices = |object: usize| props[object].shape.vertices.len();
    let is_small = |object: usize| {
        vertices(object) <= MOST_GATHERED_VERTICES && props[object].shape.joints.len() <= 1
    };
    let mut is_gathered: Vec<bool> = (0..props.len()).map(is_small).collect();
    for stretch in stretches {
        let mut objects: Vec<_> = stretch.filter(|&object| is_gathered[object]).collect();
        objects.sort_unstable();
        let mut shares: Vec<_> =
            objects.chunk_by(usize::eq).map(|it| (it.len() * vertices(it[0]), it[0])).collect();
        shares.sort_unstable();
        let mut total = 0;
        for (share, object) in shares {
            total += share;
            is_gathered[object] =
                share <= MOST_STRETCH_VERTICES[0] && total <= MOST_STRETCH_VERTICES[1];
        }
    }
    is_gathered
}

/// Moves along the track until a point is abeam.
fn slide(track: &Track, mut at: f64, point: DVec3) -> f64 {
    /// A shorter step is not taken, so that a position which a host gave stays exact on a gradient.
    const ABEAM: f64 = 0.5;
    const STEPS: usize = 8;
    for _ in 0..STEPS {
        let here = track.point(at);
        let (across, along) = f64::from(here.heading).sin_cos();
        let step = (point - here.position).dot(DVec3::new(across, 0.0, along));
        if step.is_nan() || step.abs() < ABEAM {
            break;
        }
        at = (at + step.clamp(-CELL_LENGTH, CELL_LENGTH)).min(track.built_end()).max(track.start());
    }
    at
}
