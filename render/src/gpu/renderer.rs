//! What all views share: the library on the GPU, and the pipelines.

use std::sync::Arc;

use railod_world::{DrawList, Library};

use super::device::{Gpu, GpuError};
use super::pipelines::Pipelines;
use super::resident::Resident;
use super::targets::{Targets, own_layout};
use super::view_pass::ViewPass;

/// A few milliseconds of making mip maps and copying.
const UPLOAD_CAP: u64 = 8 << 20;

/// Draws [`DrawList`]s with clustered forward lighting: into a host's own pass, or by itself with
/// 4x anti-aliasing.
pub struct Renderer {
    /// How many bytes of new shapes and textures one frame may upload, those in view first. A shape
    /// is left out until all of it is there, and one thing larger than this goes alone in its frame.
    ///
    /// A world's first frame uploads everything, as does the first after its texture size cap changes.
    pub upload_cap: u64,
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    pipelines: Pipelines,
    resident: Resident,
    /// The world's update that is being drawn, and the bytes that had been sent before it.
    frame: (u64, u64),
    own: Option<(ViewPass, Targets)>,
}

impl Renderer {
    /// A renderer for pictures in memory.
    pub fn headless(gpu: &Gpu) -> Self {
        Self::new(gpu, wgpu::TextureFormat::Rgba8Unorm)
    }

    /// A renderer that [draws](Self::draw) to views of this format. An sRGB one costs a copy more.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            upload_cap: UPLOAD_CAP,
            gpu: gpu.clone(),
            format,
            pipelines: Pipelines::new(&gpu.device),
            resident: Resident::new(gpu),
            frame: (0, 0),
            own: None,
        }
    }

    /// Submits a frame to `target`, which has the size of the list's camera.
    pub fn draw(&mut self, list: &DrawList, target: &wgpu::TextureView) -> Result<(), GpuError> {
        let (gpu, size) = (self.gpu.clone(), list.camera.size);
        let (mut view, targets) = match self.own.take() {
            Some(own) if own.1.size == size => own,
            old => {
                let view =
                    old.map_or_else(|| ViewPass::new(&gpu, own_layout(self.format)), |old| old.0);
                (view, gpu.checked(|| Targets::new(&gpu, size, self.format))?)
            }
        };
        view.layout.range.far = list.far_plane.unwrap_or(f32::INFINITY);
        self.prepare(list, &mut view)?;
        gpu.checked(|| {
            targets.submit(&gpu, &view, target);
            Ok(())
        })?;
        self.own = Some((view, targets));
        Ok(())
    }

    /// Uploads what has changed, and makes a view ready to [paint](ViewPass::paint). Call it before
    /// the pass begins, and submit that pass before preparing the same view again.
    pub fn prepare(&mut self, list: &DrawList, view: &mut ViewPass) -> Result<(), GpuError> {
        // A view that is prepared twice for one update is being drawn in a new frame all the same.
        let is_new_frame =
            view.update.replace(list.update) == Some(list.update) || self.frame.0 != list.update;
        if is_new_frame {
            self.frame = (list.update, self.resident.sent);
        }
        let left = self.upload_cap.saturating_sub(self.resident.sent - self.frame.1);
        self.guarded(|Self { gpu, resident, pipelines, .. }| {
            let is_loading = resident.follow(gpu, &list.library)?;
            resident.upload(
                gpu,
                Some(list),
                if is_loading { u64::MAX } else { left },
                is_new_frame,
            )?;
            view.prepare(gpu, list, resident, pipelines)
        })
    }

    /// Uploads all of a library now, whatever the cap: behind a loading screen, say.
    pub fn load(&mut self, library: &Arc<Library>) -> Result<(), GpuError> {
        self.guarded(|Self { gpu, resident, .. }| {
            resident.follow(gpu, library)?;
            resident.upload(gpu, None, u64::MAX, true)
        })
    }

    /// Whether all of the last library that it saw is on the GPU.
    pub fn is_loaded(&self) -> bool {
        self.resident.is_complete()
    }

    /// All the bytes of shapes and textures that it has ever uploaded.
    pub fn uploaded_bytes(&self) -> u64 {
        self.resident.sent
    }

    /// The video memory that its shapes and its atlas take now.
    pub fn resident_bytes(&self) -> u64 {
        let shapes =
            self.resident.shapes.values().map(|shape| shape.vertices.size() + shape.indices.size());
        self.resident.atlas.bytes() + shapes.sum::<u64>()
    }

    /// After a failure nothing on the GPU can be trusted, so the next frame starts afresh.
    fn guarded(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        gpu.checked(|| work(self)).inspect_err(|_| {
            if let Ok(resident) = gpu.checked(|| Ok(Resident::new(&gpu))) {
                (self.resident, self.frame) = (resident, (0, 0));
            }
        })
    }
}
