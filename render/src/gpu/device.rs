//! The adapter and its device.

use std::sync::{Arc, OnceLock};

use railod_lights::Budget;

/// Why nothing could be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// The machine has no graphics adapter that wgpu can use.
    #[error(
        "no graphics adapter was found: install a Vulkan, Metal or Direct3D 12 driver (on Debian or Ubuntu, `sudo apt-get install mesa-vulkan-drivers` needs no GPU)"
    )]
    NoAdapter,
    /// The device was lost, as when its driver restarts. Open a new one to go on.
    #[error("the graphics device was lost ({0}); try again")]
    Lost(String),
    /// The adapter ran out of memory.
    #[error("the graphics adapter ran out of memory; try a smaller picture or the lowend preset")]
    OutOfMemory,
    /// Something passes one of the adapter's limits.
    #[error("{0} will not fit this graphics adapter")]
    TooLarge(&'static str),
    /// The picture's size is zero, or over the adapter's limit.
    #[error("a picture's sides must be from 1 to {0} pixels on this graphics adapter")]
    PictureSize(u32),
    /// The driver refused something else.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
}

/// An open device. Its errors are returned by the renderer, and never panic.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    first_error: Arc<OnceLock<GpuError>>,
    loss: Arc<OnceLock<GpuError>>,
}

impl Gpu {
    /// Opens the best adapter, for drawing without a window. wgpu's environment variables apply.
    pub fn headless() -> Result<Self, GpuError> {
        Self::open(
            &wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()),
            None,
        )
    }

    /// Opens the best adapter that can draw to `surface`.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| GpuError::NoAdapter)?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| GpuError::Driver(cause.to_string()))?;
        Ok(Self::new(adapter, device, queue))
    }

    /// Uses a device that the host has opened. It takes over the device's error and loss callbacks.
    pub fn new(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let first_error = Arc::new(OnceLock::new());
        let errors = Arc::clone(&first_error);
        device.on_uncaptured_error(Arc::new(move |error| {
            errors.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Driver(
                    other.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
                ),
            });
        }));
        let loss = Arc::new(OnceLock::new());
        let errors = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason, message| {
            errors.get_or_init(|| {
                GpuError::Lost(if message.is_empty() { format!("{reason:?}") } else { message })
            });
        });
        Self { adapter, device, queue, first_error, loss }
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// How many lights this adapter should draw.
    pub fn budget(&self) -> Budget {
        match self.adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => Budget::MAX,
            wgpu::DeviceType::IntegratedGpu => Budget::for_power(1.0 / 3.0),
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Cpu | wgpu::DeviceType::Other => {
                Budget::MIN
            }
        }
    }

    /// Waits until everything submitted has been drawn.
    pub fn wait(&self) -> Result<(), GpuError> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        polled.map(drop).map_err(|cause| GpuError::Driver(cause.to_string()))
    }

    pub(super) fn check(&self) -> Result<(), GpuError> {
        // A loss first shows as other errors, and is only reported once the device has been polled.
        if self.first_error.get().is_some() {
            let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
        self.loss.get().or(self.first_error.get()).cloned().map_or(Ok(()), Err)
    }
}
