//! The adapter and its device.

use std::sync::{Arc, Mutex, OnceLock};

use railod_world::lights::Budget;

use super::adapters::describe;

/// How to get an adapter that works.
const ADVICE: &str = if cfg!(windows) {
    "install the latest graphics driver from Windows Update, or from Intel, AMD or NVIDIA"
} else if cfg!(target_vendor = "apple") {
    "update macOS, as drawing needs Metal"
} else {
    "install a Vulkan or OpenGL 4.3 driver; Mesa's needs no GPU, and on Debian, Ubuntu and Fedora is the package mesa-vulkan-drivers"
};

/// Why nothing could be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// The machine has no graphics adapter that wgpu can use.
    #[error("no graphics adapter was found: {ADVICE}")]
    NoAdapter,
    /// Every adapter lacks something, or failed. It holds the name and the cause for each.
    #[error("no graphics adapter here can draw ({0}): {ADVICE}")]
    Unfit(String),
    /// The device was lost, as when its driver restarts. Open a new one to go on.
    #[error("the graphics device was lost ({0}); try again")]
    Lost(String),
    /// The adapter ran out of memory, however small the textures were made.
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
    /// The same: the first error outside the renderer's own calls, until it has been reported.
    failure: Arc<Mutex<Option<GpuError>>>,
    /// The better adapters that failed, each with its cause.
    passed_over: Arc<[String]>,
}

impl Gpu {
    pub(super) fn request(
        adapter: wgpu::Adapter,
        passed_over: &[String],
    ) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            // Otherwise wgpu sets aside hundreds of megabytes at a time.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| GpuError::Driver(cause.to_string()))?;
        let gpu = Self { passed_over: passed_over.into(), ..Self::new(adapter, device, queue) };
        let loss = Arc::clone(&gpu.loss);
        gpu.device.set_device_lost_callback(move |reason, message| {
            loss.get_or_init(|| {
                GpuError::Lost(if message.is_empty() { format!("{reason:?}") } else { message })
            });
        });
        // wgpu would panic. What a lost device refuses comes here, and the loss is reported instead.
        let failure = Arc::clone(&gpu.failure);
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            _ = failure.lock().map(|mut first| _ = first.get_or_insert(error.into()));
        }));
        Ok(gpu)
    }

    /// Uses a device that the host has opened. Its callbacks are left alone, so a loss is the host's to hear of.
    pub fn new(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let (loss, failure, passed_over) = Default::default();
        Self { adapter, device, queue, loss, failure, passed_over }
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// What a user should know: which better adapters failed, and whether this is a software one.
    pub fn notes(&self) -> Vec<String> {
        let name = describe(&self.adapter.get_info());
        let failed = self.passed_over.iter().map(|cause| format!("Could not use {cause}."));
        let slow = format!("{name} is a software adapter, far slower than a graphics card.");
        failed.chain(self.is_software().then_some(slow)).collect()
    }

    pub(super) fn is_opengl(&self) -> bool {
        self.adapter.get_info().backend == wgpu::Backend::Gl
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
        self.checked(|| {
            loop {
                match self.device.poll(wgpu::PollType::wait_indefinitely()) {
                    // OpenGL waits for four seconds at most.
                    Err(wgpu::PollError::Timeout) if self.is_opengl() => {}
                    done => break done.map(drop).map_err(|it| GpuError::Driver(it.to_string())),
                }
            }
        })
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
        let error = caught.map(GpuError::from).or_else(|| self.failure.lock().ok()?.take());
        // A loss first shows as other errors, and is only reported once the device has been polled.
        if error.is_some() {
            let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
        self.loss.get().cloned().or(error).map_or(result, Err)
    }
}
