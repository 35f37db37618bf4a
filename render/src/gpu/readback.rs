//! Copying texels back from the adapter.

use glam::UVec2;

use super::device::{Gpu, GpuError};

/// The rows of four-byte texels from a corner of one page, each after `keep`.
pub(super) fn read_back<T>(
    gpu: &Gpu,
    corner: wgpu::TexelCopyTextureInfo,
    size: UVec2,
    keep: impl Fn([u8; 4]) -> T,
) -> Result<Vec<T>, GpuError> {
    let row = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(row) * u64::from(size.y),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(corner, to, extent);
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows below, where the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait()?;

    let bytes = buffer.get_mapped_range(..).map_err(|cause| GpuError::Driver(cause.to_string()))?;
    let rows = bytes.chunks(row as usize).flat_map(|row| &row.as_chunks().0[..size.x as usize]);
    Ok(rows.map(|&texel| keep(texel)).collect())
}
