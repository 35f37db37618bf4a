//! A model's parts merged into a few ranges of one index buffer.

mod gather;
mod merge;

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use railod_classify::Lamp;
use railod_mesh::{Blend, Material, Texture, VertexColor};
use railod_models::{Model, Pose, VariableSet};
use railod_tiers::{Layer, Layers};

pub(crate) use self::gather::{PASSES, Runs};

/// How many sets of layers there are.
const LAYER_SETS: usize = 1 << Layer::ALL.len();

/// A corner of a shape's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeVertex {
    /// In the model's space, or in the part's if it has a joint.
    pub position: Vec3,
    /// A unit vector in the same space.
    pub normal: Vec3,
    /// Texture coordinates, with (0, 0) at the top left.
    pub uv: Vec2,
    /// An index into [`DrawShape::materials`].
    pub material: u32,
    /// For a part that moves or switches, the pose that places this vertex.
    pub joint: Option<JointState>,
}

/// Ties a vertex to one state of an animated part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointState {
    /// Counts from the instance's first pose.
    pub joint: u32,
    /// The vertex is drawn only while the pose is in this state.
    pub state: u32,
}

/// Triangles that are always drawn together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Decides which levels draw them.
    pub layer: Layer,
    /// How they are blended. A triangle whose material [takes two passes](Material::takes_two_passes)
    /// is in a cut-out group, for its solid texels, and in a glass group, for the rest.
    pub pass: Blend,
    /// A range of [`DrawShape::indices`].
    pub indices: Range<u32>,
    /// Whether any of them has a texture.
    pub textured: bool,
    /// Whether any of them has a joint.
    pub jointed: bool,
}

/// What some triangles add to a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    /// A bit for each group that holds some of them.
    pub(crate) groups: u64,
    /// By layer, as the files count them: once, however many sides or passes they need.
    pub(crate) triangles: [u32; Layer::ALL.len()],
}

impl Share {
    fn add(&mut self, other: &Self) {
        self.groups |= other.groups;
        self.triangles.iter_mut().zip(other.triangles).for_each(|(sum, count)| *sum += count);
    }

    #[inline]
    pub(crate) fn triangles_in(&self, layers: Layers) -> u32 {
        let counts = Layer::ALL.iter().zip(&self.triangles);
        counts.map(|(&layer, count)| count * u32::from(layers.has(layer))).sum()
    }
}

/// An animated part.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub(crate) part: usize,
    pub(crate) states: Vec<Share>,
    /// From the part's origin to its farthest vertex.
    pub(crate) reach: f32,
    /// What its formulas read, if they remember their results.
    pub(crate) remembered: VariableSet,
    pub(crate) reads_camera: bool,
}

/// A lamp that stays visible when it is smaller than a pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beacon {
    pub(crate) layer: Layer,
    pub(crate) joint: Option<JointState>,
    pub(crate) centre: Vec3,
    pub(crate) facing: Vec3,
    pub(crate) radius: f32,
    pub(crate) color: Vec3,
}

/// A model, ready to draw. Every car or object that uses the model shares it.
#[derive(Debug)]
pub struct DrawShape {
    /// The model that it was made from.
    pub model: Arc<Model>,
    /// The layer of each of the model's parts.
    pub layers: Vec<Layer>,
    /// Every state of every part.
    pub vertices: Vec<ShapeVertex>,
    /// One for each vertex, or none. The generated boxes have them.
    pub colors: Vec<VertexColor>,
    /// Triangles with clockwise fronts. A two-sided one is listed both ways round.
    pub indices: Vec<u32>,
    /// What the vertices refer to.
    pub materials: Vec<Material>,
    /// At most 64 ranges of the indices.
    pub groups: Vec<Group>,
    /// Lamps first, so that a far level needs only the first few poses.
    pub(crate) joints: Vec<Joint>,
    /// By layer, a range of the joints.
    pub(crate) joints_of: [Range<usize>; Layer::ALL.len()],
    pub(crate) beacons: Vec<Beacon>,
    /// The parts that never change.
    pub(crate) fixed: Share,
    /// By set of layers: the groups in them, and how many joints those reach.
    selections: [(u64, usize); LAYER_SETS],
    /// A bit for each group that is glass or additive.
    pub(crate) blended_groups: u64,
    /// The centre and radius of a sphere round the parts that never change.
    pub(crate) sphere: (Vec3, f32),
    /// What any of its formulas read.
    pub(crate) reads: VariableSet,
    /// What those that remember their results read.
    pub(crate) remembered: VariableSet,
    /// What those of its lamps read, and whether any of them remembers.
    pub(crate) lamps_read: VariableSet,
    pub(crate) lamps_remember: bool,
}

impl DrawShape {
    /// Merges a model whose parts lie in `layers`, one for each part. `lamps` were found at `poses`.
    pub(crate) fn new(
        model: Arc<Model>,
        layers: Vec<Layer>,
        lamps: &[Lamp],
        poses: &[Pose],
    ) -> Self {
        merge::merge(model, layers, lamps, poses)
    }

    #[inline]
    pub(crate) fn is_animated(&self) -> bool {
        !self.joints.is_empty()
    }

    /// The layers that any of its parts lie in.
    pub(crate) fn filled_layers(&self) -> Layers {
        self.layers.iter().map(|&layer| Layers::from_bits_truncate(1 << layer as u8)).collect()
    }

    /// What shows when the joints are in these states.
    pub(crate) fn share_at(&self, states: impl Iterator<Item = Option<usize>>) -> Share {
        let mut share = self.fixed;
        self.joints
            .iter()
            .zip(states)
            .filter_map(|(joint, state)| joint.states.get(state?))
            .for_each(|s| share.add(s));
        share
    }

    #[inline]
    pub(crate) fn groups_in(&self, layers: Layers) -> u64 {
        self.selections[usize::from(layers.bits()) % LAYER_SETS].0
    }

    #[inline]
    pub(crate) fn joints_in(&self, layers: Layers) -> usize {
        self.selections[usize::from(layers.bits()) % LAYER_SETS].1
    }

    /// Every texture that the shape uses, by day or night, with repeats.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.materials.iter().flat_map(Material::textures)
    }
}

/// The positions of the bits that are set, lowest first.
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
