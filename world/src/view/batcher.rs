//! Collects what is in view.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3};
use railod_lights::DistantLamp;
use railod_mesh::{Camera, ViewVolume};
use railod_tiers::{Dither, Layers};

use super::buckets::Buckets;
use super::panes::PaneSorter;
use crate::environment::Environment;
use crate::ids::ShapeId;
use crate::library::Library;
use crate::list::{DrawList, Instance, Profile, Sprite, Tint};
use crate::placement::Placement;
use crate::shape::{Beacon, bits};
use crate::state::Figure;

/// A lamp still shows through this much of whatever is in front of it, in metres: its own glass or nose.
const LAMP_DEPTH_ALLOWANCE: f32 = 1.5;
/// See-through triangles are sorted one by one where their model covers this many pixels for each.
/// Smaller than that, the order that a shape gives them is good enough.
const PIXELS_A_PANE: f32 = 40.0;
/// So it is for a model under about 40 pixels across, such as a distant car with one glowing lamp.
const FEWEST_SORTED_PIXELS: f32 = 1250.0;
/// At most this many are, the nearest first, which bounds the time that a frame spends on them.
const MOST_PANES: u32 = 8192;

/// How some layers of a figure are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) layers: Layers,
    pub(crate) dither: Dither,
    pub(crate) tint: Tint,
}

impl Stroke {
    pub(crate) fn whole(dither: Dither) -> Self {
        Self { layers: Layers::all(), dither, tint: Tint::None }
    }
}

/// The see-through groups of an instance that is large on the screen.
struct Near {
    distance: f32,
    shape: ShapeId,
    groups: u64,
    triangles: u32,
    instance: Instance,
}

pub(crate) struct Batcher {
    pub(crate) list: DrawList,
    volume: ViewVolume,
    focal_length: f32,
    margin: f32,
    is_shaded: bool,
    pub(super) buckets: Buckets,
    near: Vec<Near>,
    panes: PaneSorter,
    /// Room for those who draw into it.
    pub(super) joints: Vec<usize>,
}

impl Batcher {
    pub(crate) fn new(margin: f32, is_shaded: bool) -> Self {
        let list = DrawList::default();
        Self {
            volume: list.camera.volume(),
            focal_length: list.camera.focal_length(),
            margin: margin.max(0.0),
            is_shaded,
            buckets: Buckets::default(),
            near: Vec::new(),
            panes: PaneSorter::default(),
            joints: Vec::new(),
            list,
        }
    }

    pub(crate) fn begin(
        &mut self,
        camera: &Camera,
        environment: Environment,
        library: &Arc<Library>,
    ) {
        (self.volume, self.focal_length) = (camera.volume(), camera.focal_length());
        let list = &mut self.list;
        if !Arc::ptr_eq(&list.library, library) {
            list.library = Arc::clone(library);
            self.buckets.keep_those_of(library);
        }
        (list.camera, list.environment) = (*camera, environment);
        list.poses.clear();
        list.backdrop.clear();
        list.sprites.clear();
        list.lighting.clear();
        (list.triangles, list.cars, list.objects) = (0, 0, 0);
    }

    /// Whether a sphere may be in view.
    #[inline]
    pub(crate) fn sees(&self, centre: DVec3, radius: f32) -> bool {
        self.sees_offset(self.list.camera.relative(centre), radius)
    }

    /// The same, relative to the camera.
    #[inline]
    pub(super) fn sees_offset(&self, centre: Vec3, radius: f32) -> bool {
        self.volume.sees(centre, radius + self.margin)
    }

    /// Whether something is large enough on the screen for its see-through triangles to be sorted.
    #[inline(always)]
    pub(super) fn is_near(&self, centre: Vec3, radius: f32, triangles: u32) -> bool {
        let shrinking =
            if self.list.camera.is_perspective() { centre.length_squared() } else { 1.0 };
        let pixels = PI * (radius * self.focal_length).powi(2) / shrinking;
        self.is_shaded && pixels >= (PIXELS_A_PANE * triangles as f32).max(FEWEST_SORTED_PIXELS)
    }

    /// Draws the distant lamps of something whose triangles are in a cell.
    pub(super) fn draw_lamps(&mut self, figure: Figure, placement: &Placement, strength: f32) {
        let position = self.list.camera.relative(placement.origin);
        for beacon in
            &figure.shape.beacons[..if self.is_shaded { figure.shape.beacons.len() } else { 0 }]
        {
            self.draw_beacon(beacon, figure, position, placement.rotation, strength);
        }
    }

    /// Returns whether anything was in view.
    // Passed through memory, its small arguments stall the processor for a fifth of a frame.
    #[inline(always)]
    pub(crate) fn draw(&mut self, figure: Figure, placement: &Placement, stroke: Stroke) -> bool {
        let (Stroke { layers, dither, tint }, shape) = (stroke, figure.shape);
        let mut groups = figure.share.groups & shape.groups_in(layers);
        let (position, rotation) =
            (self.list.camera.relative(placement.origin), placement.rotation);
        let centre = position + rotation * shape.sphere.0;
        if groups == 0
            || dither.from >= dither.to
            || !self.volume.sees(centre, figure.radius + self.margin)
        {
            return false;
        }

        let first_pose = self.list.poses.len() as u32;
        if !figure.poses.is_empty() {
            self.list.poses.extend_from_slice(&figure.poses[..shape.joints_in(layers)]);
        }
        self.list.triangles += u64::from(figure.share.triangles_in(layers));
        let dither_range = [dither.from, dither.to];
        let instance = Instance {
            position,
            rotation: [rotation.x, rotation.y, rotation.z, rotation.w],
            dither: dither_range,
            first_pose,
            tint,
        };
        if self.is_shaded {
            if groups & shape.blended_groups != 0 {
                groups &= !self.hold_back_if_near(
                    figure,
                    groups & shape.blended_groups,
                    centre,
                    instance,
                );
            }
            for beacon in shape.beacons.iter().filter(|beacon| layers.has(beacon.layer)) {
                self.draw_beacon(beacon, figure, position, rotation, dither.to - dither.from);
            }
        }
        let shape = (figure.id, shape.groups.len());
        self.buckets.add(&mut self.list.instances, shape, groups, instance, false);
        true
    }

    /// Returns the groups that wait for [`finish`](Self::finish).
    #[inline(always)]
    fn hold_back_if_near(
        &mut self,
        figure: Figure,
        groups: u64,
        centre: Vec3,
        instance: Instance,
    ) -> u64 {
        let indices = bits(groups).map(|group| figure.shape.groups[group].indices.len() as u32);
        let triangles = indices.sum::<u32>() / 3;
        if !self.is_near(centre, figure.radius, triangles) {
            return 0;
        }
        let distance = centre.length() - figure.radius;
        self.near.push(Near { distance, shape: figure.id, groups, triangles, instance });
        groups
    }

    #[inline(always)]
    fn draw_beacon(
        &mut self,
        beacon: &Beacon,
        figure: Figure,
        origin: Vec3,
        rotation: Quat,
        strength: f32,
    ) {
        let (centre, facing) =
            match beacon.joint.map(|at| (at.state, &figure.poses[at.joint as usize])) {
                None => (beacon.centre, beacon.facing),
                Some((state, pose)) if pose.state == state => (
                    pose.apply(beacon.centre.extend(1.0)),
                    pose.apply(beacon.facing.extend(0.0)).normalize_or_zero(),
                ),
                Some(_) => return,
            };
        let offset = origin + rotation * centre;
        let lamp = DistantLamp { radius: beacon.radius, facing: rotation * facing };
        let Some(sprite) = lamp.sprite(offset, self.focal_length) else { return };
        let (screen, depth) = self.volume.project(offset);
        if depth > 0.0 && screen.abs().max_element() < 1.0 && self.list.camera.is_perspective() {
            let clearness = self.list.environment.clearness(offset.length());
            self.list.sprites.push(Sprite {
                centre: screen,
                half_size: Vec2::splat(2.0 * sprite.radius) / self.list.camera.size.as_vec2(),
                source: screen,
                depth: depth - LAMP_DEPTH_ALLOWANCE,
                color: beacon.color * sprite.intensity * strength * clearness,
                profile: Profile::Lamp,
            });
        }
    }

    pub(crate) fn finish(&mut self) {
        let Self { list, buckets, near, panes, .. } = self;
        near.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut room = MOST_PANES;
        let fits =
            |near: &&Near| room.checked_sub(near.triangles).map(|left| room = left).is_some();
        let chosen = near.iter().take_while(fits).count();
        for (rank, near) in near.drain(..).enumerate().rev() {
            let shape = (near.shape, list.library.shapes[near.shape].groups.len());
            buckets.add(&mut list.instances, shape, near.groups, near.instance, rank < chosen);
        }
        buckets.lay_out(list);
        panes.sort(list);
    }
}
