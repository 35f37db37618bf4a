//! One view's buffers, and the draws that are recorded from them.

use std::ops::Range;

use bytemuck::cast_slice;
use railod_world::mesh::srgb;
use railod_world::{Batch, Blend, DrawList, Instance};
use wgpu::{BindingResource, BufferUsages};

use super::device::{Gpu, GpuError};
use super::layout::PassLayout;
use super::pipelines::{Pipelines, Program, bind};
use super::programs::Programs;
use super::resident::Resident;
use super::stream::Stream;
use super::uniforms::{FrameUniform, GpuLight};
use super::vertex::GpuVertex;

/// One indexed, instanced draw.
struct Draw {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    range: Range<u32>,
    instances: Range<u32>,
}

/// What one view draws into a host's own render pass. Keep one for each view.
///
/// [`Renderer::prepare`](crate::Renderer::prepare) fills it before the pass begins, and
/// [`paint`](Self::paint) records it inside.
pub struct ViewPass {
    pub(super) layout: PassLayout,
    frame: Stream,
    /// The instances, and then a vertex and an instance for each corner of each pane.
    instances: Stream,
    pane_starts: [u64; 2],
    sprites: Stream,
    /// Poses, lights, cluster offsets and cluster lists, in the order of their bindings.
    storage: [Stream; 4],
    scratch: (Vec<GpuLight>, Vec<GpuVertex>, Vec<Instance>),
    /// With the atlas that they bind.
    bindings: Option<(wgpu::BindGroup, wgpu::TextureView)>,
    clear_color: wgpu::Color,
    sky: Option<wgpu::RenderPipeline>,
    draws: Vec<Draw>,
    pane_draw: Option<(wgpu::RenderPipeline, u32)>,
    /// With the buffer of sprites, and how many.
    sprite_draw: Option<(wgpu::RenderPipeline, wgpu::Buffer, u32)>,
    /// Whether it gets ready the pipelines that later frames may need.
    pub(super) looks_ahead: bool,
    /// Many drivers finish a pipeline only at its first draw, so each new one draws from `zeros`.
    rehearsed: Vec<wgpu::RenderPipeline>,
    zeros: Stream,
    device: wgpu::Device,
    /// The world's update that it was last prepared for.
    pub(super) update: Option<u64>,
}

impl ViewPass {
    /// For a pass with these attachments.
    pub fn new(gpu: &Gpu, layout: PassLayout) -> Self {
        let vertices = |what| Stream::new(&gpu.device, what, BufferUsages::VERTEX);
        let storage =
            ["the moving parts in view", "the lights", "the clusters", "the clusters' lights"];
        Self {
            layout,
            frame: Stream::new(&gpu.device, "the frame", BufferUsages::UNIFORM),
            instances: vertices("the cars and objects in view"),
            sprites: vertices("the lamps and flares in view"),
            pane_starts: [0; 2],
            storage: storage.map(|what| Stream::new(&gpu.device, what, BufferUsages::STORAGE)),
            scratch: Default::default(),
            bindings: None,
            clear_color: wgpu::Color::BLACK,
            sky: None,
            draws: Vec::new(),
            pane_draw: None,
            sprite_draw: None,
            looks_ahead: true,
            rehearsed: Vec::new(),
            zeros: vertices("nothing"),
            device: gpu.device.clone(),
            update: None,
        }
    }

    /// The background or the horizon, as the pass's colour attachment takes it.
    pub fn clear_color(&self) -> wgpu::Color {
        self.clear_color
    }

    /// Records everything but the sprites. The pass's viewport must have the size of the list's camera.
    pub fn paint(&self, pass: &mut wgpu::RenderPass) {
        let Some((bindings, _)) = &self.bindings else { return };
        pass.set_bind_group(0, bindings, &[]);
        if let Some(sky) = &self.sky {
            pass.set_pipeline(sky);
            pass.draw(0..12, 0..1);
        }
        for pipeline in &self.rehearsed {
            pass.set_pipeline(pipeline);
            (0..2).for_each(|slot| pass.set_vertex_buffer(slot, self.zeros.buffer.slice(..)));
            pass.draw(0..3, 0..1);
        }
        pass.set_vertex_buffer(1, self.instances.buffer.slice(..));
        for draw in &self.draws {
            pass.set_pipeline(&draw.pipeline);
            pass.set_vertex_buffer(0, draw.vertices.slice(..));
            pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(draw.range.clone(), 0, draw.instances.clone());
        }
        if let Some((pipeline, corners)) = &self.pane_draw {
            pass.set_pipeline(pipeline);
            for (slot, start) in (0..).zip(self.pane_starts) {
                pass.set_vertex_buffer(slot, self.instances.buffer.slice(start..));
            }
            pass.draw(0..*corners, 0..1);
        }
    }

    /// Whether there are distant lamps or flares for [`paint_sprites`](Self::paint_sprites).
    pub fn has_sprites(&self) -> bool {
        self.sprite_draw.is_some()
    }

    /// Records the distant lamps and flares in a later pass, which has the finished picture with one
    /// sample a pixel, and no depth attachment. `depth` is the first pass's, which hides their sources.
    ///
    /// On OpenGL, `depth` must have one sample a pixel.
    pub fn paint_sprites(&self, pass: &mut wgpu::RenderPass, depth: &wgpu::TextureView) {
        if let Some((pipeline, sprites, count)) = &self.sprite_draw {
            pass.set_vertex_buffer(0, sprites.slice(..));
            self.paint_quads(pass, pipeline, depth, *count);
        }
    }

    /// Records a pipeline that reads the texture of an earlier pass.
    pub(super) fn paint_quads(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        source: &wgpu::TextureView,
        count: u32,
    ) {
        let Some((bindings, _)) = &self.bindings else { return };
        let layout = pipeline.get_bind_group_layout(1);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.set_bind_group(
            1,
            &bind(&self.device, &layout, [BindingResource::TextureView(source)]),
            &[],
        );
        pass.draw(0..4, 0..count);
    }

    /// Lets go of an atlas that is about to be replaced, so that two are not held at once.
    pub(super) fn unbind(&mut self) {
        self.bindings = None;
    }

    /// A failure leaves nothing to paint.
    pub(super) fn prepare(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        resident: &Resident,
        pipelines: &mut Pipelines,
    ) -> Result<(), GpuError> {
        let kept = self.bindings.take().filter(|(_, atlas)| *atlas == resident.atlas.view);
        let grew = self.write(gpu, list, resident)?;
        self.record(list, resident, pipelines);
        self.bindings = kept.filter(|_| !grew).or_else(|| {
            let [poses, lights, offsets, indices] =
                self.storage.each_ref().map(|it| it.buffer.as_entire_binding());
            let (frame, atlas) = (
                self.frame.buffer.as_entire_binding(),
                BindingResource::TextureView(&resident.atlas.view),
            );
            let resources = [
                frame,
                atlas,
                BindingResource::Sampler(&pipelines.sampler),
                poses,
                lights,
                offsets,
                indices,
            ];
            Some((
                bind(&gpu.device, &pipelines.frame_layout, resources),
                resident.atlas.view.clone(),
            ))
        });
        Ok(())
    }

    /// Returns whether a bound buffer had to be replaced.
    fn write(&mut self, gpu: &Gpu, list: &DrawList, resident: &Resident) -> Result<bool, GpuError> {
        let (lights, corners, corner_instances) = &mut self.scratch;
        let lighting = &list.lighting;
        lights.clear();
        lights.extend(lighting.lights.iter().zip(&lighting.beams).map(|(light, &beam)| {
            GpuLight::new(light, resident.atlas.slot(beam).unwrap_or_default().words())
        }));
        corners.clear();
        corner_instances.clear();
        for pane in list.panes.iter().filter(|_| self.layout.color.is_some()) {
            let Some(buffers) = resident.shapes.get(pane.shape) else { continue };
            let shape = &list.library.shapes[pane.shape];
            let indices = &shape.indices[pane.first_index as usize..][..3];
            corners.extend(
                indices.iter().map(|&index| GpuVertex::new(shape, &buffers.paints, index as usize)),
            );
            corner_instances.extend([list.instances[pane.instance as usize]; 3]);
        }

        self.frame.write(gpu, &[FrameUniform::new(list, self.layout.range)])?;
        let parts: [&[u8]; 3] =
            [cast_slice(&list.instances), cast_slice(corners), cast_slice(corner_instances)];
        self.instances.write_parts(gpu, &parts)?;
        self.pane_starts = [parts[0].len(), parts[0].len() + parts[1].len()].map(|it| it as u64);
        self.sprites.write(gpu, &list.sprites)?;
        let [poses, light_list, offsets, indices] = &mut self.storage;
        let mut grew = poses.write(gpu, &list.poses)?;
        if lighting.grid.is_some() {
            grew |= light_list.write(gpu, lights)?
                | offsets.write(gpu, &lighting.offsets)?
                | indices.write(gpu, &lighting.indices)?;
        }
        Ok(grew)
    }

    fn record(&mut self, list: &DrawList, resident: &Resident, pipelines: &mut Pipelines) {
        let (layout, environment) = (self.layout, &list.environment);
        let has_color = layout.color.is_some();
        let programs = Programs::new(list, has_color);
        let mut pipeline = |program| pipelines.get(&layout, program);

        self.draws.clear();
        let group_of = |batch: &Batch| &list.library.shapes[batch.shape].groups[batch.group];
        // The background comes after what is solid, so that only the pixels that show are shaded.
        let solid = list.batches.partition_point(|batch| group_of(batch).pass < Blend::Glass);
        let (solid, blended) = list.batches.split_at(solid);
        for (batches, is_backdrop) in [(solid, false), (&list.backdrop, true), (blended, false)] {
            let program = if is_backdrop { Programs::backdrop } else { Programs::batch };
            let shown = batches.iter().filter(|batch| !batch.far_instances().is_empty());
            self.draws.extend(shown.filter_map(|batch| {
                let buffers = resident.shapes.get(batch.shape)?;
                Some(Draw {
                    pipeline: pipeline(program(programs, group_of(batch).into(), batch.dithered)?),
                    vertices: buffers.vertices.clone(),
                    indices: buffers.indices.clone(),
                    range: batch.indices.clone(),
                    instances: batch.far_instances(),
                })
            }));
        }
        let corners = self.scratch.1.len() as u32;
        let textured = blended.iter().any(|batch| batch.in_panes > 0 && group_of(batch).textured);
        self.pane_draw = (corners > 0).then(|| (pipeline(programs.panes(textured)), corners));
        let sprites = list.sprites.len() as u32;
        self.sprite_draw = (has_color && sprites > 0)
            .then(|| (pipeline(Program::Sprites), self.sprites.buffer.clone(), sprites));
        let has_sky = layout.sky
            && has_color
            && environment.background.is_none()
            && list.backdrop.is_empty()
            && list.camera.is_perspective();
        self.sky = has_sky.then(|| pipeline(Program::Sky));

        self.rehearsed.clear();
        if self.looks_ahead {
            let mut new = |program| pipelines.get_new(&layout, program);
            programs.ahead(&resident.kinds, |program| self.rehearsed.extend(new(program)));
            if let Some(pipeline) = has_color.then(|| new(Program::Sprites)).flatten() {
                self.sprite_draw = Some((pipeline, self.zeros.buffer.clone(), 1));
            }
        }

        let clear = environment.background.unwrap_or(environment.sky.horizon);
        let [r, g, b] = if layout.takes_stored_values() { srgb::encode(clear) } else { clear }
            .as_dvec3()
            .into();
        self.clear_color = wgpu::Color { r, g, b, a: 1.0 };
    }
}
