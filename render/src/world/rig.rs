//! One use of a shape, with its running formulas.

use std::sync::Arc;

use railod_models::{Inputs, Motion, Part, Pose};

use crate::shape::Share;
use crate::{JointPose, Layers, Shape};

pub(super) struct Rig {
    pub(super) shape: Arc<Shape>,
    /// Where the canvas collects the instances of the shape's first group.
    pub(super) first_bucket: usize,
    /// One for each joint, like `poses`.
    motions: Box<[Motion]>,
    pub(super) poses: Box<[JointPose]>,
    /// What shows now.
    pub(super) share: Share,
    /// Of a sphere that holds all that shows now, about the centre of the shape's own.
    pub(super) radius: f32,
}

impl Rig {
    pub(super) fn new(shape: &Arc<Shape>, first_bucket: usize, on_train: bool, seed: u64) -> Self {
        let start =
            |part: usize| Motion::new(&shape.model.parts[part], on_train, seed << 20 | part as u64);
        let motions: Box<[Motion]> = shape.joints.iter().map(|joint| start(joint.part)).collect();
        let poses = motions.iter().map(|motion| motion.pose().into()).collect();
        let mut rig = Self {
            shape: Arc::clone(shape),
            first_bucket,
            motions,
            poses,
            share: shape.fixed,
            radius: 0.0,
        };
        rig.read_poses();
        rig
    }

    pub(super) fn is_animated(&self) -> bool {
        !self.motions.is_empty()
    }

    pub(super) fn update(&mut self, inputs: &Inputs, dt: f64) {
        self.run(Layers::ALL, |motion, part| motion.update(part, inputs, dt));
    }

    pub(super) fn settle(&mut self, inputs: &Inputs, layers: Layers) {
        self.run(layers, |motion, part| motion.settle(part, inputs));
    }

    /// The pose of each of the model's parts.
    pub(super) fn part_poses(&self) -> Vec<Pose> {
        let mut poses: Vec<Pose> = self.shape.model.parts.iter().map(Pose::rest).collect();
        self.shape
            .joints
            .iter()
            .zip(&self.motions)
            .for_each(|(joint, motion)| poses[joint.part] = motion.pose());
        poses
    }

    fn run(&mut self, layers: Layers, step: impl Fn(&mut Motion, &Part)) {
        for (joint, motion) in
            self.shape.joints.iter().zip(&mut self.motions).take(self.shape.joints_in(layers))
        {
            step(motion, &self.shape.model.parts[joint.part]);
        }
        self.read_poses();
    }

    fn read_poses(&mut self) {
        let (centre, mut radius) = self.shape.sphere;
        for ((motion, out), reach) in
            self.motions.iter().zip(&mut self.poses).zip(&self.shape.reach)
        {
            let pose = motion.pose();
            *out = pose.into();
            if pose.state.is_some() {
                let axes = pose.transform.matrix3;
                let scale =
                    axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
                radius =
                    radius.max(centre.distance(pose.transform.translation.into()) + reach * scale);
            }
        }
        self.radius = radius;
        self.share = self.shape.share_at(self.motions.iter().map(|motion| motion.pose().state));
    }
}
