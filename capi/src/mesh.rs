//! Textures, materials, and the meshes that railod hands out.

use std::sync::Arc;

use railod_world::mesh::{Glow, Material, Mesh, Texture, VertexColor};
use railod_world::{Blend, DrawShape, Group, JointState, Layer, ShapeVertex};

use crate::boundary::{Buffer, Enum, Failure, Handle, In, Mirror, Out, guard};
use crate::ladder::RailodLayer;
use crate::status::RailodStatus;
use crate::vectors::{RailodVec2, RailodVec3, RailodVec4};

/// An image. It never changes.
pub struct RailodTexture(pub(crate) Arc<Texture>);

/// Indexed triangles: a stand-in, or one of a world's shapes. It never changes.
#[derive(Default)]
pub struct RailodMesh {
    vertices: Vec<RailodVertex>,
    indices: Vec<u32>,
    groups: Vec<RailodGroup>,
    materials: Vec<RailodTextured>,
    textures: Vec<(u64, Arc<Texture>)>,
}

/// Pixels across and down.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodSize {
    pub width: u32,
    pub height: u32,
}

/// How a surface looks.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodMaterial {
    /// Linear, with alpha in `w`. It multiplies the texture.
    pub color: RailodVec4,
    /// Linear light that falls on the texture whatever the scene's.
    pub emissive: RailodVec3,
    /// A glow has half its opacity at this distance, and less when nearer. 0 is no glow.
    pub glow_distance: f32,
    /// How steeply a glow fades: 2 or 4.
    pub glow_exponent: u8,
    pub additive: bool,
    pub two_sided: bool,
    /// Not shaded by the scene's lights.
    pub unlit: bool,
    /// Whether the texture repeats across. Otherwise it clamps.
    pub repeat_u: bool,
    pub repeat_v: bool,
}

/// A mesh's material, with the ids of its textures. 0 is none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodTextured {
    pub material: RailodMaterial,
    pub day: u64,
    pub night: u64,
}

/// A corner of a mesh's triangles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodVertex {
    pub position: RailodVec3,
    pub normal: RailodVec3,
    /// (0, 0) is the top left of the texture.
    pub uv: RailodVec2,
    /// Multiplies the material's colour.
    pub color: RailodVec3,
    /// Is added to the material's emission.
    pub emissive: RailodVec3,
    /// The share of all that emission which shows by day too.
    pub by_day: f32,
    /// A place among the mesh's materials.
    pub material: i32,
    /// The pose that places it, counted from its instance's first, or -1.
    pub joint: i32,
    /// With a joint, it is drawn only while that pose is in this state.
    pub state: i32,
}

/// How triangles are blended.
#[repr(u32)]
pub enum RailodBlend {
    Opaque,
    CutOut,
    Glass,
    Additive,
}

impl Mirror for RailodBlend {
    type Rust = Blend;
    const VALUES: &[Blend] = &[Blend::Opaque, Blend::CutOut, Blend::Glass, Blend::Additive];
}

/// A run of a mesh's indices that are always drawn together.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodGroup {
    pub first_index: u32,
    pub index_count: u32,
    pub blend: Enum<RailodBlend>,
    pub layer: Enum<RailodLayer>,
}

/// Copies an image: rows from the top, four bytes a pixel, in sRGB with straight alpha last.
#[unsafe(no_mangle)]
pub extern "C" fn railod_texture_create(
    size: RailodSize,
    bytes: In<u8>,
    length: usize,
    result: Out<Handle<RailodTexture>>,
) -> RailodStatus {
    let RailodSize { width, height } = size;
    guard(|| {
        result.create(|| {
            let texture = match bytes.slice(length)?.as_chunks() {
                (pixels @ [_, ..], []) => Texture::try_new(width, height, pixels.to_vec()),
                _ => None,
            };
            let wrong = || {
                Failure::invalid(format!("{length} bytes are not an image of {width} x {height}"))
            };
            Ok(RailodTexture(Arc::new(texture.ok_or_else(wrong)?)))
        })
    })
}

/// Its size.
#[unsafe(no_mangle)]
pub extern "C" fn railod_texture_size(
    texture: Handle<RailodTexture>,
    result: Out<RailodSize>,
) -> RailodStatus {
    guard(|| {
        texture.read(|RailodTexture(it)| {
            result.set(|| Ok(RailodSize { width: it.width, height: it.height }))
        })
    })
}

/// Its bytes, laid out as `railod_texture_create` takes them.
#[unsafe(no_mangle)]
pub extern "C" fn railod_texture_bytes(
    texture: Handle<RailodTexture>,
    items: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        texture.read(|it| {
            Buffer::new(items, capacity, count)?.fill(it.0.pixels.as_flattened().iter().copied())
        })
    })
}

/// Its vertices.
#[unsafe(no_mangle)]
pub extern "C" fn railod_mesh_vertices(
    mesh: Handle<RailodMesh>,
    items: Out<RailodVertex>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        mesh.read(|mesh| Buffer::new(items, capacity, count)?.fill(mesh.vertices.iter().copied()))
    })
}

/// Three for each triangle.
#[unsafe(no_mangle)]
pub extern "C" fn railod_mesh_indices(
    mesh: Handle<RailodMesh>,
    items: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        mesh.read(|mesh| Buffer::new(items, capacity, count)?.fill(mesh.indices.iter().copied()))
    })
}

/// Its groups. In a stand-in, each is one material's.
#[unsafe(no_mangle)]
pub extern "C" fn railod_mesh_groups(
    mesh: Handle<RailodMesh>,
    items: Out<RailodGroup>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        mesh.read(|mesh| Buffer::new(items, capacity, count)?.fill(mesh.groups.iter().copied()))
    })
}

/// Its materials.
#[unsafe(no_mangle)]
pub extern "C" fn railod_mesh_materials(
    mesh: Handle<RailodMesh>,
    items: Out<RailodTextured>,
    capacity: usize,
    count: Out<usize>,
) -> RailodStatus {
    guard(|| {
        mesh.read(|mesh| Buffer::new(items, capacity, count)?.fill(mesh.materials.iter().copied()))
    })
}

/// A texture that one of its materials names. A world's shapes use the world's ids.
#[unsafe(no_mangle)]
pub extern "C" fn railod_mesh_texture(
    mesh: Handle<RailodMesh>,
    id: u64,
    result: Out<Handle<RailodTexture>>,
) -> RailodStatus {
    let find = |mesh: &RailodMesh| match mesh.textures.iter().find(|(known, _)| *known == id) {
        Some((_, texture)) => Ok(RailodTexture(Arc::clone(texture))),
        None => Err(Failure::invalid(format!("the mesh has no texture {id}"))),
    };
    guard(|| result.create(|| mesh.read(find)))
}

impl RailodMaterial {
    pub(crate) fn get(&self) -> Material {
        Material {
            emissive: self.emissive.into(),
            additive: self.additive,
            glow: (self.glow_distance > 0.0).then_some(Glow {
                half_distance: self.glow_distance,
                exponent: self.glow_exponent,
            }),
            repeat: [self.repeat_u, self.repeat_v],
            two_sided: self.two_sided,
            unlit: self.unlit,
            ..Material::plain(self.color)
        }
    }

    fn new(material: &Material) -> Self {
        let &Material { additive, two_sided, unlit, glow, repeat: [repeat_u, repeat_v], .. } =
            material;
        let (glow_distance, glow_exponent) =
            glow.map_or((0.0, 0), |it| (it.half_distance, it.exponent));
        let (color, emissive) = (material.color.into(), material.emissive.into());
        Self {
            color,
            emissive,
            glow_distance,
            glow_exponent,
            additive,
            two_sided,
            unlit,
            repeat_u,
            repeat_v,
        }
    }
}

impl RailodMesh {
    /// `id_of` names each texture.
    pub(crate) fn of_shape(shape: &DrawShape, id_of: impl Fn(&Arc<Texture>) -> u64) -> Self {
        let mut copy = Self { indices: shape.indices.clone(), ..Self::default() };
        for (index, vertex) in shape.vertices.iter().enumerate() {
            copy.add_vertex(vertex, shape.colors.get(index).copied().unwrap_or_default());
        }
        for Group { indices, pass, layer, .. } in &shape.groups {
            copy.add_group(indices.start, indices.end, *pass, *layer);
        }
        shape.materials.iter().for_each(|material| copy.add_material(material, &id_of));
        copy
    }

    pub(crate) fn of_mesh(mesh: &Mesh) -> Self {
        let mut copy = Self::default();
        for (surface, material) in mesh.surfaces.iter().zip(0..) {
            // Each surface gets vertices of its own, because a vertex names its material.
            let own = mesh.only(|triangle| surface.triangles.contains(&triangle));
            let (first_vertex, start) = (copy.vertices.len() as u32, copy.indices.len() as u32);
            for (at, index) in own.vertices.iter().zip(0..) {
                let vertex = ShapeVertex {
                    position: at.position,
                    normal: at.normal,
                    uv: at.uv,
                    material,
                    joint: None,
                };
                copy.add_vertex(&vertex, own.color(index));
            }
            copy.indices.extend(own.triangles.as_flattened().iter().map(|at| first_vertex + at));
            copy.add_group(start, copy.indices.len() as u32, surface.material.blend(), Layer::Body);
            copy.add_material(&surface.material, |texture| Arc::as_ptr(texture).addr() as u64);
        }
        copy
    }

    fn add_vertex(&mut self, vertex: &ShapeVertex, colors: VertexColor) {
        let (joint, state) = vertex
            .joint
            .map_or((-1, 0), |JointState { joint, state }| (joint as i32, state as i32));
        self.vertices.push(RailodVertex {
            position: vertex.position.into(),
            normal: vertex.normal.into(),
            uv: vertex.uv.into(),
            color: colors.color.into(),
            emissive: colors.emissive.into(),
            by_day: colors.by_day,
            material: vertex.material as i32,
            joint,
            state,
        });
    }

    fn add_group(&mut self, start: u32, end: u32, blend: Blend, layer: Layer) {
        let (blend, layer) = (Enum::new(blend), Enum::new(layer));
        self.groups.push(RailodGroup {
            first_index: start,
            index_count: end - start,
            blend,
            layer,
        });
    }

    fn add_material(&mut self, material: &Material, id_of: impl Fn(&Arc<Texture>) -> u64) {
        let [day, night] = [&material.day, &material.night].map(|it| it.as_ref().map_or(0, &id_of));
        self.textures.extend(material.textures().map(|it| (id_of(it), Arc::clone(it))));
        self.materials.push(RailodTextured { material: RailodMaterial::new(material), day, night });
    }
}
