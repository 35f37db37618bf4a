//! Drawing to memory.

use glam::UVec2;
use railod_world::{DrawList, Picture};

use super::device::GpuError;
use super::readback::read_back;
use super::renderer::Renderer;
use super::targets::texture;

impl Renderer {
    /// A texture that this renderer can [draw](Self::draw) to, and that can be copied from or sampled.
    pub fn target(&self, size: UVec2) -> Result<wgpu::Texture, GpuError> {
        let usage = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::TEXTURE_BINDING;
        self.gpu.checked(|| texture(&self.gpu, size, self.format, 1, usage))
    }

    /// Draws a frame, with all that it needs uploaded, and reads it back. For a [headless](Self::headless) renderer.
    pub fn picture(&mut self, list: &DrawList) -> Result<Picture, GpuError> {
        let size = list.camera.size;
        self.guarded(&list.library, |renderer| {
            let target = renderer.target(size)?;
            renderer.upload_for(list)?;
            renderer.submit(list, &target.create_view(&Default::default()), false)?;
            let pixels =
                read_back(&renderer.gpu, target.as_image_copy(), size, |[r, g, b, _]| [r, g, b])?;
            Ok(Picture { size, pixels })
        })
    }
}
