//! What a view draws, and the shapes and textures that it needs.

use std::sync::Arc;

use railod_world::glam::{Vec3, Vec4};
use railod_world::{Batch, DrawList, Instance, JointPose, Pane, Profile, Sprite, TextureId};

use crate::boundary::{Buffer, Enum, Failure, Handle, Mirror, Out, Outcome, guard};
use crate::lights::RailodPreparedLight;
use crate::mesh::{RailodMesh, RailodTexture};
use crate::scenery::RailodVisibility;
use crate::selector::RailodClusters;
use crate::status::RailodStatus;
use crate::vectors::{RailodVec2, RailodVec3, RailodVec4};
use crate::views::RailodViewId;
use crate::world::{RailodWorld, bits, change, consult, key};

/// What a renderer must do to keep up with a world.
#[repr(u32)]
pub enum RailodUploadKind {
    FreeShape,
    FreeTexture,
    UploadTexture,
    UploadShape,
}

/// One thing to free or to upload.
#[repr(C)]
pub struct RailodUpload {
    /// The shape's or the texture's.
    pub id: u64,
    pub kind: RailodUploadKind,
}

/// What one frame has besides its lists. Colours are linear.
#[repr(C)]
pub struct RailodSummary {
    /// Of the cars and objects in view, as their files count them.
    pub triangles: u64,
    pub cars: u32,
    pub objects: u32,
    /// The draw distance and fog that the settings leave.
    pub visibility: RailodVisibility,
    /// The depth at which to clip, or 0 for none.
    pub far_plane: f32,
    /// The unit direction toward the sun.
    pub to_sun: RailodVec3,
    /// The sun's light on a surface that faces it.
    pub sun: RailodVec3,
    /// Ambient light on a surface that faces up.
    pub above: RailodVec3,
    /// And on one that faces down.
    pub below: RailodVec3,
    /// The sky's colour at the horizon, which is also the fog's.
    pub horizon: RailodVec3,
    pub zenith: RailodVec3,
    /// All zeros when there are no lights.
    pub clusters: RailodClusters,
    /// Whether materials show their night textures.
    pub is_night: bool,
}

/// One indexed, instanced draw of one group of one shape.
#[repr(C)]
pub struct RailodBatch {
    pub shape: u64,
    pub group: u32,
    pub first_index: u32,
    pub index_count: u32,
    pub first_instance: u32,
    pub instance_count: u32,
    /// How many of its last instances are among the panes too.
    pub in_panes: u32,
    /// Whether any instance covers only some of its pixels.
    pub dithered: bool,
}

/// One see-through triangle of one instance.
#[repr(C)]
pub struct RailodPane {
    pub shape: u64,
    pub first_index: u32,
    pub instance: u32,
}

/// One appearance of a shape.
#[repr(C)]
pub struct RailodInstance {
    /// Relative to the camera.
    pub position: RailodVec3,
    pub rotation: RailodVec4,
    /// It covers the pixels whose threshold is at least `x` and under `y`.
    pub dither: RailodVec2,
    /// Where its joints start among the poses.
    pub first_pose: u32,
}

/// An animated part's place in its shape: the rows of a 3 x 4 transform, and its state.
#[repr(C)]
pub struct RailodPose {
    pub row_x: RailodVec4,
    pub row_y: RailodVec4,
    pub row_z: RailodVec4,
    /// Is added to its texture coordinates.
    pub uv_shift: RailodVec2,
    /// The state that shows, or -1.
    pub state: i32,
    /// The share of its instance's dither range, from the top, that it leaves out.
    pub faded: f32,
}

/// How a sprite dims toward its rim.
#[repr(u32)]
pub enum RailodProfile {
    Lamp,
    Glow,
    Ring,
    Disc,
}

impl Mirror for RailodProfile {
    type Rust = Profile;
    const VALUES: &[Profile] = &[Profile::Lamp, Profile::Glow, Profile::Ring, Profile::Disc];
}

/// A spot of light to add over the picture, whose coordinates run from -1 to 1, with y up.
#[repr(C)]
pub struct RailodSprite {
    pub centre: RailodVec2,
    pub half_size: RailodVec2,
    /// Where its light is on the screen.
    pub source: RailodVec2,
    /// Anything at `source` that is nearer than this hides it.
    pub depth: f32,
    pub color: RailodVec3,
    pub profile: Enum<RailodProfile>,
}

/// What to free and then to upload, since this last copied out a list. Call it after each update.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_uploads(
    world: Handle<RailodWorld>,
    items: Out<RailodUpload>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        world.write(|RailodWorld { world, uploaded }| {
            let items = Buffer::new(items, capacity, count)?;
            if Arc::ptr_eq(uploaded, world.library()) {
                return Ok(());
            }
            let (due, is_copied) = (world.library().changes_since(uploaded), !items.is_query());
            let upload = |kind, id| RailodUpload { id, kind };
            let mut list = Vec::new();
            list.extend(
                due.removed_shapes.iter().map(|&id| upload(RailodUploadKind::FreeShape, bits(id))),
            );
            list.extend(
                due.removed_textures
                    .iter()
                    .map(|&id| upload(RailodUploadKind::FreeTexture, bits(id))),
            );
            list.extend(
                due.added_textures
                    .iter()
                    .map(|&id| upload(RailodUploadKind::UploadTexture, bits(id))),
            );
            list.extend(
                due.added_shapes.iter().map(|&id| upload(RailodUploadKind::UploadShape, bits(id))),
            );
            items.fill(list)?;
            if is_copied {
                *uploaded = Arc::clone(world.library());
            }
            Ok(())
        })
    })
}

/// A shape to upload. Its fronts are clockwise, and a two-sided triangle is listed both ways round.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_shape(
    world: Handle<RailodWorld>,
    id: u64,
    result: Out<Handle<RailodMesh>>,
) -> RailodStatus {
    let copy = |it: &RailodWorld| {
        let library = it.world.library();
        let shape = library.shapes.get(key(id)).ok_or_else(|| gone("shape"))?;
        Ok(RailodMesh::of_shape(shape, |texture| library.texture_id(texture).map_or(0, bits)))
    };
    guard(|| result.create(|| world.read(copy)))
}

/// A texture to upload, at its full size.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_texture(
    world: Handle<RailodWorld>,
    id: u64,
    result: Out<Handle<RailodTexture>>,
) -> RailodStatus {
    let share = |it: &RailodWorld| {
        let (texture, _) = it.world.library().texture(key(id)).ok_or_else(|| gone("texture"))?;
        Ok(RailodTexture(Arc::clone(texture)))
    };
    guard(|| result.create(|| world.read(share)))
}

/// Makes a view's draw list as of the last update. The `railod_list_` functions copy it out.
#[unsafe(no_mangle)]
pub extern "C" fn railod_world_draw(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    result: Out<RailodSummary>,
) -> RailodStatus {
    change(world, |world| result.set(|| Ok(world.draw(view.get(world))?.into())))
}

/// The draws, in order.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_batches(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodBatch>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.batches.iter().map(Into::into))
    })
}

/// A route's background, to draw behind everything.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_backdrop(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodBatch>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.backdrop.iter().map(Into::into))
    })
}

/// Near glass, from the farthest. A host that draws it leaves out each batch's `in_panes`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_panes(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodPane>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let copy = |&Pane { shape, first_index, instance }: &Pane| RailodPane {
        shape: bits(shape),
        first_index,
        instance,
    };
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.panes.iter().map(copy))
    })
}

/// What the batches and panes refer to.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_instances(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodInstance>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let copy = |&Instance { position, rotation, dither: [x, y], first_pose, .. }: &Instance| {
        RailodInstance {
            position: position.into(),
            rotation: Vec4::from(rotation).into(),
            dither: RailodVec2 { x, y },
            first_pose,
        }
    };
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.instances.iter().map(copy))
    })
}

/// What the instances refer to.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_poses(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodPose>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let copy = |pose: &JointPose| {
        let [row_x, row_y, row_z] = pose.rows.map(Into::into);
        RailodPose {
            row_x,
            row_y,
            row_z,
            uv_shift: pose.uv_shift.into(),
            state: pose.state as i32,
            faded: pose.faded,
        }
    };
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.poses.iter().map(copy))
    })
}

/// Distant lamps and lens flares.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_sprites(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodSprite>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let copy = |sprite: &Sprite| RailodSprite {
        centre: sprite.centre.into(),
        half_size: sprite.half_size.into(),
        source: sprite.source.into(),
        depth: sprite.depth,
        color: sprite.color.into(),
        profile: Enum::new(sprite.profile),
    };
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.sprites.iter().map(copy))
    })
}

/// The lights within the budget.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_lights(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<RailodPreparedLight>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.lighting.lights.iter().map(Into::into))
    })
}

/// For each light, the id of the texture that it projects, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_beams(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<u64>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    let id = |beam: &Option<TextureId>| beam.map_or(0, bits);
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(list.lighting.beams.iter().map(id))
    })
}

/// Where each cluster's lights start among the indices, and where the last ends.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_cluster_offsets(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(if_lit(list, &list.lighting.offsets))
    })
}

/// Places among the lights.
#[unsafe(no_mangle)]
pub extern "C" fn railod_list_cluster_indices(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    items: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    with_list(world, view, |list| {
        Buffer::new(items, capacity, count)?.fill(if_lit(list, &list.lighting.indices))
    })
}

fn with_list(
    world: Handle<RailodWorld>,
    view: RailodViewId,
    call: impl FnOnce(&DrawList) -> Outcome,
) -> RailodStatus {
    consult(world, |world| call(world.list_of(view.get(world))?))
}

/// A list with no lights still holds the clusters of an earlier frame.
fn if_lit<'a>(list: &DrawList, numbers: &'a [u32]) -> impl ExactSizeIterator<Item = u32> + use<'a> {
    (if list.lighting.grid.is_some() { numbers } else { &[] }).iter().copied()
}

fn gone(thing: &str) -> Failure {
    Failure::new(RailodStatus::StaleHandle, format!("the world has no such {thing}"))
}

impl From<&Batch> for RailodBatch {
    fn from(batch: &Batch) -> Self {
        Self {
            shape: bits(batch.shape),
            group: batch.group as u32,
            first_index: batch.indices.start,
            index_count: batch.indices.len() as u32,
            first_instance: batch.instances.start,
            instance_count: batch.instances.len() as u32,
            in_panes: batch.in_panes,
            dithered: batch.dithered,
        }
    }
}

impl From<&DrawList> for RailodSummary {
    fn from(list: &DrawList) -> Self {
        let (sky, lighting) = (list.environment.sky, &list.lighting);
        let [to_sun, sun, above, below, horizon, zenith] =
            [sky.to_sun, sky.sun, sky.above, sky.below, sky.horizon, sky.zenith].map(Vec3::into);
        Self {
            triangles: list.triangles,
            cars: list.cars as u32,
            objects: list.objects as u32,
            visibility: RailodVisibility::new(list.environment.draw_distance, list.environment.fog),
            far_plane: list.far_plane.unwrap_or(0.0),
            to_sun,
            sun,
            above,
            below,
            horizon,
            zenith,
            clusters: lighting
                .grid
                .map(|it| RailodClusters::new(&it, lighting.indices.len()))
                .unwrap_or_default(),
            is_night: sky.night,
        }
    }
}
