//! Records and submits one frame.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::frame::{FrameUniform, GpuLight};
use super::geometry::{Uploaded, words};
use super::pipelines::{DEPTH, Features, Pipelines, Program, SAMPLES, bind};
use super::stream::Stream;
use super::{Gpu, GpuError};
use crate::DrawList;

/// Draws [`DrawList`]s with 4x anti-aliasing and clustered forward lighting.
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    pipelines: Pipelines,
    sampler: wgpu::Sampler,
    frame: Stream,
    instances: Stream,
    sprites: Stream,
    /// Poses, lights, cluster offsets and cluster lists, in the order of their bindings.
    storage: [Stream; 4],
    lights: Vec<GpuLight>,
    uploaded: Option<Uploaded>,
    bindings: Option<wgpu::BindGroup>,
    targets: Option<Targets>,
}

/// The multisampled colour and depth.
#[derive(Clone)]
struct Targets {
    size: UVec2,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    depth_binding: wgpu::BindGroup,
}

impl Renderer {
    /// A renderer for pictures in memory.
    pub fn headless(gpu: &Gpu) -> Self {
        Self::new(gpu, wgpu::TextureFormat::Rgba8UnormSrgb)
    }

    /// A renderer for views of this format, which should be an sRGB one.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let device = &gpu.device;
        let filter = wgpu::FilterMode::Linear;
        Self {
            gpu: gpu.clone(),
            format,
            pipelines: Pipelines::new(device, format),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            }),
            frame: Stream::new(device, "the frame", BufferUsages::UNIFORM),
            instances: Stream::new(device, "the cars and objects in view", BufferUsages::VERTEX),
            sprites: Stream::new(device, "the lamps and flares in view", BufferUsages::VERTEX),
            storage: [
                "the moving parts in view",
                "the lights",
                "the clusters",
                "the clusters' lights",
            ]
            .map(|what| Stream::new(device, what, BufferUsages::STORAGE)),
            lights: Vec::new(),
            uploaded: None,
            bindings: None,
            targets: None,
        }
    }

    /// Submits a frame to `target`, which has the size of the list's camera.
    ///
    /// A list with a new library first uploads all of it.
    pub fn draw(&mut self, list: &DrawList, target: &wgpu::TextureView) -> Result<(), GpuError> {
        self.gpu.check()?;
        let targets = self.targets(list.camera.size)?;
        let uploaded =
            match self.uploaded.take().filter(|old| Arc::ptr_eq(&old.library, &list.library)) {
                Some(uploaded) => uploaded,
                None => {
                    self.bindings = None;
                    Uploaded::new(&self.gpu, &list.library)?
                }
            };
        let bindings = self.write(list, &uploaded)?;

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let [r, g, b] =
            list.environment.background.unwrap_or(list.environment.sky.horizon).as_dvec3().into();
        let keep_depth =
            if list.sprites.is_empty() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &targets.color,
                depth_slice: None,
                resolve_target: Some(target),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: keep_depth,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &bindings, &[]);
        pass.set_vertex_buffer(1, self.instances.buffer.slice(..));
        if list.environment.background.is_none() {
            pass.set_pipeline(self.pipelines.get(Program::Sky));
            pass.draw(0..12, 0..1);
        }
        self.draw_batches(&mut pass, list, &uploaded);
        drop(pass);

        if !list.sprites.is_empty() {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: target,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })],
                ..Default::default()
            });
            pass.set_pipeline(self.pipelines.get(Program::Sprites));
            pass.set_bind_group(0, &bindings, &[]);
            pass.set_bind_group(1, &targets.depth_binding, &[]);
            pass.set_vertex_buffer(0, self.sprites.buffer.slice(..));
            pass.draw(0..4, 0..list.sprites.len() as u32);
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.uploaded = Some(uploaded);
        self.gpu.check()
    }

    fn draw_batches(&mut self, pass: &mut wgpu::RenderPass, list: &DrawList, uploaded: &Uploaded) {
        let (lit, projectors) =
            (list.lighting.grid.is_some(), list.lighting.beams.iter().any(Option::is_some));
        for batch in &list.batches {
            let (group, buffers) = (
                &list.library.shapes[batch.shape].groups[batch.group],
                &uploaded.shapes[batch.shape],
            );
            let (jointed, textured, dithered) = (group.jointed, group.textured, batch.dithered);
            let features =
                Features { pass: group.pass, jointed, textured, dithered, lit, projectors };
            pass.set_pipeline(self.pipelines.get(Program::Surface(features)));
            pass.set_vertex_buffer(0, buffers.vertices.slice(..));
            pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(group.indices.clone(), 0, batch.instances.clone());
        }
    }

    /// Fills the frame's buffers, and returns their bindings.
    fn write(&mut self, list: &DrawList, uploaded: &Uploaded) -> Result<wgpu::BindGroup, GpuError> {
        let (gpu, lighting) = (&self.gpu, &list.lighting);
        let slot = |beam: Option<usize>| {
            words(uploaded.atlas.slot(beam.map(|beam| &list.library.beams[beam])))
        };
        self.lights.clear();
        self.lights.extend(
            lighting
                .lights
                .iter()
                .zip(&lighting.beams)
                .map(|(light, &beam)| GpuLight::new(light, slot(beam))),
        );

        self.frame.write(gpu, &[FrameUniform::new(list)])?;
        self.instances.write(gpu, &list.instances)?;
        self.sprites.write(gpu, &list.sprites)?;
        let kept = self.bindings.take();
        let [poses, lights, offsets, indices] = &mut self.storage;
        let mut grew = poses.write(gpu, &list.poses)?;
        if lighting.grid.is_some() {
            grew |= lights.write(gpu, &self.lights)?
                | offsets.write(gpu, &lighting.offsets)?
                | indices.write(gpu, &lighting.indices)?;
        }
        let bindings = kept.filter(|_| !grew).unwrap_or_else(|| {
            let [poses, lights, offsets, indices] =
                self.storage.each_ref().map(|stream| stream.buffer.as_entire_binding());
            let (atlas, sampler) = (
                BindingResource::TextureView(&uploaded.atlas.view),
                BindingResource::Sampler(&self.sampler),
            );
            let frame = self.frame.buffer.as_entire_binding();
            bind(
                &gpu.device,
                &self.pipelines.frame_layout,
                [frame, atlas, sampler, poses, lights, offsets, indices],
            )
        });
        Ok(self.bindings.insert(bindings).clone())
    }

    fn targets(&mut self, size: UVec2) -> Result<Targets, GpuError> {
        if let Some(targets) = self.targets.as_ref().filter(|targets| targets.size == size) {
            return Ok(targets.clone());
        }
        let view = |texture: wgpu::Texture| texture.create_view(&Default::default());
        let color = view(self.texture(size, self.format, SAMPLES, TextureUsages::empty())?);
        let depth = view(self.texture(size, DEPTH, SAMPLES, TextureUsages::TEXTURE_BINDING)?);
        let depth_binding = bind(
            &self.gpu.device,
            &self.pipelines.depth_layout,
            [BindingResource::TextureView(&depth)],
        );
        Ok(self.targets.insert(Targets { size, color, depth, depth_binding }).clone())
    }

    /// A texture to draw to, which has `usage` too.
    pub(super) fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> Result<wgpu::Texture, GpuError> {
        // Past 8192, four samples of colour and depth need more than 2 GB.
        let limit = self.gpu.device.limits().max_texture_dimension_2d.min(8192);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(GpuError::PictureSize(limit));
        }
        Ok(self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        }))
    }
}
