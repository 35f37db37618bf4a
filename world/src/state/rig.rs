//! One use of a shape, with its running formulas.
//!
//! A formula runs only when its part is about to be drawn, and then takes all the frames that it
//! missed. So each joint remembers when it last ran.

use std::ops::Range;
use std::sync::Arc;

use railod_models::{Elapsed, Inputs, Motion, VariableSet};
use railod_tiers::{Layer, Layers};

use super::assets::Assets;
use crate::ids::{ShapeId, ViewId};
use crate::list::JointPose;
use crate::prefetch::fetch;
use crate::shape::{DrawShape, Joint, Share};

/// After a change, a stopped car's lamps that fade or blink run for this many seconds.
const LAMPS_AWAKE: f64 = 16.0;

/// A shape as it shows now.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub(crate) id: ShapeId,
    pub(crate) shape: &'a DrawShape,
    pub(crate) poses: &'a [JointPose],
    pub(crate) share: &'a Share,
    /// Of a sphere that holds all that shows, about the centre of the shape's own.
    pub(crate) radius: f32,
}

impl<'a> Figure<'a> {
    /// A shape with no joints.
    #[inline]
    pub(crate) fn still(id: ShapeId, shape: &'a DrawShape) -> Self {
        Self { id, shape, poses: &[], share: &shape.fixed, radius: shape.sphere.1 }
    }
}

/// When, and for whom, a rig is posed.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) now: Elapsed,
    /// The frame of the latest animation tick. A pose from before it is stale.
    pub(crate) tick: u64,
    pub(crate) view: ViewId,
}

#[derive(Clone)]
struct Running {
    motion: Motion,
    /// `None` until it has settled.
    ran_at: Option<Elapsed>,
}

pub(crate) struct Rig {
    pub(crate) shape: Arc<DrawShape>,
    id: ShapeId,
    share: Share,
    radius: f32,
    /// The layers whose poses are as of `tick`, and as `view` sees them.
    posed: Layers,
    tick: u64,
    view: ViewId,
    lamps_awake_until: f64,
    /// One for each of the shape's joints.
    poses: Box<[JointPose]>,
    /// The same, but a car's are not made until they first run. They are far larger than its poses,
    /// which every frame reads, and would otherwise put each car's on a page of its own.
    running: Box<[Running]>,
    on_train: bool,
    seed: u32,
}

impl Rig {
    /// It holds its shape in the library until it is [released](Self::release).
    pub(crate) fn new(
        shape: &Arc<DrawShape>,
        assets: &mut Assets,
        on_train: bool,
        seed: u64,
    ) -> Self {
        let pose =
            |joint: &Joint| Motion::new(&shape.model.parts[joint.part], on_train, 0).pose().into();
        let mut rig = Self {
            shape: Arc::clone(shape),
            id: assets.use_shape(shape),
            share: shape.fixed,
            radius: 0.0,
            posed: Layers::empty(),
            tick: 0,
            view: ViewId::default(),
            lamps_awake_until: 0.0,
            poses: shape.joints.iter().map(pose).collect(),
            running: Box::default(),
            on_train,
            seed: seed as u32,
        };
        if !on_train {
            // Scenery comes into sight in any frame, and that should not allocate.
            rig.make_running();
        }
        rig.measure(Layers::all());
        rig
    }

    pub(crate) fn release(&self, assets: &mut Assets) {
        assets.release_shape(self.id);
    }

    #[inline]
    pub(crate) fn figure(&self) -> Figure<'_> {
        let Self { id, shape, poses, share, radius, .. } = self;
        Figure { id: *id, shape, poses, share, radius: *radius }
    }

    /// Has the processor fetch what [`pose`](Self::pose) and a draw will read, if they are for the same layers as the last.
    #[inline]
    pub(crate) fn prefetch(&self, tick: u64) {
        let joints = self.shape.joints_in(self.posed);
        fetch(&self.poses[..joints]);
        if tick != self.tick {
            fetch(self.running.get(..joints).unwrap_or_default());
        }
    }

    /// Takes over the running formulas of a rig of the same model, whose parts may lie in other layers.
    pub(crate) fn continue_from(&mut self, old: &Self) {
        self.make_running();
        let mut by_part = vec![None; old.shape.model.parts.len()];
        for (joint, running) in old.shape.joints.iter().zip(&old.running) {
            by_part[joint.part] = Some(running);
        }
        for (joint, running) in self.shape.joints.iter().zip(&mut self.running) {
            by_part[joint.part].into_iter().for_each(|old| *running = old.clone());
        }
    }

    /// Settles the formulas that have never run.
    pub(crate) fn start(&mut self, inputs: &Inputs, now: Elapsed) {
        self.make_running();
        for joint in 0..self.running.len() {
            if self.running[joint].ran_at.is_none() {
                self.run(joint, inputs, now);
            }
        }
    }

    /// To be called before some of the train's variables change, with `inputs` as they still are.
    pub(crate) fn before_change<'a>(
        &mut self,
        changing: VariableSet,
        inputs: impl FnOnce() -> Inputs<'a>,
        now: Elapsed,
    ) {
        if changing.meets(self.shape.lamps_read) {
            self.posed.remove(Layers::LAMP);
            if self.shape.lamps_remember {
                self.lamps_awake_until = now.seconds + LAMPS_AWAKE;
            }
        }
        if changing.meets(self.shape.remembered) {
            let inputs = inputs();
            for joint in 0..self.running.len() {
                let has_run = self.running[joint].ran_at.is_some();
                if has_run && changing.meets(self.shape.joints[joint].remembered) {
                    self.run(joint, &inputs, now);
                }
            }
        }
    }

    /// Makes the poses of some layers fit to draw.
    #[inline]
    pub(crate) fn pose<'a>(
        &mut self,
        layers: Layers,
        at: Moment,
        inputs: impl FnOnce() -> Inputs<'a>,
    ) {
        if self.tick != at.tick {
            (self.tick, self.posed) = (at.tick, Layers::empty());
        } else if at.now.seconds < self.lamps_awake_until {
            self.posed.remove(Layers::LAMP);
        }
        if self.view != at.view && self.shape.reads.meets(VariableSet::CAMERA) {
            self.pose_afresh(layers, at, &inputs(), true);
        } else if !self.posed.contains(layers) {
            self.pose_afresh(layers, at, &inputs(), false);
        }
    }

    fn pose_afresh(&mut self, layers: Layers, at: Moment, inputs: &Inputs, is_new_view: bool) {
        self.make_running();
        let wanted = self.posed | layers;
        for layer in Layer::ALL.into_iter().filter(|&layer| wanted.has(layer)) {
            for joint in self.joints_in(layer) {
                let has_moved = !self.posed.has(layer) && self.run(joint, inputs, at.now);
                let (about, motion) = (&self.shape.joints[joint], &self.running[joint].motion);
                if !has_moved && about.reads_camera && (is_new_view || !self.posed.has(layer)) {
                    self.poses[joint] =
                        motion.pose_with(&self.shape.model.parts[about.part], inputs).into();
                } else if !self.posed.has(layer) {
                    self.poses[joint] = motion.pose().into();
                }
            }
        }
        (self.posed, self.view) = (wanted, at.view);
        self.measure(wanted);
    }

    fn make_running(&mut self) {
        let start = |&Joint { part, .. }: &Joint| Running {
            motion: Motion::new(
                &self.shape.model.parts[part],
                self.on_train,
                u64::from(self.seed) << 20 | part as u64,
            ),
            ran_at: None,
        };
        if self.running.is_empty() {
            self.running = self.shape.joints.iter().map(start).collect();
        }
    }

    fn joints_in(&self, layer: Layer) -> Range<usize> {
        self.shape.joints_of[layer as usize].clone()
    }

    /// Brings one joint's formulas up to date. Returns whether they ran.
    fn run(&mut self, joint: usize, inputs: &Inputs, now: Elapsed) -> bool {
        let part = &self.shape.model.parts[self.shape.joints[joint].part];
        let Running { motion, ran_at } = &mut self.running[joint];
        match ran_at.replace(now) {
            None => motion.settle(part, inputs),
            Some(then) if then.frames < now.frames => motion.catch_up(part, inputs, now - then),
            Some(_) => return false,
        }
        true
    }

    fn measure(&mut self, layers: Layers) {
        let poses = &self.poses[..self.shape.joints_in(layers)];
        let (centre, radius) = self.shape.sphere;
        let reach = |(pose, joint): (&JointPose, &crate::shape::Joint)| {
            pose.shown().map(|_| pose.farthest_from(centre, joint.reach))
        };
        self.radius = poses.iter().zip(&self.shape.joints).filter_map(reach).fold(radius, f32::max);
        self.share = self.shape.share_at(poses.iter().map(JointPose::shown));
    }
}
