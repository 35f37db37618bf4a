//! The attachments of the renderer's own passes.

use glam::UVec2;
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::device::{Gpu, GpuError};
use super::layout::PassLayout;
use super::view_pass::ViewPass;

/// Past this, four samples of colour and depth need more than 2 GB.
const LARGEST_SIDE: u32 = 8192;

pub(super) struct Targets {
    pub(super) size: UVec2,
    layout: PassLayout,
    color: TextureView,
    depth: TextureView,
    /// An sRGB target would blend in linear light. The picture is then finished in a plain texture,
    /// and copied from an sRGB view of that.
    detour: Option<(TextureView, TextureView, TextureBlitter)>,
}

/// The layout for drawing to views of this format.
pub(super) fn own_layout(format: TextureFormat) -> PassLayout {
    PassLayout::new(format.remove_srgb_suffix())
}

/// A texture to draw to in the first of `formats`, which can be viewed in the rest.
pub(super) fn texture(
    gpu: &Gpu,
    size: UVec2,
    formats: &[TextureFormat],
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
        format: formats[0],
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &formats[1..],
    }))
}

impl Targets {
    pub(super) fn new(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self, GpuError> {
        let (layout, plain) = (own_layout(format), format.remove_srgb_suffix());
        let view = |texture: &wgpu::Texture, format| {
            texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() })
        };
        let detour = format.is_srgb().then(|| {
            let finished = texture(gpu, size, &[plain, format], 1, TextureUsages::TEXTURE_BINDING)?;
            Ok::<_, GpuError>((
                view(&finished, None),
                view(&finished, Some(format)),
                TextureBlitter::new(&gpu.device, format),
            ))
        });
        Ok(Self {
            size,
            layout,
            color: view(
                &texture(gpu, size, &[plain], layout.samples, TextureUsages::empty())?,
                None,
            ),
            depth: view(
                &texture(
                    gpu,
                    size,
                    &[layout.depth],
                    layout.samples,
                    TextureUsages::TEXTURE_BINDING,
                )?,
                None,
            ),
            detour: detour.transpose()?,
        })
    }

    pub(super) fn submit(&self, gpu: &Gpu, view: &ViewPass, target: &TextureView) {
        use wgpu::{LoadOp, Operations, StoreOp};
        let finished = self.detour.as_ref().map_or(target, |(plain, ..)| plain);
        let attachment = |view, resolve_target, load, store| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: Operations { load, store },
            })
        };
        let keep_depth = if view.has_sprites() { StoreOp::Store } else { StoreOp::Discard };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        view.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(
                &self.color,
                Some(finished),
                LoadOp::Clear(view.clear_color()),
                StoreOp::Discard,
            )],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Operations {
                    load: LoadOp::Clear(self.layout.range.farthest()),
                    store: keep_depth,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        if view.has_sprites() {
            let color_attachments = &[attachment(finished, None, LoadOp::Load, StoreOp::Store)];
            let descriptor = wgpu::RenderPassDescriptor { color_attachments, ..Default::default() };
            view.paint_sprites(&mut encoder.begin_render_pass(&descriptor), &self.depth);
        }
        if let Some((_, srgb, blitter)) = &self.detour {
            blitter.copy(&gpu.device, &mut encoder, srgb, target);
        }
        gpu.queue.submit([encoder.finish()]);
    }
}
