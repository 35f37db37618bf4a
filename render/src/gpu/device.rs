//! The adapter and its device.

use std::sync::{Arc, OnceLock};

use railod_world::lights::Budget;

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
    #[error("the graphics adapter ran out of memory; try a smaller picture or a lower quality")]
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

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => {
                Self::Driver(other.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
            }
        }
    }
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
    /// Set only for a device that was opened here.
    loss: Arc<OnceLock<GpuError>>,
    /// The same: the first error outside the renderer's own calls.
    failure: Arc<OnceLock<GpuError>>,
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
        let gpu = Self::new(adapter, device, queue);
        let loss = Arc::clone(&gpu.loss);
        gpu.device.set_device_lost_callback(move |reason, message| {
            loss.get_or_init(|| {
                GpuError::Lost(if message.is_empty() { format!("{reason:?}") } else { message })
            });
        });
        // wgpu would panic. What a lost device refuses comes here, and the loss is reported instead.
        let failure = Arc::clone(&gpu.failure);
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = failure.set(error.into())));
        Ok(gpu)
    }

    /// Uses a device that the host has opened. Its callbacks are left alone, so a loss is the host's to hear of.
    pub fn new(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { adapter, device, queue, loss: Arc::default(), failure: Arc::default() }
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
        let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
        self.checked(|| poll().map(drop).map_err(|cause| GpuError::Driver(cause.to_string())))
    }

    /// Catches the errors that some work on this thread causes, so that they reach no handler of the host's.
    pub(super) fn checked<T>(
        &self,
        work: impl FnOnce() -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.loss.get().cloned().map_or(Ok(()), Err)?;
        let scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let caught = scopes
            .into_iter()
            .rev()
            .map(|scope| pollster::block_on(scope.pop()))
            .fold(None, Option::or);
        let error = caught.map(GpuError::from).or_else(|| self.failure.get().cloned());
        // A loss first shows as other errors, and is only reported once the device has been polled.
        if error.is_some() {
            let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
        self.loss.get().cloned().or(error).map_or(result, Err)
    }
}
