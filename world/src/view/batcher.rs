//! Collects what is in view into batches.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3};
use railod_lights::DistantLamp;
use railod_mesh::{Blend, Camera, ViewVolume};
use railod_tiers::{Dither, Layers};
use slotmap::SecondaryMap;

use super::panes::PaneSorter;
use crate::environment::Environment;
use crate::ids::ShapeId;
use crate::library::Library;
use crate::list::{Batch, DrawList, Instance, Profile, Sprite, Tint};
use crate::placement::Placement;
use crate::shape::{Beacon, PASSES, bits};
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

/// Some of the triangles of a group of a route's cell.
pub(super) struct Run {
    pub(super) indices: Range<u32>,
    pub(super) is_fading: bool,
    pub(super) in_panes: bool,
}

/// The instances of one group of one shape.
#[derive(Default)]
struct Bucket {
    instances: Vec<Instance>,
    dithered: bool,
    /// The indices that show, unless that is all.
    indices: Option<Range<u32>>,
    /// How many of the last instances are near.
    in_panes: u32,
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
    /// For each shape, whether it is in `used`, and a bucket for each group.
    buckets: SecondaryMap<ShapeId, (bool, Vec<Bucket>)>,
    used: Vec<ShapeId>,
    near: Vec<Near>,
    /// Each filled bucket after what it is ordered by.
    order: Vec<((Blend, i64, i64), ShapeId, usize)>,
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
            buckets: SecondaryMap::new(),
            used: Vec::new(),
            near: Vec::new(),
            order: Vec::new(),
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
            self.buckets.retain(|shape, _| library.shapes.contains_key(shape));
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

    /// Draws part of a group of a cell's shape. A run in panes must come last.
    pub(super) fn add_run(&mut self, shape: ShapeId, group: usize, instance: Instance, run: Run) {
        if run.indices.is_empty() {
            return;
        }
        self.fill(shape, PASSES.len(), 1 << group, instance, run.in_panes);
        let bucket = &mut self.buckets[shape].1[group];
        let before = bucket.indices.take().unwrap_or(run.indices.clone());
        bucket.indices = Some(before.start.min(run.indices.start)..before.end.max(run.indices.end));
        bucket.dithered |= run.is_fading;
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
        self.fill(figure.id, shape.groups.len(), groups, instance, false);
        true
    }

    #[inline(always)]
    fn fill(
        &mut self,
        shape: ShapeId,
        count: usize,
        groups: u64,
        instance: Instance,
        in_panes: bool,
    ) {
        let (is_used, buckets) = match self.buckets.get_mut(shape) {
            Some(known) => known,
            None => {
                self.buckets
                    .insert(shape, (false, (0..count).map(|_| Bucket::default()).collect()));
                &mut self.buckets[shape]
            }
        };
        if !std::mem::replace(is_used, true) {
            self.used.push(shape);
        }
        let is_dithered = (instance.dither[0] != 0.0) | (instance.dither[1] != 1.0);
        for group in bits(groups) {
            let bucket = &mut buckets[group];
            bucket.instances.push(instance);
            bucket.dithered |= is_dithered;
            bucket.in_panes += u32::from(in_panes);
        }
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
        let library = Arc::clone(&self.list.library);
        let mut near = std::mem::take(&mut self.near);
        near.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut room = MOST_PANES;
        let fits =
            |near: &&Near| room.checked_sub(near.triangles).map(|left| room = left).is_some();
        let chosen = near.iter().take_while(fits).count();
        for (rank, near) in near.drain(..).enumerate().rev() {
            let count = library.shapes[near.shape].groups.len();
            self.fill(near.shape, count, near.groups, near.instance, rank < chosen);
        }
        self.near = near;

        self.order_buckets(&library);
        let DrawList { batches, instances, .. } = &mut self.list;
        batches.clear();
        instances.clear();
        for &(_, shape, group) in &self.order {
            let bucket = &mut self.buckets[shape].1[group];
            let start = instances.len() as u32;
            instances.append(&mut bucket.instances);
            batches.push(Batch {
                shape,
                group,
                indices: (bucket.indices.take())
                    .unwrap_or_else(|| library.shapes[shape].groups[group].indices.clone()),
                instances: start..instances.len() as u32,
                dithered: std::mem::take(&mut bucket.dithered),
                in_panes: std::mem::take(&mut bucket.in_panes),
            });
        }
        self.panes.sort(&mut self.list);
    }

    /// Solid groups go from the newest shape and the outermost layer, since bodies hide saloons and
    /// everything hides the ground; a route's cells follow, from the nearest. Glass goes from far to near, with a saloon's under its body's.
    fn order_buckets(&mut self, library: &Library) {
        self.order.clear();
        self.used.sort_unstable();
        for (rank, shape) in (0..).zip(self.used.drain(..)) {
            let (is_used, buckets) = &mut self.buckets[shape];
            *is_used = false;
            for (group, bucket) in
                buckets.iter_mut().enumerate().filter(|(_, it)| !it.instances.is_empty())
            {
                let about = &library.shapes[shape];
                let (pass, place) = (about.groups[group].pass, rank << 8 | group as i64);
                let key = match pass {
                    Blend::Opaque | Blend::CutOut => {
                        let away = bucket.instances[0].position.length_squared().to_bits();
                        (pass, if bucket.indices.is_some() { away.into() } else { 0 }, -place)
                    }
                    Blend::Glass => {
                        (pass, -i64::from(bucket.sort_far_to_near(about.sphere.0)), place)
                    }
                    Blend::Additive => (pass, 0, place),
                };
                self.order.push((key, shape, group));
            }
        }
        self.order.sort_unstable_by_key(|entry| entry.0);
    }
}

impl Bucket {
    /// Returns the bits of the nearest one's squared distance, which order as it does.
    fn sort_far_to_near(&mut self, centre: Vec3) -> u32 {
        let far = self.instances.len() - self.in_panes as usize;
        let squared = |instance: &Instance| instance.position.length_squared().to_bits();
        self.instances[..far].sort_unstable_by_key(|instance| std::cmp::Reverse(squared(instance)));
        let nearest = self.instances.get(far.max(1) - 1).map(|instance| instance.place(centre));
        nearest.map_or(0, |centre| centre.length_squared().to_bits())
    }
}
