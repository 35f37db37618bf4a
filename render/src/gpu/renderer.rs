//! What all views share: the library on the GPU, and the pipelines.

use std::sync::Arc;

use railod_world::{DrawList, Library};

use super::atlas::Caps;
use super::device::{Gpu, GpuError};
use super::pipelines::Pipelines;
use super::resident::Resident;
use super::targets::{Targets, own_layout};
use super::view_pass::ViewPass;

/// A few milliseconds of making mip maps and copying.
const UPLOAD_CAP: u64 = 8 << 20;
/// Textures that are not in view yet are in no hurry, and take at most this much of that.
const TRICKLE: u64 = 3 << 20;
/// If textures of this many texels across do not fit, something else has taken the memory.
const SMALLEST_SIDE: u32 = 64;

/// Draws [`DrawList`]s with clustered forward lighting: into a host's own pass, or by itself.
///
/// When the adapter runs out of memory, it halves the largest textures until the frame can be drawn.
pub struct Renderer {
    /// How many bytes of new shapes and textures one frame may upload, those in view first. A shape
    /// is left out until all of it is there, and one thing larger than this goes alone in its frame.
    ///
    /// A world's first frame uploads everything, as does the first after its texture size cap changes.
    /// Only [reduced](railod_world::mesh::Texture::reduced) textures that are out of view wait: a thread
    /// decodes them for the frames that follow, and any that comes into view first goes at once.
    pub upload_cap: u64,
    /// The most video memory that textures may grow to. Passing it is like running out.
    pub texture_memory_cap: u64,
    /// Whether [`draw`](Self::draw) takes four samples a pixel. `None` follows the world's preset.
    pub anti_aliasing: Option<bool>,
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    pipelines: Pipelines,
    resident: Resident,
    /// The world's update that is being drawn, and the bytes that had been sent before it.
    frame: (u64, u64),
    texture_side_cap: Option<u32>,
    own: Option<Targets>,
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
            texture_memory_cap: u64::MAX,
            anti_aliasing: None,
            gpu: gpu.clone(),
            format,
            pipelines: Pipelines::new(gpu),
            resident: Resident::new(gpu),
            frame: (0, 0),
            texture_side_cap: None,
            own: None,
        }
    }

    /// Submits a frame to `target`, which has the size of the list's camera.
    pub fn draw(&mut self, list: &DrawList, target: &wgpu::TextureView) -> Result<(), GpuError> {
        self.guarded(&list.library, |renderer| renderer.submit(list, target, true))
    }

    /// Uploads what has changed, and makes a view ready to [paint](ViewPass::paint). Call it before
    /// the pass begins, and submit that pass before preparing the same view again.
    ///
    /// It also compiles all that the world's shapes could need as they fade or are lit.
    pub fn prepare(&mut self, list: &DrawList, view: &mut ViewPass) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        self.guarded(&list.library, |renderer| {
            let filled = gpu.checked(|| renderer.fill(list, view));
            filled.inspect_err(|_| *view = ViewPass::new(&gpu, view.layout))
        })
    }

    /// Uploads all of a library now, whatever the cap: behind a loading screen, say.
    pub fn load(&mut self, library: &Arc<Library>) -> Result<(), GpuError> {
        self.guarded(library, |renderer| {
            renderer.follow(library)?;
            renderer.resident.upload_all(&renderer.gpu, renderer.caps())
        })
    }

    /// Uploads now what a world's first frame would, whatever the cap.
    pub fn load_for(&mut self, list: &DrawList) -> Result<(), GpuError> {
        self.guarded(&list.library, |renderer| renderer.upload_for(list))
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
        self.texture_bytes() + shapes.sum::<u64>()
    }

    /// The video memory of its atlas: every texture and mip map, and the room between them.
    pub fn texture_bytes(&self) -> u64 {
        self.resident.atlas.bytes()
    }

    /// The longest side that it has held textures to since memory ran out, if it has.
    pub fn texture_side_cap(&self) -> Option<u32> {
        self.texture_side_cap
    }

    /// What a user should know: the [adapter's notes](Gpu::notes), and whether memory ran out.
    pub fn notes(&self) -> Vec<String> {
        let halved = self.texture_side_cap.map(|side| {
            format!("Graphics memory ran out, so textures are halved to at most {side} pixels.")
        });
        self.gpu.notes().into_iter().chain(halved).collect()
    }

    /// How many pipelines it has compiled. A frame that adds to them may be slow.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.count()
    }

    fn caps(&self) -> Caps {
        Caps { side: self.texture_side_cap.unwrap_or(u32::MAX), bytes: self.texture_memory_cap }
    }

    fn follow(&mut self, library: &Arc<Library>) -> Result<(), GpuError> {
        if self.resident.follow(&self.gpu, library)? {
            self.own = None;
        }
        Ok(())
    }

    pub(super) fn upload_for(&mut self, list: &DrawList) -> Result<(), GpuError> {
        self.follow(&list.library)?;
        self.resident.upload(&self.gpu, list, self.caps(), u64::MAX, true)
    }

    fn fill(&mut self, list: &DrawList, view: &mut ViewPass) -> Result<(), GpuError> {
        // A view that is prepared twice for one update is being drawn in a new frame all the same.
        let is_new_frame =
            view.update.replace(list.update) == Some(list.update) || self.frame.0 != list.update;
        if is_new_frame {
            self.frame = (list.update, self.resident.sent);
        }
        let is_loading = self.resident.follow(&self.gpu, &list.library)?;
        if is_loading {
            view.unbind();
        }
        let allowance = if is_loading { u64::MAX } else { self.left_of(self.upload_cap) };
        self.resident.upload(&self.gpu, list, self.caps(), allowance, is_new_frame)?;
        if view.looks_ahead {
            self.resident.trickle(&self.gpu, self.left_of(self.upload_cap.clamp(1, TRICKLE)))?;
        }
        view.prepare(&self.gpu, list, &self.resident, &mut self.pipelines)
    }

    fn left_of(&self, cap: u64) -> u64 {
        cap.saturating_sub(self.resident.sent - self.frame.1)
    }

    /// Without `looks_ahead`, it compiles and decodes only what this frame needs.
    pub(super) fn submit(
        &mut self,
        list: &DrawList,
        target: &wgpu::TextureView,
        looks_ahead: bool,
    ) -> Result<(), GpuError> {
        let (size, format) = (list.camera.size, self.format);
        let layout = own_layout(format, self.anti_aliasing.unwrap_or(list.is_anti_aliased));
        let fits = |own: &Targets| (own.size, own.view.layout.samples) == (size, layout.samples);
        let mut own = match self.own.take().filter(fits) {
            Some(own) => own,
            None => Targets::new(&self.gpu, &mut self.pipelines, size, format, layout)?,
        };
        let far = list.far_plane.unwrap_or(f32::INFINITY);
        (own.view.layout.range.far, own.view.looks_ahead) = (far, looks_ahead);
        if let Some((view, _)) = &mut own.sprite_depth {
            view.unbind();
        }
        self.fill(list, &mut own.view)?;
        if let Some((view, _)) = own.sprite_depth.as_mut().filter(|_| own.view.has_sprites()) {
            (view.layout.range.far, view.looks_ahead) = (far, looks_ahead);
            view.prepare(&self.gpu, list, &self.resident, &mut self.pipelines)?;
        }
        own.submit(&self.gpu, target);
        self.own = Some(own);
        Ok(())
    }

    /// Tries `work` with ever smaller textures for as long as memory runs out. After a failure nothing
    /// on the GPU can be trusted, so all of it is made afresh.
    pub(super) fn guarded<T>(
        &mut self,
        library: &Library,
        mut work: impl FnMut(&mut Self) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        let (gpu, cap_before) = (self.gpu.clone(), self.texture_side_cap);
        loop {
            let error = match gpu.checked(|| work(self)) {
                Err(GpuError::PictureSize(limit)) => return Err(GpuError::PictureSize(limit)),
                Err(error) => error,
                done => return done,
            };
            self.own = None;
            if let Ok(fresh) = gpu.checked(|| Ok((Resident::new(&gpu), Pipelines::new(&gpu)))) {
                ((self.resident, self.pipelines), self.frame) = (fresh, (0, 0));
            }
            let longest = longest_side(library).min(self.caps().side);
            if error != GpuError::OutOfMemory || longest <= SMALLEST_SIDE {
                self.texture_side_cap = cap_before;
                return Err(error);
            }
            self.texture_side_cap = Some(longest.next_power_of_two() / 2);
            // What was dropped is freed only once the adapter has done with it.
            gpu.queue.submit([]);
            gpu.wait()?;
        }
    }
}

fn longest_side(library: &Library) -> u32 {
    let textures = library.textures().into_iter();
    textures.map(|(it, halvings)| it.whole_size().max_element() >> halvings).max().unwrap_or(0)
}
