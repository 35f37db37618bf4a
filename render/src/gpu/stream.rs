//! A buffer that is filled again in every frame.

use bytemuck::NoUninit;

use super::device::{Gpu, GpuError};

pub(super) struct Stream {
    pub(super) buffer: wgpu::Buffer,
    what: &'static str,
}

impl Stream {
    pub(super) fn new(
        device: &wgpu::Device,
        what: &'static str,
        usage: wgpu::BufferUsages,
    ) -> Self {
        Self { buffer: allocate(device, what, usage | wgpu::BufferUsages::COPY_DST, 1024), what }
    }

    /// Returns whether the buffer had to be replaced by a larger one.
    pub(super) fn write(&mut self, gpu: &Gpu, items: &[impl NoUninit]) -> Result<bool, GpuError> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let grows = bytes.len() as u64 > self.buffer.size();
        if grows {
            let (size, limits) = ((bytes.len() as u64).next_power_of_two(), gpu.device.limits());
            let bound = self.buffer.usage().contains(wgpu::BufferUsages::STORAGE);
            if size > limits.max_buffer_size
                || bound && size > limits.max_storage_buffer_binding_size
            {
                return Err(GpuError::TooLarge(self.what));
            }
            self.buffer = allocate(&gpu.device, self.what, self.buffer.usage(), size);
        }
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, bytes);
        }
        Ok(grows)
    }
}

fn allocate(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    size: u64,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that is filled once. Unlike wgpu's own helper, it does not panic on a lost device.
pub(super) fn filled(
    gpu: &Gpu,
    usage: wgpu::BufferUsages,
    items: &[impl NoUninit],
) -> Result<wgpu::Buffer, GpuError> {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    if bytes.len() as u64 > gpu.device.limits().max_buffer_size {
        return Err(GpuError::TooLarge("the largest model"));
    }
    let buffer =
        allocate(&gpu.device, "model", usage | wgpu::BufferUsages::COPY_DST, bytes.len() as u64);
    gpu.queue.write_buffer(&buffer, 0, bytes);
    Ok(buffer)
}
