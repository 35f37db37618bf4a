//! A library on the GPU.

use std::sync::Arc;

use bytemuck::NoUninit;
use glam::{Vec2, Vec3, Vec4};
use railod_models::Material;

use super::atlas::{Atlas, Slot};
use super::stream::filled;
use super::{Gpu, GpuError};
use crate::shape::takes_two_passes;
use crate::{Library, Shape};

/// A vertex carries its whole material, so that a draw never has to change state or look one up.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct GpuVertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    paint: Paint,
    joint: [u32; 2],
}

#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct Paint {
    color: [u16; 4],
    emissive: [u16; 4],
    glow: f32,
    day: [u32; 3],
    night: [u32; 3],
}

impl GpuVertex {
    pub(super) const ATTRIBUTES: [wgpu::VertexAttribute; 9] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm16x4, 4 => Unorm16x4,
        5 => Float32, 6 => Uint32x3, 7 => Uint32x3, 8 => Uint32x2,
    ];
}

impl Paint {
    fn new(material: &Material, atlas: &Atlas) -> Self {
        let flags = [
            material.repeat[0],
            material.repeat[1],
            takes_two_passes(material),
            material.unlit,
            material.two_sided,
        ];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag));
        let slot = |texture| {
            let [origin, size, page] = words(atlas.slot(texture));
            [origin, size, page << 16 | flags]
        };
        let unorm = |color: Vec4| color.to_array().map(|channel| (channel * 65535.0 + 0.5) as u16);
        let (day, night) = (material.day.as_ref(), material.night.as_ref());
        Self {
            color: unorm(material.color),
            emissive: unorm(material.emissive.extend(0.0)),
            glow: material.glow.map_or(0.0, |glow| {
                if glow.exponent == 4 { -glow.half_distance } else { glow.half_distance }
            }),
            day: slot(day),
            night: slot(night.or(day)),
        }
    }
}

/// A slot as `texture.wgsl` takes it.
pub(super) fn words(slot: Slot) -> [u32; 3] {
    [slot.origin.y << 16 | slot.origin.x, slot.size.y << 16 | slot.size.x, slot.page]
}

pub(super) struct ShapeBuffers {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
}

pub(super) struct Uploaded {
    pub(super) library: Arc<Library>,
    pub(super) atlas: Atlas,
    pub(super) shapes: Vec<ShapeBuffers>,
}

impl Uploaded {
    pub(super) fn new(gpu: &Gpu, library: &Arc<Library>) -> Result<Self, GpuError> {
        let atlas = Atlas::new(&gpu.device, &gpu.queue, &library.textures())?;
        let shapes = library
            .shapes
            .iter()
            .map(|shape| upload(gpu, shape, &atlas))
            .collect::<Result<_, _>>()?;
        Ok(Self { library: Arc::clone(library), atlas, shapes })
    }
}

fn upload(gpu: &Gpu, shape: &Shape, atlas: &Atlas) -> Result<ShapeBuffers, GpuError> {
    let paints: Vec<Paint> =
        shape.materials.iter().map(|material| Paint::new(material, atlas)).collect();
    let vertices: Vec<GpuVertex> = shape
        .vertices
        .iter()
        .map(|vertex| GpuVertex {
            position: vertex.position,
            normal: vertex.normal,
            uv: vertex.uv,
            paint: paints[vertex.material as usize],
            joint: vertex.joint.map_or([0; 2], |at| [at.joint + 1, at.state]),
        })
        .collect();
    Ok(ShapeBuffers {
        vertices: filled(gpu, wgpu::BufferUsages::VERTEX, &vertices)?,
        indices: filled(gpu, wgpu::BufferUsages::INDEX, &shape.indices)?,
    })
}
