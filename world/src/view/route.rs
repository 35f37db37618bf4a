//! Drawing the cells of a route.

use std::ops::Range;

use glam::Vec3;
use railod_tiers::{Dither, Layers, SceneryLod};

use super::batcher::{Batcher, Stroke};
use super::buckets::Run;
use super::eye::Eye;
use crate::list::{Instance, JointPose};
use crate::route::{LoadedRoute, TrackWindow};
use crate::shape::{PASSES, Runs};
use crate::state::{Line, Member, Moment, Reach, Stretch, Yard};

/// At most this many see-through triangles of scenery are sorted one by one in a frame, from the
/// nearest cell on. The rest keep their order along the track.
const MOST_PANES: u32 = 1024;
/// The passes from here on are blended.
const FIRST_BLENDED: usize = 2;

pub(crate) struct RouteView<'a> {
    pub(crate) eye: &'a Eye<'a>,
    pub(crate) window: TrackWindow,
    pub(crate) reach: Reach,
    pub(crate) yard: &'a Yard,
}

/// What shows of a stretch's shape.
#[derive(Default)]
struct Shown {
    runs: Runs,
    /// The blended triangles that are to be sorted one by one.
    near: Runs,
    is_fading: bool,
}

fn include(whole: &mut Range<u32>, part: &Range<u32>) {
    if !part.is_empty() {
        let is_first = whole.start == whole.end;
        *whole = if is_first { part.start } else { whole.start.min(part.start) }
            ..whole.end.max(part.end);
    }
}

impl RouteView<'_> {
    pub(crate) fn draw(&self, line: &mut Line, batcher: &mut Batcher) {
        let Line { route, stretches, shapes, aspects, .. } = line;
        let away = |stretch: &Stretch| stretch.origin.distance_squared(self.eye.camera.position);
        stretches.sort_unstable_by(|a, b| away(a).total_cmp(&away(b)).then(a.cell.cmp(&b.cell)));
        let mut panes_left = MOST_PANES;
        for stretch in stretches {
            if self.reach.meets(route.cells.extent(stretch.cell), 0.0) {
                self.draw_stretch(stretch, (route, shapes, aspects), &mut panes_left, batcher);
            }
        }
    }

    fn draw_stretch(
        &self,
        Stretch { origin, shape, members, sights, .. }: &mut Stretch,
        (route, shapes, aspects): (&LoadedRoute, &[Option<crate::ShapeId>], &[u32]),
        panes_left: &mut u32,
        batcher: &mut Batcher,
    ) {
        let eye = self.eye;
        sights.resize_with(sights.len().max(eye.slot + 1), Default::default);
        let sight = &mut sights[eye.slot];
        let elapsed = eye.revisit(&mut sight.visit);
        if elapsed.is_none() || sight.sizes.is_empty() {
            sight.sizes.clear();
            sight.sizes.resize(members.len(), SceneryLod::default());
        }
        let rules = eye.scenery.map(|rules| rules.after(elapsed.unwrap_or(0.0)));
        let (from_eye, from_camera) =
            (eye.camera.relative(*origin), batcher.list.camera.relative(*origin));

        let first_pose = batcher.list.poses.len();
        let gathered = members.partition_point(|member| member.runs.is_some());
        batcher.list.poses.resize(first_pose + gathered, JointPose::HIDDEN);
        let (mut shown, mut near_joints) = (Shown::default(), std::mem::take(&mut batcher.joints));
        for (joint, (member, size)) in members.iter_mut().zip(&mut sight.sizes).enumerate() {
            if !member.shows_in(&self.window, route) {
                continue;
            }
            let by_size = (rules.as_ref().filter(|_| !member.is_exempt))
                .map_or(1.0, |rules| size.update(rules, from_eye + member.centre, member.radius));
            if by_size == 0.0 {
                continue;
            }
            let radius = self.animate(member, route, aspects);
            let centre = from_camera + member.centre;
            let coverage =
                by_size * self.by_distance(from_eye + member.centre, centre, radius, batcher);
            if coverage == 0.0 || !batcher.sees_offset(centre, radius) {
                continue;
            }

            let figure = || {
                let id = shapes[route.route.placements[member.index].object as usize];
                member.figure(route, id.unwrap_or_default())
            };
            let Some(runs) = &member.runs else {
                let stroke = Stroke::whole(Dither::SOLID.thinned(coverage));
                let seen = batcher.draw(figure(), &route.placement(member.index), stroke);
                batcher.list.objects += usize::from(seen);
                continue;
            };
            let (pose, triangles) = match member.rig.as_ref().map(|rig| rig.figure()) {
                None => (member.pose, member.triangles),
                Some(it) if it.share.groups == 0 => continue,
                Some(it) => (member.pose.after(&it.poses[0]), it.share.triangles_in(Layers::all())),
            };
            batcher.list.poses[first_pose + joint] = JointPose { faded: 1.0 - coverage, ..pose };
            batcher.list.triangles += u64::from(triangles);
            batcher.list.objects += 1;
            shown.is_fading |= coverage < 1.0;
            if member.has_lamps {
                batcher.draw_lamps(figure(), &route.placement(member.index), coverage);
            }
            let blended = runs[FIRST_BLENDED].len() as u32 / 3;
            let is_near =
                (1..=*panes_left).contains(&blended) && batcher.is_near(centre, radius, blended);
            if is_near {
                *panes_left -= blended;
                near_joints.push(joint);
            }
            for (pass, run) in runs.iter().enumerate() {
                let whole = if is_near && pass == FIRST_BLENDED {
                    &mut shown.near
                } else {
                    &mut shown.runs
                };
                include(&mut whole[pass], run);
            }
        }
        emit(
            *shape,
            from_camera,
            first_pose..first_pose + gathered,
            (&shown, &near_joints),
            batcher,
        );
        near_joints.clear();
        batcher.joints = near_joints;
    }

    /// Runs a member's formulas, and returns its radius.
    #[inline]
    fn animate(&self, member: &mut Member, route: &LoadedRoute, aspects: &[u32]) -> f32 {
        let (Some(rig), eye) = (&mut member.rig, self.eye) else { return member.radius };
        let inputs = || {
            let common =
                self.yard.scenery_inputs(eye.time, Some(route.placement(member.index).origin));
            route.inputs_of(member.index, aspects, eye.camera.position, common)
        };
        let tick = if member.is_still { 0 } else { eye.now.frames };
        rig.pose(Layers::all(), Moment { now: eye.now, tick, view: eye.id }, inputs);
        rig.figure().radius
    }

    /// The share of an object that the draw distance leaves. Unless a preset dissolves it, that
    /// distance is a flat plane, as it is in OpenBVE.
    #[inline]
    fn by_distance(
        &self,
        from_eye: Vec3,
        from_camera: Vec3,
        radius: f32,
        batcher: &Batcher,
    ) -> f32 {
        match batcher.list.far_plane.filter(|_| self.eye.range.dissolve_from.is_none()) {
            Some(far) => f32::from(from_camera.dot(batcher.list.camera.axes.z_axis) - radius < far),
            None => self.eye.range.coverage(from_eye.length() - radius),
        }
    }
}

/// Near glass is an instance of its own, in which only those objects show, and far glass another.
fn emit(
    shape: crate::ShapeId,
    position: Vec3,
    poses: Range<usize>,
    (shown, near_joints): (&Shown, &[usize]),
    batcher: &mut Batcher,
) {
    let whole = Instance::at(position, poses.start);
    let mut far = whole;
    let mut near = None;
    if !near_joints.is_empty() {
        let all = &mut batcher.list.poses;
        let (far_start, near_start) = (all.len(), all.len() + poses.len());
        all.extend_from_within(poses.clone());
        all.resize(near_start + poses.len(), JointPose::HIDDEN);
        near_joints.iter().for_each(|joint| all.swap(far_start + joint, near_start + joint));
        (far, near) = (Instance::at(position, far_start), Some(Instance::at(position, near_start)));
    }
    for group in 0..PASSES.len() {
        let run = |indices: &Range<u32>, in_panes| Run {
            indices: indices.clone(),
            is_fading: shown.is_fading,
            in_panes,
        };
        let instance = if group == FIRST_BLENDED { far } else { whole };
        batcher.buckets.add_run(shape, group, instance, run(&shown.runs[group], false));
        if let Some(near) = near {
            batcher.buckets.add_run(shape, group, near, run(&shown.near[group], true));
        }
    }
}
