//! The parts that baked levels stand for: how each moves, and how much of it shows.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec2, Vec3};
use railod_mesh::{Bounds, Mesh, render};
use railod_models::{Channel, Inputs, Part, Pose, State, TrainState, VariableSet};
use railod_world::CarKind;
use rayon::prelude::*;

use crate::Gauge;
use crate::sight::most_seen;
use crate::states::{TRIAL_VALUES, settled, state_with, travel, variables_of};

/// About what a screen has at 45 m.
const PIXELS_A_METRE: f32 = 28.0;
/// A wheel that turns covers the same place, and only this share of it, such as spokes, changes.
const SHARE_OF_WHEEL: f32 = 0.2;
/// Where a camera is tried, in metres, for a formula that reads it.
const CAMERA_DISTANCES: [f32; 8] = [10.0, 20.0, 40.0, 80.0, 160.0, 320.0, 640.0, 2000.0];

/// A car's place in its train, and whether it runs backward.
pub(crate) type Place = (usize, bool);

/// One part, in the space of the car's exterior.
pub(super) struct Source {
    pub(super) part: Part,
    pub(super) is_inside: bool,
    /// Poses that it takes, each with the camera's distance if that matters.
    trials: Vec<(Option<f32>, Pose)>,
    /// The most of it that shows from any side, in square metres.
    pub(super) seen: f32,
    /// The same for each surface of each state. `None` for a state that was never tried.
    pub(super) surfaces_seen: Vec<Option<Vec<f32>>>,
}

/// What a part does when it is seen from some distance or further.
pub(super) struct Behaviour {
    /// In the default train state.
    pub(super) pose: Pose,
    /// Whether it shows different states.
    pub(super) switches: bool,
    /// The square metres that its movement changes.
    pub(super) swept: f32,
    /// Whether that movement is more than sliding.
    pub(super) turns: bool,
    pub(super) shifts_texture: bool,
}

impl Source {
    /// Every part that a baked level replaces, for some identical cars.
    pub(super) fn all(gauge: &Gauge, cars: &[Place]) -> Vec<Self> {
        let kind = gauge.kind;
        let parts: Vec<_> = gauge.replaced_parts().collect();
        let mut sources: Vec<Self> = parts
            .into_par_iter()
            .map(|(model, index)| {
                let part = moved(&model.shape.model.parts[index], model.rest);
                let sorting =
                    kind.sorting.as_ref().filter(|_| std::ptr::eq(model, kind.exterior()));
                Self {
                    is_inside: sorting.is_some_and(|sorting| sorting.is_interior(index)),
                    trials: trials(&part, kind, cars),
                    seen: 0.0,
                    surfaces_seen: vec![None; part.states.len()],
                    part,
                }
            })
            .collect();

        let posed = |state: &TrainState, distance: f32| -> Vec<Pose> {
            sources.iter().map(|it| settled(&it.part, &kind.inputs(state, distance))).collect()
        };
        let (plain, near) = (TrainState::default(), CAMERA_DISTANCES[1]);
        let usual = posed(&plain, near);
        let fullest = sources.iter().zip(&usual).map(|(source, &pose)| source.fullest(pose));
        let mut scenes = vec![usual.clone()];
        for poses in [posed(&state_with([("doors", 1.0)]), near), fullest.collect()] {
            scenes.extend((!scenes.contains(&poses)).then_some(poses));
        }
        for poses in scenes.iter().take_while(|_| !gauge.cancel.is_cancelled()) {
            look_at(&mut sources, poses, kind);
        }
        sources
    }

    pub(super) fn file(&self) -> Option<PathBuf> {
        self.part.states.iter().flatten().next().map(|state| state.path.clone())
    }

    pub(super) fn behaviour(&self, kind: &CarKind, distance: f32) -> Behaviour {
        let pose = settled(&self.part, &kind.inputs(&TrainState::default(), distance));
        let still =
            Behaviour { pose, switches: false, swept: 0.0, turns: false, shifts_texture: false };
        let Some(animation) = self.part.animation.as_deref() else { return still };
        let trials = self.trials.iter().filter(|(at, _)| at.is_none_or(|at| at >= distance));
        let trials = || trials.clone().map(|(_, pose)| pose);
        let shown = || trials().filter(|pose| pose.state.is_some());
        // Trial values cannot find every number that a formula waits for.
        let is_unforeseen = |formula: &railod_models::Formula| {
            let reads = formula.reads();
            !formula.is_constant()
                && (reads.has_settable()
                    || formula.has_memory()
                    || !reads.meets(VariableSet::CAMERA))
        };
        let base = shown().next().filter(|_| pose.state.is_none()).unwrap_or(&pose);
        let swept = shown().map(|other| travel(&self.part, base, other));
        let swept = swept.map(|(distance, length)| distance * length).fold(0.0, f32::max);
        let mut turning = (animation.rotate.iter().flatten().map(|channel| &channel.formula))
            .chain(animation.scale.iter().flatten());
        let swept =
            if swept == 0.0 && animation.moves() { self.seen } else { swept.min(self.seen) };
        let is_wheel = swept > 0.0 && shown().all(|other| self.fills_same_box(base, other));
        Behaviour {
            pose: Pose { state: pose.state, ..*base },
            switches: animation.state.as_ref().is_some_and(is_unforeseen)
                || trials().any(|other| other.state != pose.state),
            swept: if is_wheel { swept * SHARE_OF_WHEEL } else { swept },
            turns: turning.any(|formula| !formula.is_constant())
                || shown().any(|other| other.transform.matrix3 != base.transform.matrix3),
            shifts_texture: (animation.texture_shift.iter().flatten())
                .any(|channel| !channel.formula.is_constant()),
        }
    }

    /// Whether two poses differ, if at all, only as those of something round that spins on the spot.
    fn fills_same_box(&self, one: &Pose, other: &Pose) -> bool {
        let rotates = self.part.animation.iter().any(|it| it.rotate.iter().any(Option::is_some));
        let [one, other] = [one, other].map(|pose| {
            let vertices = self.part.states.iter().flatten().flat_map(|state| &state.mesh.vertices);
            Bounds::of(vertices.map(|it| pose.transform.transform_point3(it.position)))
                .unwrap_or_default()
        });
        // The corners of a wheel that is a square with a round picture on it stand out this far.
        let slack = one.size() * 0.25 + 0.01;
        rotates
            && one.grown(slack).contains(other.min)
            && one.grown(slack).contains(other.max)
            && one.centre().distance(other.centre()) < slack.min_element()
    }

    /// A pose at which a part that switches shows its largest state.
    fn fullest(&self, usual: Pose) -> Pose {
        let formula = self.part.animation.as_ref().and_then(|animation| animation.state.as_ref());
        if formula.is_none_or(|formula| formula.is_constant()) {
            return usual;
        }
        let areas =
            self.part.states.iter().map(|state| state.as_ref().map_or(0.0, |it| it.mesh.area()));
        let largest = areas.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(state, _)| state);
        let mut poses = [&usual].into_iter().chain(self.trials.iter().map(|(_, pose)| pose));
        Pose { state: largest, ..*poses.find(|pose| pose.state.is_some()).unwrap_or(&usual) }
    }
}

/// Notes what shows of each part at these poses.
fn look_at(sources: &mut [Source], poses: &[Pose], kind: &CarKind) {
    let (mut mesh, mut shown) = (Mesh::default(), Vec::new());
    for (index, (source, pose)) in sources.iter().zip(poses).enumerate() {
        let Some((state, Some(own))) = pose.state.map(|at| (at, &source.part.states[at])) else {
            continue;
        };
        let first = mesh.surfaces.len();
        mesh.append(&own.mesh, pose.transform, pose.uv_shift);
        shown.push((index, state, first..mesh.surfaces.len()));
    }
    let areas = most_seen(kind.body(), PIXELS_A_METRE, |camera| {
        let seen = render(&mesh, camera, |_| 0.0).seen;
        let of_surfaces = mesh.surfaces.iter().map(|it| seen[it.triangles.clone()].iter().sum());
        let mut pixels: Vec<u32> = of_surfaces.collect();
        for (.., surfaces) in &shown {
            pixels.push(pixels[surfaces.clone()].iter().sum());
        }
        pixels
    });
    for ((index, state, surfaces), &whole) in shown.into_iter().zip(&areas[mesh.surfaces.len()..]) {
        let source = &mut sources[index];
        source.seen = source.seen.max(whole);
        let known = source.surfaces_seen[state].get_or_insert_with(|| vec![0.0; surfaces.len()]);
        known.iter_mut().zip(&areas[surfaces]).for_each(|(known, &area)| *known = known.max(area));
    }
}

fn trials(part: &Part, kind: &CarKind, cars: &[Place]) -> Vec<(Option<f32>, Pose)> {
    let Some(animation) = &part.animation else { return Vec::new() };
    let variables = variables_of(part);
    let mut states = vec![TrainState::default()];
    for value in TRIAL_VALUES {
        states.extend(variables.iter().map(|name| state_with([(&**name, value)])));
        let together = variables.iter().map(|name| (&**name, value));
        states.extend((variables.len() > 1).then(|| state_with(together)));
    }
    let reads_camera = animation.reads().meets(VariableSet::CAMERA);
    let distances = if reads_camera { &CAMERA_DISTANCES[..] } else { &CAMERA_DISTANCES[..1] };
    let mut poses = Vec::new();
    for &distance in distances {
        let plain = kind.inputs(&states[0], distance);
        let placed =
            cars.iter().map(|&(car, reversed)| Inputs { car: Some(car), reversed, ..plain });
        let around = [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().filter(|_| reads_camera);
        let around = around.map(|side| Inputs { camera: side * distance, ..plain });
        let inputs = states.iter().map(|state| kind.inputs(state, distance));
        let inputs = inputs.chain(placed).chain(around).chain([Inputs { in_cab: true, ..plain }]);
        poses.extend(inputs.map(|it| (reads_camera.then_some(distance), settled(part, &it))));
    }
    poses.dedup();
    poses
}

/// A bogie's part, as it would be written in the car's own file.
fn moved(part: &Part, rest: Affine3A) -> Part {
    let mut part = Part { position: rest.transform_point3(part.position), ..part.clone() };
    let turn = Affine3A::from_mat3(rest.matrix3.into());
    if turn == Affine3A::IDENTITY {
        return part;
    }
    for State { mesh, .. } in part.states.iter_mut().flatten() {
        let mut turned = Mesh::default();
        turned.append(mesh, turn, Vec2::ZERO);
        *mesh = Arc::new(turned);
    }
    if let Some(animation) = part.animation.as_mut().map(Arc::make_mut) {
        // Axes of rotation stay with the train, as in OpenBVE.
        for Channel::<DVec3> { direction, .. } in animation.translate.iter_mut().flatten() {
            *direction = turn.transform_vector3(direction.as_vec3()).as_dvec3();
        }
    }
    part
}
