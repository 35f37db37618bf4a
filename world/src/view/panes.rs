//! Orders the near see-through triangles of a frame, so that each is blended over those behind it.
//!
//! They are sorted by depth, and then each waits for any that it covers, after Newell, Newell and
//! Sancha (1972). Depth alone would put a small pane behind a large one that it stands in front of.

use glam::{Vec2, Vec3};
use railod_mesh::ViewVolume;

use crate::list::{DrawList, Instance, JointPose, Pane};
use crate::shape::ShapeVertex;

/// A triangle is compared with this many of the next in depth. Those further on rarely overlap it.
const NEIGHBOURS: usize = 48;
/// Corners within this of a plane lie in it, in metres. Authors lift a decal by a millimetre or more.
const IN_PLANE: f32 = 2e-4;

/// A triangle that faces the camera, relative to it.
struct Sheet {
    pane: Pane,
    corners: [Vec3; 3],
    normal: Vec3,
}

/// What the first tests need of a sheet, kept small.
#[derive(Clone, Copy)]
struct Extent {
    /// The corners of its box on the screen.
    screen: [Vec2; 2],
    nearest: f32,
    farthest: f32,
    sheet: u32,
    is_taken: bool,
}

#[derive(Default)]
pub(super) struct PaneSorter {
    sheets: Vec<Sheet>,
    extents: Vec<Extent>,
    /// Triangles that wait for others, each with the next to compare it with.
    waiting: Vec<(usize, usize)>,
}

impl PaneSorter {
    pub(super) fn sort(&mut self, list: &mut DrawList) {
        self.gather(list);
        let Self { sheets, extents, waiting } = self;
        extents
            .sort_unstable_by(|a, b| b.farthest.total_cmp(&a.farthest).then(a.sheet.cmp(&b.sheet)));
        list.panes.clear();
        for first in 0..extents.len() {
            if std::mem::replace(&mut extents[first].is_taken, true) {
                continue;
            }
            waiting.push((first, first + 1));
            let end = extents.len().min(first + 1 + NEIGHBOURS);
            while let Some((index, from)) = waiting.pop() {
                let (this, sheet) = (extents[index], &sheets[extents[index].sheet as usize]);
                let behind = (from..end)
                    .take_while(|&other| extents[other].farthest >= this.nearest)
                    .find(|&other| {
                        let other = &extents[other];
                        !other.is_taken
                            && overlap(&this, other)
                            && sheet.covers(&sheets[other.sheet as usize])
                    });
                match behind {
                    Some(other) => {
                        extents[other].is_taken = true;
                        waiting.extend([(index, other + 1), (other, first + 1)]);
                    }
                    None => list.panes.push(sheet.pane),
                }
            }
        }
    }

    fn gather(&mut self, list: &DrawList) {
        self.sheets.clear();
        self.extents.clear();
        let volume = list.camera.volume();
        for batch in list.batches.iter().filter(|batch| batch.in_panes > 0) {
            let shape = &list.library.shapes[batch.shape];
            for number in batch.instances.end - batch.in_panes..batch.instances.end {
                let instance = &list.instances[number as usize];
                let poses = &list.poses[instance.first_pose as usize..];
                for first_index in batch.indices.clone().step_by(3) {
                    let vertex = |corner| {
                        &shape.vertices[shape.indices[first_index as usize + corner] as usize]
                    };
                    let Some(corners) = placed([0, 1, 2].map(vertex), instance, poses) else {
                        continue;
                    };
                    let [a, b, c] = corners;
                    let normal = (b - a).cross(c - a).normalize_or_zero();
                    let away =
                        if list.camera.is_perspective() { a } else { list.camera.axes.z_axis };
                    let extent = (normal.dot(away) < 0.0)
                        .then(|| extent(&volume, corners, self.sheets.len()));
                    if let Some(extent) = extent.flatten() {
                        let pane = Pane { shape: batch.shape, first_index, instance: number };
                        self.sheets.push(Sheet { pane, corners, normal });
                        self.extents.push(extent);
                    }
                }
            }
        }
    }
}

/// `None` if the triangle's state is hidden.
#[inline]
fn placed(
    vertices: [&ShapeVertex; 3],
    instance: &Instance,
    poses: &[JointPose],
) -> Option<[Vec3; 3]> {
    let positions = vertices.map(|vertex| vertex.position);
    let positions = match vertices[0].joint.map(|at| (at.state, &poses[at.joint as usize])) {
        Some((state, pose)) if pose.state != state => return None,
        Some((_, pose)) => positions.map(|position| pose.apply(position.extend(1.0))),
        None => positions,
    };
    Some(positions.map(|position| instance.place(position)))
}

/// `None` if the triangle is off the screen.
#[inline]
fn extent(volume: &ViewVolume, corners: [Vec3; 3], sheet: usize) -> Option<Extent> {
    let [(a, depth_a), (b, depth_b), (c, depth_c)] = corners.map(|corner| volume.project(corner));
    let (nearest, farthest) =
        (depth_a.min(depth_b).min(depth_c), depth_a.max(depth_b).max(depth_c));
    let screen =
        if nearest > 0.0 { [a.min(b).min(c), a.max(b).max(c)] } else { [Vec2::NEG_ONE, Vec2::ONE] };
    (farthest > 0.0 && (screen[0].cmple(Vec2::ONE) & screen[1].cmpge(Vec2::NEG_ONE)).all())
        .then_some(Extent {
            screen,
            nearest: nearest - IN_PLANE,
            farthest,
            sheet: sheet as u32,
            is_taken: false,
        })
}

#[inline]
fn overlap(a: &Extent, b: &Extent) -> bool {
    (a.screen[0].cmplt(b.screen[1]) & b.screen[0].cmplt(a.screen[1])).all()
}

impl Sheet {
    /// Whether any of the other's corners lie in front of this one's plane, and whether any lie behind it.
    fn sides_of(&self, other: &Self) -> (bool, bool) {
        let heights =
            Vec3::from(other.corners.map(|corner| self.normal.dot(corner - self.corners[0])));
        (heights.max_element() > IN_PLANE, heights.min_element() < -IN_PLANE)
    }

    /// Whether this one may hide the other, and the other cannot hide it. Of two in one plane, the
    /// later in its shape goes on top.
    fn covers(&self, other: &Self) -> bool {
        match (self.sides_of(other), other.sides_of(self)) {
            ((false, false), _) => {
                self.pane.instance == other.pane.instance
                    && self.pane.first_index > other.pane.first_index
            }
            ((it_ahead, it_behind), (me_ahead, me_behind)) => {
                (it_behind && me_ahead) && !(it_ahead && me_behind)
            }
        }
    }
}
