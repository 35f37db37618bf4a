//! Meshes to and from a host that has its own.

mod convention;

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use glam::{Vec2, Vec3};

pub use self::convention::{Axis, Convention, Handedness, Winding};
use crate::material::Material;
use crate::mesh::{Mesh, Surface, Vertex};
use crate::triangle::area_vector;

/// `N` borrowed numbers for each vertex.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a, const N: usize> {
    /// Starts at the first vertex's.
    pub numbers: &'a [f32],
    /// How many numbers on the next vertex's start.
    pub stride: usize,
}

/// Three borrowed indices for each triangle.
#[derive(Clone, Copy, Debug)]
pub enum Indices<'a> {
    /// Of 16 bits.
    Short(&'a [u16]),
    /// Of 32 bits.
    Long(&'a [u32]),
}

/// Triangles of one material, in a host's own memory and [`Convention`].
#[derive(Clone, Debug)]
pub struct HostMesh<'a> {
    /// In the car's space.
    pub positions: Attribute<'a, 3>,
    /// Without them, each vertex takes the mean of its triangles'.
    pub normals: Option<Attribute<'a, 3>>,
    /// With (0, 0) at the top left of the texture.
    pub uvs: Option<Attribute<'a, 2>>,
    /// The triangles.
    pub indices: Indices<'a>,
    /// How they look.
    pub material: Material,
}

/// What is wrong with a [`HostMesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostMeshError {
    /// It has this many indices, which three does not divide.
    PartialTriangle(usize),
    /// This index lies past the end of an attribute.
    NoSuchVertex(u32),
    /// The vertex with this index has a position that is not finite.
    NotFinite(u32),
    /// Most normals point out of their triangles' backs.
    Winding,
}

impl fmt::Display for HostMeshError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PartialTriangle(count) => write!(f, "{count} indices are not whole triangles"),
            Self::NoSuchVertex(index) => write!(f, "index {index} is past the last vertex"),
            Self::NotFinite(index) => write!(f, "vertex {index} is not at a finite position"),
            Self::Winding => f.write_str(
                "the normals point out of the triangles' backs: the winding or the handedness is wrong",
            ),
        }
    }
}

impl core::error::Error for HostMeshError {}

impl<'a, const N: usize> From<&'a [[f32; N]]> for Attribute<'a, N> {
    fn from(vectors: &'a [[f32; N]]) -> Self {
        Self { numbers: vectors.as_flattened(), stride: N }
    }
}

impl<'a> From<&'a [u16]> for Indices<'a> {
    fn from(indices: &'a [u16]) -> Self {
        Self::Short(indices)
    }
}

impl<'a> From<&'a [u32]> for Indices<'a> {
    fn from(indices: &'a [u32]) -> Self {
        Self::Long(indices)
    }
}

impl<const N: usize> Attribute<'_, N> {
    fn get(&self, index: u32) -> Result<[f32; N], HostMeshError> {
        let rest = (index as usize).checked_mul(self.stride).and_then(|at| self.numbers.get(at..));
        rest.and_then(<[f32]>::first_chunk).copied().ok_or(HostMeshError::NoSuchVertex(index))
    }
}

impl<'a> HostMesh<'a> {
    /// Triangles with no normals or texture coordinates.
    pub fn new(
        positions: impl Into<Attribute<'a, 3>>,
        indices: impl Into<Indices<'a>>,
        material: Material,
    ) -> Self {
        Self {
            positions: positions.into(),
            normals: None,
            uvs: None,
            indices: indices.into(),
            material,
        }
    }

    fn vertex(&self, index: u32, convention: &Convention) -> Result<Vertex, HostMeshError> {
        let position = convention.import_point(self.positions.get(index)?);
        let normal = self.normals.map_or(Ok([0.0; 3]), |normals| normals.get(index))?;
        let uv = Vec2::from(self.uvs.map_or(Ok([0.0; 2]), |uvs| uvs.get(index))?);
        let vertex = Vertex {
            position,
            normal: convention.import_direction(normal).normalize_or_zero(),
            uv: if uv.is_finite() { uv } else { Vec2::ZERO },
        };
        if position.is_finite() { Ok(vertex) } else { Err(HostMeshError::NotFinite(index)) }
    }
}

impl Convention {
    /// One mesh in railod's terms, with a surface for each of a host's. Only the vertices that the
    /// indices name are read.
    pub fn import<'a>(
        &self,
        surfaces: impl IntoIterator<Item = HostMesh<'a>>,
    ) -> Result<Mesh, HostMeshError> {
        let mut mesh = Mesh::default();
        for surface in surfaces {
            let indices: Vec<u32> = match surface.indices {
                Indices::Short(indices) => indices.iter().map(|&index| index.into()).collect(),
                Indices::Long(indices) => indices.to_vec(),
            };
            let (triangles, []) = indices.as_chunks() else {
                return Err(HostMeshError::PartialTriangle(indices.len()));
            };
            let (first, mut copies) = (mesh.triangles.len(), hashbrown::HashMap::new());
            for &triangle in triangles {
                let mut corners = self.wound(triangle);
                for index in &mut corners {
                    let copy = *copies.entry(*index).or_insert(mesh.vertices.len());
                    if copy == mesh.vertices.len() {
                        mesh.vertices.push(surface.vertex(*index, self)?);
                    }
                    *index = copy as u32;
                }
                mesh.triangles.push(corners);
            }
            mesh.surfaces.push(Surface {
                material: surface.material,
                triangles: first..mesh.triangles.len(),
                faces: triangles.len() as u32,
            });
        }
        if is_inside_out(&mesh) {
            return Err(HostMeshError::Winding);
        }
        fill_normals(&mut mesh);
        Ok(mesh)
    }

    /// A mesh of railod's, such as a stand-in, on the host's axes and with its winding.
    pub fn export(&self, mut mesh: Mesh) -> Mesh {
        for vertex in &mut mesh.vertices {
            vertex.position = self.export_point(vertex.position).into();
            vertex.normal = self.export_direction(vertex.normal).into();
        }
        mesh.triangles.iter_mut().for_each(|triangle| *triangle = self.wound(*triangle));
        mesh
    }

    fn wound(&self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        if self.winding == Winding::Clockwise { [a, b, c] } else { [a, c, b] }
    }
}

/// Authors bend normals to soften shading, so only a clear majority counts.
fn is_inside_out(mesh: &Mesh) -> bool {
    const CLEAR_MAJORITY: f32 = 0.75;
    let one_sided = mesh.faces().filter(|face| !face.material.two_sided);
    let (against, whole) = one_sided.fold((0.0, 0.0), |(against, whole), face| {
        let normal: Vec3 = face.corners().iter().map(|corner| corner.normal).sum();
        let (front, area) = (face.area_vector(), face.area_vector().length());
        (against + area * f32::from(front.dot(normal) < 0.0), whole + area)
    });
    against > CLEAR_MAJORITY * whole
}

fn fill_normals(mesh: &mut Mesh) {
    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for triangle in &mesh.triangles {
        let front = area_vector(triangle.map(|at| mesh.vertices[at as usize].position));
        triangle.iter().for_each(|&at| sums[at as usize] += front);
    }
    for (vertex, sum) in mesh.vertices.iter_mut().zip(sums) {
        if vertex.normal == Vec3::ZERO {
            vertex.normal = sum.normalize_or(Vec3::Y);
        }
    }
}
