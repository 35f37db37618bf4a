//! The window's surface, with the picture and the panel drawn on it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use glam::UVec2;
use railod_render::{Gpu, GpuError, Renderer};
use wgpu::CurrentSurfaceTexture;
use winit::event::WindowEvent;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::layout;
use super::viewer::Viewer;

/// In points.
const NOTES_WIDTH: f32 = 260.0;

pub(super) struct Screen {
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    renderer: Renderer,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// The 3D picture, which egui shows as an image.
    picture: wgpu::Texture,
    picture_id: egui::TextureId,
}

impl Screen {
    pub(super) fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)),
        );
        let surface =
            instance.create_surface(Arc::clone(&window)).map_err(|_| GpuError::NoAdapter)?;
        let (gpu, config) = Gpu::open_with(&instance, Some(&surface), |gpu| {
            Ok((gpu.clone(), configure(&surface, gpu)?))
        })?;

        let mut painter = egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default());
        let renderer = Renderer::headless(&gpu);
        let picture = renderer.target(UVec2::ONE)?;
        let encoded = picture.create_view(&Default::default());
        let picture_id =
            painter.register_native_texture(&gpu.device, &encoded, wgpu::FilterMode::Nearest);
        let context = egui::Context::default();
        // Names are often Japanese or Chinese, which egui's own fonts lack.
        context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        context.set_theme(egui::Theme::Dark);
        let input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, None);
        window.request_redraw();
        Ok(Self {
            window,
            instance,
            surface,
            config,
            configured: false,
            gpu,
            renderer,
            input,
            painter,
            picture,
            picture_id,
        })
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        let _ = self.input.on_window_event(&self.window, event);
    }

    pub(super) fn redraw(&mut self, viewer: &mut Viewer) -> Result<()> {
        self.window.request_redraw();
        let Some(frame) = self.next_frame()? else {
            // Nothing waits for the display while the window is hidden.
            std::thread::sleep(Duration::from_millis(50));
            return Ok(());
        };
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| {
            layout::show(viewer, ui, self.picture_id);
            show_notes(ui.ctx(), &self.renderer.notes());
        });
        self.input.handle_platform_output(&self.window, output.platform_output);
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let freed = std::mem::take(&mut output.textures_delta.free);

        let list = viewer.advance(self.gpu.budget())?;
        if list.camera.size != UVec2::new(self.picture.width(), self.picture.height()) {
            let texture = self.renderer.target(list.camera.size)?;
            let encoded = texture.create_view(&Default::default());
            self.painter.update_egui_texture_from_wgpu_texture(
                device,
                &encoded,
                wgpu::FilterMode::Nearest,
                self.picture_id,
            );
            self.picture = texture;
        }
        self.renderer.draw(list, &self.picture.create_view(&Default::default()))?;

        self.paint(
            &frame.texture,
            &context.tessellate(output.shapes, output.pixels_per_point),
            output.pixels_per_point,
        );
        freed.iter().for_each(|id| self.painter.free_texture(id));
        self.gpu.queue.present(frame);
        Ok(())
    }

    fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(None);
        }
        if !self.configured || (size.width, size.height) != (self.config.width, self.config.height)
        {
            (self.config.width, self.config.height, self.configured) =
                (size.width, size.height, true);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Outdated => {}
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(Arc::clone(&self.window))?
            }
            CurrentSurfaceTexture::Validation => {
                self.gpu.wait()?;
                bail!("the window's surface cannot be drawn to");
            }
        }
        self.configured = false;
        self.gpu.wait()?;
        Ok(None)
    }

    fn paint(
        &mut self,
        target: &wgpu::Texture,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let view = target.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

/// Some drivers fail only here, which is still in time to try another.
fn configure(surface: &wgpu::Surface, gpu: &Gpu) -> Result<wgpu::SurfaceConfiguration, GpuError> {
    let formats = surface.get_capabilities(&gpu.adapter).formats;
    let (config, format) = (surface.get_default_config(&gpu.adapter, 1, 1))
        .zip(egui_wgpu::preferred_framebuffer_format(&formats).ok())
        .ok_or_else(|| GpuError::Unfit("it cannot draw to this window".into()))?;
    let config =
        wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..config };
    surface.configure(&gpu.device, &config);
    Ok(config)
}

/// Says at the top right why the picture may be slow or blurred.
fn show_notes(context: &egui::Context, notes: &[String]) {
    let area =
        egui::Area::new(egui::Id::unique("adapter")).anchor(egui::Align2::RIGHT_TOP, [-4.0, 4.0]);
    area.interactable(false).show(context, |ui| {
        ui.set_max_width(NOTES_WIDTH);
        let backing = ui.visuals().panel_fill;
        for note in notes {
            ui.label(egui::RichText::new(note).small().background_color(backing));
        }
    });
}
