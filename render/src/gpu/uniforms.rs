//! A frame's numbers, laid out as `frame.wgsl` and `lights.wgsl` read them.

use bytemuck::NoUninit;
use glam::{Mat4, Vec2, Vec3, Vec4};
use railod_world::DrawList;
use railod_world::lights::PreparedLight;
use railod_world::mesh::srgb;

use super::layout::DepthRange;

#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct FrameUniform {
    to_clip: Mat4,
    axes: [Vec4; 3],
    sky: [Vec4; 6],
    fog_color: Vec4,
    fog: Vec4,
    mip_bias: Vec4,
    view: Vec4,
    depth: Vec4,
    counts: [u32; 4],
    route: [Vec4; 3],
}

impl FrameUniform {
    pub(super) fn new(list: &DrawList, range: DepthRange) -> Self {
        let (camera, sky, tangents) = (&list.camera, &list.environment.sky, list.lighting.tangents);
        let (axes, size) = (camera.axes, camera.size.as_vec2());
        let ramp =
            |from: f32, to: f32, top: f32| Vec4::new(from, top / (to - from).max(1e-3), top, 0.0);
        let grid = list.lighting.grid.as_ref();
        let [across, down, slices] = grid.map_or([1; 3], |grid| grid.counts());
        let (scale, bias) = grid.map_or((0.0, 0.0), |grid| (grid.depth_scale(), grid.depth_bias()));
        let (depth_scale, depth_bias) = range.coefficients(camera);
        let settings = list.library.settings;
        Self {
            to_clip: range.to_clip(camera),
            axes: [
                axes.x_axis.extend(tangents.x),
                axes.y_axis.extend(tangents.y),
                axes.z_axis.extend(range.near),
            ],
            sky: [sky.to_sun, sky.sun, sky.above, sky.below, sky.horizon, sky.zenith]
                .map(|value| value.extend(0.0)),
            fog_color: srgb::encode(sky.horizon).extend(0.0),
            fog: list.environment.fog.map_or(Vec4::ZERO, |fog| ramp(fog.start, fog.end, 1.0)),
            mip_bias: settings.map_or(Vec4::ZERO, |it| ramp(it.full_detail, it.tier1, it.mip_bias)),
            view: Vec4::new(size.x, size.y, scale, bias),
            depth: Vec4::new(
                depth_scale,
                depth_bias,
                if range.is_reversed { -1.0 } else { 1.0 },
                0.0,
            ),
            counts: [across, down, slices, sky.night.into()],
            route: list.route_light.map_or([Vec4::ZERO; 3], |light| {
                [
                    light.ambient.extend(light.dimming),
                    light.sun.extend(0.0),
                    light.backdrop.extend(0.0),
                ]
            }),
        }
    }
}

#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(super) struct GpuLight {
    position: Vec3,
    radius: f32,
    direction: Vec3,
    inner_radius: f32,
    x_axis: Vec3,
    cos_outer: f32,
    color: Vec3,
    cone_scale: f32,
    half_size: Vec2,
    disc_radius: f32,
    spread: f32,
    slot: [u32; 4],
}

impl GpuLight {
    pub(super) fn new(light: &PreparedLight, [origin, size, page]: [u32; 3]) -> Self {
        Self {
            position: light.position,
            radius: light.radius,
            direction: light.direction,
            inner_radius: light.inner_radius,
            x_axis: light.x_axis,
            cos_outer: light.cos_outer,
            color: light.color * light.peak,
            cone_scale: light.cone_scale,
            half_size: light.half_size,
            disc_radius: light.disc_radius,
            spread: light.spread,
            slot: [origin, size, page, 0],
        }
    }
}
