//! Collects what is in view into batches.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use railod_lights::DistantLamp;
use railod_models::Texture;
use railod_tiers::{Dither, DrawDistance, Settings};

use super::rig::Rig;
use crate::camera::Frustum;
use crate::shape::{Beacon, bits};
use crate::{
    Batch, Camera, DrawList, Environment, Instance, Layers, Library, Pass, Placement, Profile,
    Shape, Sprite, Tint,
};

/// A lamp still shows through this much of whatever is in front of it, in metres: its own glass or nose.
const LAMP_DEPTH_ALLOWANCE: f32 = 1.5;

/// How some layers of a rig are drawn.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) layers: Layers,
    pub(super) dither: Dither,
    pub(super) tint: Tint,
}

impl Stroke {
    /// Every layer, on this share of the pixels.
    pub(super) fn whole(coverage: f32) -> Self {
        Self { layers: Layers::ALL, dither: Dither { from: 0.0, to: coverage }, tint: Tint::None }
    }

    /// The same, on a share of its own pixels.
    pub(super) fn thinned(self, coverage: f32) -> Self {
        Self {
            dither: Dither { from: self.dither.from * coverage, to: self.dither.to * coverage },
            ..self
        }
    }
}

/// The instances of one group of one shape.
struct Bucket {
    shape: usize,
    group: usize,
    pass: Pass,
    instances: Vec<Instance>,
    dithered: bool,
}

pub(super) struct Canvas {
    pub(super) list: DrawList,
    pub(super) range: DrawDistance,
    pub(super) frustum: Frustum,
    focal_length: f32,
    buckets: Vec<Bucket>,
    /// By the shape's address.
    first_buckets: HashMap<usize, usize>,
}

impl Canvas {
    pub(super) fn new(settings: Option<Settings>) -> Self {
        let list = DrawList {
            library: Arc::new(Library { settings, ..Library::default() }),
            ..DrawList::default()
        };
        Self {
            range: DrawDistance::new(None, f32::INFINITY, None),
            frustum: list.camera.frustum(),
            focal_length: list.camera.focal_length(),
            buckets: Vec::new(),
            first_buckets: HashMap::new(),
            list,
        }
    }

    /// A new use of a shape, which joins the library if it is not there yet.
    pub(super) fn rig(&mut self, shape: &Arc<Shape>, on_train: bool, seed: u64) -> Rig {
        let first_bucket =
            *self.first_buckets.entry(Arc::as_ptr(shape).addr()).or_insert_with(|| {
                let shapes = &mut Arc::make_mut(&mut self.list.library).shapes;
                let first = self.buckets.len();
                self.buckets.extend(shape.groups.iter().enumerate().map(|(group, about)| Bucket {
                    shape: shapes.len(),
                    group,
                    pass: about.pass,
                    instances: Vec::new(),
                    dithered: false,
                }));
                shapes.push(Arc::clone(shape));
                first
            });
        Rig::new(shape, first_bucket, on_train, seed)
    }

    /// A projected light's texture, as a place in the library.
    pub(super) fn beam(&mut self, texture: &Arc<Texture>) -> usize {
        self.list.library.beams.iter().position(|known| Arc::ptr_eq(known, texture)).unwrap_or_else(
            || {
                let beams = &mut Arc::make_mut(&mut self.list.library).beams;
                beams.push(Arc::clone(texture));
                beams.len() - 1
            },
        )
    }

    pub(super) fn begin(
        &mut self,
        camera: &Camera,
        environment: &Environment,
        range: DrawDistance,
    ) {
        (self.range, self.frustum, self.focal_length) =
            (range, camera.frustum(), camera.focal_length());
        let list = &mut self.list;
        list.camera = *camera;
        list.environment = Environment {
            fog: range.fog.filter(|_| environment.background.is_none()),
            draw_distance: environment.draw_distance.map(|_| range.far),
            ..*environment
        };
        list.poses.clear();
        list.sprites.clear();
        (list.triangles, list.cars, list.objects) = (0, 0, 0);
    }

    pub(super) fn draw_ground(&mut self, rig: &Rig, placement: &Placement) {
        self.draw(rig, placement, Stroke::whole(1.0));
        self.list.triangles = 0;
    }

    /// Returns whether anything was in view.
    pub(super) fn draw(&mut self, rig: &Rig, placement: &Placement, stroke: Stroke) -> bool {
        let Stroke { layers, dither, tint } = stroke;
        let groups = rig.share.groups & rig.shape.groups_in(layers);
        let position = self.list.camera.relative(placement.origin);
        let rotation = placement.rotation;
        if groups == 0
            || dither.from >= dither.to
            || !self.frustum.sees(position + rotation * rig.shape.sphere.0, rig.radius)
        {
            return false;
        }

        let first_pose = self.list.poses.len() as u32;
        self.list.poses.extend_from_slice(&rig.poses[..rig.shape.joints_in(layers)]);
        self.list.triangles += u64::from(rig.share.triangles_in(layers));
        let instance = Instance {
            position,
            rotation: rotation.into(),
            dither: [dither.from, dither.to],
            first_pose,
            tint,
        };
        for group in bits(groups) {
            let bucket = &mut self.buckets[rig.first_bucket + group];
            bucket.instances.push(instance);
            bucket.dithered |= dither != Dither::SOLID;
        }
        for beacon in rig.shape.beacons.iter().filter(|beacon| layers.contains(beacon.layer)) {
            self.draw_beacon(beacon, rig, position, rotation, dither.to - dither.from);
        }
        true
    }

    fn draw_beacon(
        &mut self,
        beacon: &Beacon,
        rig: &Rig,
        origin: Vec3,
        rotation: Quat,
        strength: f32,
    ) {
        let (centre, facing) =
            match beacon.joint.map(|at| (at.state, &rig.poses[at.joint as usize])) {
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
        let (screen, depth) = self.frustum.project(offset);
        if depth > Camera::NEAR && screen.abs().max_element() < 1.0 {
            self.list.sprites.push(Sprite {
                centre: screen,
                half_size: Vec2::splat(2.0 * sprite.radius) / self.list.camera.size.as_vec2(),
                source: screen,
                depth: depth - LAMP_DEPTH_ALLOWANCE,
                color: beacon.color * sprite.intensity * strength * self.clearness(offset.length()),
                profile: Profile::Lamp,
            });
        }
    }

    /// The share of a light that gets through the fog.
    pub(super) fn clearness(&self, distance: f32) -> f32 {
        let through =
            |fog: railod_tiers::Fog| (fog.end - distance) / (fog.end - fog.start).max(f32::EPSILON);
        self.list.environment.fog.map_or(1.0, |fog| through(fog).clamp(0.0, 1.0))
    }

    pub(super) fn finish(&mut self) -> &DrawList {
        let DrawList { batches, instances, .. } = &mut self.list;
        batches.clear();
        instances.clear();
        let mut empty = |bucket: &mut Bucket| {
            let start = instances.len() as u32;
            instances.append(&mut bucket.instances);
            let (shape, group, dithered) =
                (bucket.shape, bucket.group, std::mem::take(&mut bucket.dithered));
            batches.push(Batch {
                shape,
                group,
                instances: start..instances.len() as u32,
                dithered,
            });
        };
        for pass in [Pass::Opaque, Pass::CutOut, Pass::Glass, Pass::Additive] {
            let filled = self
                .buckets
                .iter_mut()
                .filter(|bucket| bucket.pass == pass && !bucket.instances.is_empty());
            // Bodies hide saloons and everything hides the ground, so backward saves shading.
            // Glass goes forward, to put the saloon's under the body's.
            match pass {
                Pass::Opaque | Pass::CutOut => filled.rev().for_each(&mut empty),
                Pass::Glass | Pass::Additive => filled.for_each(&mut empty),
            }
        }
        &self.list
    }
}
