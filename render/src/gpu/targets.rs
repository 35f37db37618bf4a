//! The renderer's own passes, and their attachments.

use glam::UVec2;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

use super::device::{Gpu, GpuError};
use super::layout::PassLayout;
use super::pipelines::{Pipelines, Program};
use super::view_pass::ViewPass;

/// Past this, four samples of colour and depth need more than 2 GB.
const LARGEST_SIDE: u32 = 8192;

pub(super) struct Targets {
    pub(super) size: UVec2,
    pub(super) view: ViewPass,
    /// `None` with one sample a pixel.
    samples: Option<TextureView>,
    depth: TextureView,
    /// Where that depth cannot be read, sprites need it drawn again with one sample.
    pub(super) sprite_depth: Option<(ViewPass, TextureView)>,
    /// An sRGB target would blend in linear light. The picture is then finished in a plain texture,
    /// and copied.
    detour: Option<(TextureView, wgpu::RenderPipeline)>,
}

/// The layout for drawing to views of this format.
pub(super) fn own_layout(format: TextureFormat, is_anti_aliased: bool) -> PassLayout {
    let layout = PassLayout::new(format.remove_srgb_suffix());
    PassLayout { samples: if is_anti_aliased { layout.samples } else { 1 }, ..layout }
}

/// A texture to draw to.
pub(super) fn texture(
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> Result<wgpu::Texture, GpuError> {
    let limit = gpu.device.limits().max_texture_dimension_2d.min(LARGEST_SIDE);
    if size.min_element() == 0 || size.max_element() > limit {
        return Err(GpuError::PictureSize(limit));
    }
    Ok(gpu.device.create_texture(&wgpu::TextureDescriptor {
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

impl Targets {
    pub(super) fn new(
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        size: UVec2,
        format: TextureFormat,
        layout: PassLayout,
    ) -> Result<Self, GpuError> {
        let attachment = |format, samples, is_read| {
            let usage =
                if is_read { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
            texture(gpu, size, format, samples, usage).map(|it| it.create_view(&Default::default()))
        };
        let (plain, has_samples) = (format.remove_srgb_suffix(), layout.samples > 1);
        let reads_depth = pipelines.reads_samples || !has_samples;
        let sprite_depth = (!reads_depth).then(|| {
            let view = ViewPass::new(gpu, PassLayout { color: None, samples: 1, ..layout });
            attachment(layout.depth, 1, true).map(|depth| (view, depth))
        });
        let detour = format.is_srgb().then(|| {
            let decode = pipelines.get(&PassLayout::new(format), Program::Decode);
            attachment(plain, 1, true).map(|finished| (finished, decode))
        });
        Ok(Self {
            size,
            view: ViewPass::new(gpu, layout),
            samples: has_samples.then(|| attachment(plain, layout.samples, false)).transpose()?,
            depth: attachment(layout.depth, layout.samples, reads_depth)?,
            sprite_depth: sprite_depth.transpose()?,
            detour: detour.transpose()?,
        })
    }

    pub(super) fn submit(&self, gpu: &Gpu, target: &TextureView) {
        let (view, mut encoder) =
            (&self.view, gpu.device.create_command_encoder(&Default::default()));
        let finished = self.detour.as_ref().map_or(target, |(plain, _)| plain);
        let color = |view, resolve_target: Option<_>, load| {
            let store = if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store };
            let ops = Operations { load, store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
        };
        let farthest = view.layout.range.farthest();
        let depth = |view, is_read| {
            let store = if is_read { StoreOp::Store } else { StoreOp::Discard };
            let depth_ops = Some(Operations { load: LoadOp::Clear(farthest), store });
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
        };
        let mut pass = |color: Option<_>, depth_stencil_attachment| {
            let color = color.map(Some);
            let descriptor = wgpu::RenderPassDescriptor {
                color_attachments: color.as_slice(),
                depth_stencil_attachment,
                ..Default::default()
            };
            encoder.begin_render_pass(&descriptor).forget_lifetime()
        };

        let clear = LoadOp::Clear(view.clear_color());
        let first = match &self.samples {
            Some(samples) => color(samples, Some(finished), clear),
            None => color(finished, None, clear),
        };
        let is_read = view.has_sprites() && self.sprite_depth.is_none();
        view.paint(&mut pass(first, depth(&self.depth, is_read)));
        if view.has_sprites() {
            let hiding = self.sprite_depth.as_ref().map_or(&self.depth, |(again, hiding)| {
                again.paint(&mut pass(None, depth(hiding, true)));
                hiding
            });
            view.paint_sprites(&mut pass(color(finished, None, LoadOp::Load), None), hiding);
        }
        if let Some((_, decode)) = &self.detour {
            view.paint_quads(&mut pass(color(target, None, clear), None), decode, finished, 1);
        }
        gpu.queue.submit([encoder.finish()]);
    }
}
