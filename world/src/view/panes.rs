//! Orders the near see-through triangles of a frame, so that each is blended over those behind it.
//!
//! They are sorted by depth, and then each waits for any that it covers, after Newell, Newell and
//! Sancha (1972). Depth alone would put a small pane behind a large one that it stands in front of.

use glam::{Vec2, Vec3, Vec4};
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
        // Depths are positive, so their bits order as they do.
        extents.sort_unstable_by_key(|it| {
            u64::from(!it.farthest.to_bits()) << 32 | u64::from(it.sheet)
        });
        list.panes.clear();
        for first in 0..extents.len() {
            if std::mem::replace(&mut extents[first].is_taken, true) {
                continue;
            }
            waiting.push((first, first + 1));
            let end = extents.len().min(first + 1 + NEIGHBOURS);
            while let Some((index, from)) = waiting.pop() {
                let (this, sheet) = (extents[index], &sheets[extents[index].sheet as usize]);
                let mut others =
                    extents[from.min(end)..end].iter().take_while(|it| it.farthest >= this.nearest);
                let behind = others.position(|other| {
                    (!other.is_taken & overlap(&this, other))
                        && sheet.covers(&sheets[other.sheet as usize])
                });
                let behind = behind.map(|place| from + place);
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
                let indices =
                    &shape.indices[batch.indices.start as usize..batch.indices.end as usize];
                for (&[a, b, c], first_index) in
                    indices.as_chunks().0.iter().zip(batch.indices.clone().step_by(3))
                {
                    let vertex = |index: u32| &shape.vertices[index as usize];
                    let Some(corners) = placed([vertex(a), vertex(b), vertex(c)], instance, poses)
                    else {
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
    [a, b, c]: [&ShapeVertex; 3],
    instance: &Instance,
    poses: &[JointPose],
) -> Option<[Vec3; 3]> {
    let pose = match a.joint.map(|at| (at.state, &poses[at.joint as usize])) {
        Some((state, pose)) if pose.state != state => return None,
        joint => joint.map(|(_, pose)| pose),
    };
    let place = |at: Vec3| instance.place(pose.map_or(at, |pose| pose.apply(at.extend(1.0))));
    Some([place(a.position), place(b.position), place(c.position)])
}

/// `None` if the triangle is off the screen.
#[inline]
fn extent(volume: &ViewVolume, [a, b, c]: [Vec3; 3], sheet: usize) -> Option<Extent> {
    let ((a, depth_a), (b, depth_b), (c, depth_c)) =
        (volume.project(a), volume.project(b), volume.project(c));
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
    let (a, b) = (Vec4::from((a.screen[0], -a.screen[1])), Vec4::from((b.screen[1], -b.screen[0])));
    a.cmplt(b).all()
}

impl Sheet {
    /// Whether any of the other's corners lie in front of this one's plane, and whether any lie behind it.
    #[inline]
    fn sides_of(&self, other: &Self) -> (bool, bool) {
        let height = |corner: usize| self.normal.dot(other.corners[corner] - self.corners[0]);
        let heights = Vec3::new(height(0), height(1), height(2));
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
