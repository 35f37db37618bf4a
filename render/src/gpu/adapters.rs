//! Choosing an adapter, and going on to the next when one fails.

use wgpu::{Backend, DeviceType, DownlevelFlags, PowerPreference};

use super::device::{Gpu, GpuError};
use super::layout::PassLayout;
use super::pipelines::{Features, Pipelines, Program};

/// Lights, cluster offsets and cluster lists, which one fragment shader reads.
const STORAGE_BUFFERS: u32 = 3;

impl Gpu {
    /// Opens the best adapter that works, for drawing without a window. wgpu's environment variables apply.
    pub fn headless() -> Result<Self, GpuError> {
        Self::headless_with(|gpu| Ok(gpu.clone()))
    }

    /// [`open_with`](Self::open_with), without a window.
    pub fn headless_with<T>(work: impl FnMut(&Self) -> Result<T, GpuError>) -> Result<T, GpuError> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::open_with(&wgpu::Instance::new(descriptor), None, work)
    }

    /// Opens the best adapter that works, and can draw to `surface`.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, GpuError> {
        Self::open_with(instance, surface, |gpu| Ok(gpu.clone()))
    }

    /// Runs `work` on each adapter in turn, until no driver fails it. Hardware comes before
    /// software, and OpenGL after the other back ends.
    pub fn open_with<T>(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        mut work: impl FnMut(&Self) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.retain(|adapter| surface.is_none_or(|it| adapter.is_surface_supported(it)));
        adapters.sort_by_cached_key(|adapter| rank(&adapter.get_info()));
        let mut passed_over = Vec::new();
        for adapter in adapters {
            let name = describe(&adapter.get_info());
            let outcome = check_needs(&adapter).and_then(|()| {
                let gpu = Self::request(adapter, &passed_over)?;
                gpu.checked(|| {
                    compile_hardest(&gpu);
                    work(&gpu)
                })
            });
            match outcome {
                Err(GpuError::Unfit(cause) | GpuError::Driver(cause) | GpuError::Lost(cause)) => {
                    passed_over.push(format!("{name}: {cause}"));
                }
                outcome => return outcome,
            }
        }
        match passed_over.is_empty() {
            true => Err(GpuError::NoAdapter),
            false => Err(GpuError::Unfit(passed_over.join("; "))),
        }
    }
}

pub(super) fn describe(info: &wgpu::AdapterInfo) -> String {
    let backend = match info.backend {
        Backend::Vulkan => "Vulkan",
        Backend::Metal => "Metal",
        Backend::Dx12 => "Direct3D 12",
        Backend::Gl => "OpenGL",
        other => other.to_str(),
    };
    format!("{} on {backend}", info.name)
}

/// The least is tried first.
fn rank(info: &wgpu::AdapterInfo) -> impl Ord + use<> {
    let wanted = match PowerPreference::from_env() {
        Some(PowerPreference::LowPower) => DeviceType::IntegratedGpu,
        _ => DeviceType::DiscreteGpu,
    };
    (info.device_type == DeviceType::Cpu, info.backend == Backend::Gl, info.device_type != wanted)
}

/// Poses and lights lie in storage buffers. The rest is within what OpenGL ES 3.0 has.
fn check_needs(adapter: &wgpu::Adapter) -> Result<(), GpuError> {
    let storage = DownlevelFlags::VERTEX_STORAGE | DownlevelFlags::FRAGMENT_STORAGE;
    let has_them = adapter.get_downlevel_capabilities().flags.contains(storage)
        && adapter.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS;
    let lack = "its shaders cannot read storage buffers, which came with OpenGL 4.3";
    has_them.then_some(()).ok_or_else(|| GpuError::Unfit(lack.into()))
}

/// An old driver may open, and then refuse a shader.
fn compile_hardest(gpu: &Gpu) {
    let (jointed, textured, dithered, lit, projectors) = (true, true, true, true, true);
    let all = Features { jointed, textured, dithered, lit, projectors, ..Features::default() };
    let layout = PassLayout::new(wgpu::TextureFormat::Rgba8Unorm);
    Pipelines::new(gpu).get(&layout, Program::Batch(all));
}
