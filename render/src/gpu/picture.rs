//! Drawing to memory.

use glam::UVec2;
use railod_world::{DrawList, Picture};

use super::device::GpuError;
use super::renderer::Renderer;
use super::targets::texture;

impl Renderer {
    /// A texture that this renderer can [draw](Self::draw) to, and that can be copied from or sampled.
    pub fn target(&self, size: UVec2) -> Result<wgpu::Texture, GpuError> {
        let usage = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::TEXTURE_BINDING;
        self.gpu.checked(|| texture(&self.gpu, size, &[self.format], 1, usage))
    }

    /// Draws a frame, with all that it needs uploaded, and reads it back. For a [headless](Self::headless) renderer.
    pub fn picture(&mut self, list: &DrawList) -> Result<Picture, GpuError> {
        let size = list.camera.size;
        let target = self.target(size)?;
        self.load(&list.library)?;
        self.draw(list, &self.gpu.checked(|| Ok(target.create_view(&Default::default())))?)?;
        self.gpu.checked(|| self.read_back(&target, size))
    }

    fn read_back(&self, target: &wgpu::Texture, size: UVec2) -> Result<Picture, GpuError> {
        let row = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(row) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row),
            rows_per_image: None,
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            target.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        // A failure to map shows below, where the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.gpu.wait()?;

        let bytes =
            buffer.get_mapped_range(..).map_err(|cause| GpuError::Driver(cause.to_string()))?;
        let rows = bytes.chunks(row as usize).flat_map(|row| &row.as_chunks().0[..size.x as usize]);
        Ok(Picture { size, pixels: rows.map(|&[r, g, b, _]| [r, g, b]).collect() })
    }
}
