//! Vertices, as `surface.wgsl` reads them.

use std::sync::Arc;

use bytemuck::NoUninit;
use glam::{Vec2, Vec3, Vec4};
use railod_world::mesh::{Material, Texture, TimeOfDay, srgb};
use railod_world::{DrawShape, ShapeVertex};

use super::atlas::Slot;

/// A vertex carries its whole material, so that a draw never has to change state or look one up.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct GpuVertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    paint: Paint,
    joint: [u32; 2],
    /// Stored values.
    own_color: [u8; 4],
}

#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct Paint {
    color: [u16; 4],
    /// Then the share of it that shows by day.
    emissive: [u16; 4],
    glow: f32,
    day: [u32; 3],
    night: [u32; 3],
}

fn unorm(color: Vec4) -> [u16; 4] {
    color.to_array().map(|channel| (channel * 65535.0 + 0.5) as u16)
}

impl GpuVertex {
    pub(super) const ATTRIBUTES: [wgpu::VertexAttribute; 10] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm16x4, 4 => Unorm16x4,
        5 => Float32, 6 => Uint32x3, 7 => Uint32x3, 8 => Uint32x2, 14 => Unorm8x4,
    ];

    /// `paints` has one for each of the shape's materials.
    #[inline]
    pub(super) fn new(shape: &DrawShape, paints: &[Paint], index: usize) -> Self {
        let ShapeVertex { position, normal, uv, material, joint } = shape.vertices[index];
        let (mut paint, mut own_color) = (paints[material as usize], [u8::MAX; 4]);
        if let Some(own) = shape.colors.get(index) {
            let material = &shape.materials[material as usize];
            own_color = own.color.extend(1.0).to_array().map(srgb::to_byte);
            paint.emissive = unorm((material.emissive + own.emissive).extend(own.by_day));
        }
        Self {
            position,
            normal,
            uv,
            paint,
            joint: joint.map_or([0; 2], |at| [at.joint + 1, at.state]),
            own_color,
        }
    }
}

impl Paint {
    pub(super) fn new(material: &Material, slot: impl Fn(&Arc<Texture>) -> Slot) -> Self {
        let flags = [
            material.repeat[0],
            material.repeat[1],
            material.takes_two_passes(),
            material.unlit,
            material.two_sided,
            material.additive,
        ];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag));
        let [day, night] = [TimeOfDay::Day, TimeOfDay::Night].map(|time| {
            let [origin, size, page] =
                material.texture(time).map(&slot).unwrap_or_default().words();
            [origin, size, page << 16 | flags]
        });
        Self {
            color: unorm(material.color),
            emissive: unorm(material.emissive.extend(1.0)),
            glow: material.glow.map_or(0.0, |glow| {
                if glow.exponent == 4 { -glow.half_distance } else { glow.half_distance }
            }),
            day,
            night,
        }
    }
}
