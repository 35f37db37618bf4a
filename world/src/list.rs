//! One frame, as plain data for any renderer.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{NoUninit, Pod, Zeroable};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use railod_lights::{ClusterGrid, FlareShape, PreparedLight};
use railod_mesh::Camera;
use railod_models::Pose;
use railod_tiers::LevelKind;

use crate::environment::Environment;
use crate::ids::{ShapeId, TextureId};
use crate::library::Library;
use crate::route::RouteLight;

/// Everything to draw in one frame. Positions are relative to the camera, on the world's axes.
#[derive(Debug, Default)]
pub struct DrawList {
    /// Counts the world's updates. Lists of one frame share it.
    pub update: u64,
    /// Where it is seen from.
    pub camera: Camera,
    /// The world's environment, with the fog and draw distance that the preset leaves.
    pub environment: Environment,
    /// On a route, its own light, which `environment.sky` only comes near.
    pub route_light: Option<RouteLight>,
    /// On a route, the depth at which everything is cut off.
    pub far_plane: Option<f32>,
    /// What the world's options [say](crate::Options::is_anti_aliased).
    pub is_anti_aliased: bool,
    /// The geometry and textures. It is the same `Arc` until the world gains or loses some.
    pub library: Arc<Library>,
    /// One draw each, in the order to draw them.
    pub batches: Vec<Batch>,
    /// A route's background, in place of the sky. It lies behind everything, whatever its size.
    pub backdrop: Vec<Batch>,
    /// The see-through triangles that are large on the screen, from the farthest. They repeat the last
    /// [`in_panes`](Batch::in_panes) instances of each batch, in an order that batches cannot give.
    pub panes: Vec<Pane>,
    /// What the batches and panes refer to.
    pub instances: Vec<Instance>,
    /// What the instances refer to.
    pub poses: Vec<JointPose>,
    /// The lights within the budget.
    pub lighting: Lighting,
    /// Distant lamps and lens flares, to add over the finished picture.
    pub sprites: Vec<Sprite>,
    /// The triangles of the cars and objects in view, as their files count them.
    pub triangles: u64,
    /// How many cars are in view.
    pub cars: usize,
    /// How many scenery objects are in view.
    pub objects: usize,
}

impl DrawList {
    /// How many draw calls the frame takes: the batches, the panes, the sky and the sprites.
    pub fn draws(&self) -> usize {
        self.batches.iter().filter(|batch| !batch.far_instances().is_empty()).count()
            + usize::from(!self.panes.is_empty())
            + self.backdrop.len()
            + usize::from(self.environment.background.is_none() && self.backdrop.is_empty())
            + usize::from(!self.sprites.is_empty())
    }
}

/// One group of one shape, wherever it appears.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// One of [`Library::shapes`].
    pub shape: ShapeId,
    /// An index into that shape's [groups](crate::DrawShape::groups).
    pub group: usize,
    /// The part of that group's indices that shows. The rest is hidden by its poses.
    pub indices: Range<u32>,
    /// A range of [`DrawList::instances`].
    pub instances: Range<u32>,
    /// Whether any instance covers only some of its pixels.
    pub dithered: bool,
    /// How many of its last instances are in [`DrawList::panes`] too.
    pub in_panes: u32,
}

impl Batch {
    /// The instances to draw, for a renderer that draws [`DrawList::panes`] as well.
    pub fn far_instances(&self) -> Range<u32> {
        self.instances.start..self.instances.end - self.in_panes
    }
}

/// One see-through triangle of one instance. It blends as its material does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pane {
    /// One of [`Library::shapes`].
    pub shape: ShapeId,
    /// The first of its three among that shape's [indices](crate::DrawShape::indices).
    pub first_index: u32,
    /// An index into [`DrawList::instances`].
    pub instance: u32,
}

/// One appearance of a shape.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Instance {
    /// The shape's origin.
    pub position: Vec3,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// It covers the pixels whose threshold, from 0 to 1, is at least the first and under the second.
    pub dither: [f32; 2],
    /// Where its joints start in [`DrawList::poses`].
    pub first_pose: u32,
    /// The debugging colour.
    pub tint: Tint,
}

impl Instance {
    /// Whole, and not turned.
    pub(crate) fn at(position: Vec3, first_pose: usize) -> Self {
        let (rotation, first_pose) = (Quat::IDENTITY.into(), first_pose as u32);
        Self { position, rotation, dither: [0.0, 1.0], first_pose, tint: Tint::None }
    }

    /// A point of its shape, relative to the camera.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.position + Quat::from_array(self.rotation) * point
    }
}

/// The colour that shows a car's level under `OBND_LOD_DEBUG`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u32)]
pub enum Tint {
    /// Full detail, or no tinting.
    None,
    /// Tier 1.
    Green,
    /// Tier 2.
    Yellow,
    /// The stand-in or a custom model.
    Red,
}

impl From<LevelKind> for Tint {
    fn from(kind: LevelKind) -> Self {
        match kind {
            LevelKind::Full | LevelKind::None => Self::None,
            LevelKind::Tier1 => Self::Green,
            LevelKind::Tier2 => Self::Yellow,
            LevelKind::StandIn | LevelKind::Model => Self::Red,
        }
    }
}

/// An animated part's place in its model, or an object's in a cell of a route.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct JointPose {
    /// The rows of its 3 x 4 transform.
    pub rows: [Vec4; 3],
    /// Added to its texture coordinates.
    pub uv_shift: Vec2,
    /// The state that shows, or `u32::MAX` for none.
    pub state: u32,
    /// The share of its instance's dither range, from the top, that it leaves out.
    pub faded: f32,
}

impl JointPose {
    pub(crate) const HIDDEN: Self =
        Self { rows: [Vec4::ZERO; 3], uv_shift: Vec2::ZERO, state: u32::MAX, faded: 0.0 };

    pub(crate) fn placing(transform: Affine3A) -> Self {
        Pose { transform, uv_shift: Vec2::ZERO, state: Some(0) }.into()
    }

    /// `inner`, with this transform applied after its own.
    pub(crate) fn after(&self, inner: &Self) -> Self {
        let [x, y, z] = inner.rows;
        let row = |row: Vec4| x * row.x + y * row.y + z * row.z + Vec4::W * row.w;
        Self { rows: [row(self.rows[0]), row(self.rows[1]), row(self.rows[2])], ..*inner }
    }

    /// A point of the part (w = 1) or a direction (w = 0), in the model's space.
    #[inline]
    pub fn apply(&self, vector: Vec4) -> Vec3 {
        let [x, y, z] = self.rows;
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    /// From the part's space to the model's.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_mat4(
            Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose(),
        )
    }

    /// The state that shows, if any.
    #[inline]
    pub fn shown(&self) -> Option<usize> {
        (self.state != u32::MAX).then_some(self.state as usize)
    }

    /// How far from a point of the model the part can lie, if it reaches `reach` from its own origin.
    #[inline]
    pub(crate) fn farthest_from(&self, point: Vec3, reach: f32) -> f32 {
        let [x, y, z] = self.rows;
        let scale = (x * x + y * y + z * z).truncate().max_element().sqrt();
        point.distance(Vec3::new(x.w, y.w, z.w)) + reach * scale
    }
}

impl From<Pose> for JointPose {
    fn from(pose: Pose) -> Self {
        let matrix = Mat4::from(pose.transform);
        Self {
            rows: [matrix.row(0), matrix.row(1), matrix.row(2)],
            uv_shift: pose.uv_shift,
            state: pose.state.map_or(u32::MAX, |state| state as u32),
            faded: 0.0,
        }
    }
}

/// The frame's lights, and which of them reach each part of the view.
#[derive(Debug, Default)]
pub struct Lighting {
    /// With their fades applied.
    pub lights: Vec<PreparedLight>,
    /// For each light, the [texture](Library::texture) that it projects.
    pub beams: Vec<Option<TextureId>>,
    /// The tangents of half the angles across and down that the grid spans, about the line of sight.
    pub tangents: Vec2,
    /// How the view is cut up. `None` when there are no lights.
    pub grid: Option<ClusterGrid>,
    /// Cluster `c` is lit by `indices[offsets[c]..offsets[c + 1]]`.
    pub offsets: Vec<u32>,
    /// Indices into `lights`.
    pub indices: Vec<u32>,
    /// Whether the world has any light, in view or not, so that a renderer can get ready for it.
    pub world_has_lights: bool,
    /// The same for lights that project a texture.
    pub world_has_beams: bool,
}

impl Lighting {
    pub(crate) fn clear(&mut self) {
        self.lights.clear();
        self.beams.clear();
        self.grid = None;
    }
}

/// A spot of light on the screen. Screen coordinates run from -1 to 1, with y up.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Sprite {
    /// Its middle.
    pub centre: Vec2,
    /// Half its width and height.
    pub half_size: Vec2,
    /// Where its light is on the screen.
    pub source: Vec2,
    /// It is hidden by anything at `source` that is nearer than this along the view.
    pub depth: f32,
    /// Linear colour at its brightest.
    pub color: Vec3,
    /// How it dims toward its rim.
    pub profile: Profile,
}

/// How a [`Sprite`] dims toward its rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u32)]
pub enum Profile {
    /// As [`LampSprite::intensity_at`](railod_lights::LampSprite::intensity_at).
    Lamp,
    /// As [`FlareShape::Glow`].
    Glow,
    /// As [`FlareShape::Ring`].
    Ring,
    /// As [`FlareShape::Disc`].
    Disc,
}

impl From<FlareShape> for Profile {
    fn from(shape: FlareShape) -> Self {
        match shape {
            FlareShape::Glow | FlareShape::Streak => Self::Glow,
            FlareShape::Ring => Self::Ring,
            FlareShape::Disc => Self::Disc,
        }
    }
}
