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
        self.write_parts(gpu, &[bytemuck::cast_slice(items)])
    }

    /// The same for several arrays, end to end. Each write costs more than the bytes of a frame do.
    pub(super) fn write_parts(&mut self, gpu: &Gpu, parts: &[&[u8]]) -> Result<bool, GpuError> {
        let length = parts.iter().map(|part| part.len() as u64).sum::<u64>();
        // With room after them, as even an empty part is bound.
        let grows = length >= self.buffer.size();
        if grows {
            let (size, limits) = ((length + 1).next_power_of_two(), gpu.device.limits());
            let bound = self.buffer.usage().contains(wgpu::BufferUsages::STORAGE);
            if size > limits.max_buffer_size
                || bound && size > limits.max_storage_buffer_binding_size
            {
                return Err(GpuError::TooLarge(self.what));
            }
            self.buffer = allocate(&gpu.device, self.what, self.buffer.usage(), size);
        }
        let staging = wgpu::BufferSize::new(length);
        // If wgpu refuses, it reports the error itself.
        if let Some(mut staging) =
            staging.and_then(|it| gpu.queue.write_buffer_with(&self.buffer, 0, it))
        {
            let mut start = 0;
            for part in parts {
                staging.slice(start..start + part.len()).copy_from_slice(part);
                start += part.len();
            }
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
