//! Every texture in one texture array, so that no draw is split by texture.

use std::sync::Arc;

use glam::{UVec2, uvec2};
use railod_world::TextureId;
use railod_world::mesh::Texture;
use slotmap::SecondaryMap;

use super::ahead::make_ahead;
use super::device::{Gpu, GpuError};
use super::pages::{Pages, Place, area};
use super::readback::read_back;
use super::texels::{Levels, Strip, footprint, level_rect};

/// Pages larger than this need more than a gigabyte each.
const LARGEST_PAGE: u32 = 16384;
/// An atlas of more than this many texels is made again when under a quarter of it is in use.
const WORTH_SHRINKING: u64 = 1 << 20;
/// At most this many bytes of textures are decoded and halved at once, on all threads, unless one is larger.
const BYTES_AT_ONCE: u64 = 12 << 20;
/// wgpu keeps a copy of what is on its way, so a load waits for the adapter once this much has piled
/// up. It is more than a frame uploads, so that frames do not wait.
const BYTES_ON_THEIR_WAY: u64 = 12 << 20;

/// What the textures are held to.
#[derive(Clone, Copy)]
pub(super) struct Caps {
    /// A longer one is halved.
    pub(super) side: u32,
    /// A larger atlas counts as running out of memory.
    pub(super) bytes: u64,
}

/// Where a texture's largest level lies. One of no size stands for no texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot {
    origin: UVec2,
    size: UVec2,
    page: u32,
}

impl Slot {
    /// As `texture.wgsl` takes it.
    pub(super) fn words(self) -> [u32; 3] {
        [self.origin.y << 16 | self.origin.x, self.size.y << 16 | self.size.x, self.page]
    }

    fn corner(self, array: &wgpu::Texture, offset: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
        let UVec2 { x, y } = self.origin + offset - 1;
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: self.page },
            ..array.as_image_copy()
        }
    }
}

/// A texture, and how many times to halve it.
#[derive(Clone)]
pub(super) struct Upload {
    pub(super) id: TextureId,
    pub(super) texture: Arc<Texture>,
    pub(super) halvings: u32,
}

impl Upload {
    pub(super) fn bytes(&self) -> u64 {
        self.texture.bytes(self.halvings)
    }

    pub(super) fn levels(&self) -> Levels<'_> {
        Levels::of(&self.texture, self.halvings)
    }

    fn size(&self) -> UVec2 {
        level_rect(self.texture.whole_size(), self.halvings).1
    }
}

pub(super) struct Atlas {
    pub(super) view: wgpu::TextureView,
    array: wgpu::Texture,
    pages: Pages,
    slots: SecondaryMap<TextureId, (Slot, Place)>,
    /// Texels, borders and smaller levels included.
    in_use: u64,
}

fn extent(size: UVec2, pages: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: pages }
}

fn bytes(size: wgpu::Extent3d) -> u64 {
    4 * area(uvec2(size.width, size.height)) * u64::from(size.depth_or_array_layers)
}

fn largest_page(gpu: &Gpu) -> u32 {
    gpu.device.limits().max_texture_dimension_2d.min(LARGEST_PAGE)
}

/// The size of the array for some pages. On OpenGL, wgpu takes six square ones for a cube map.
fn array_size(gpu: &Gpu, pages: &Pages) -> wgpu::Extent3d {
    let (size, count) = (pages.extent, pages.count() as u32);
    extent(size, count + u32::from(gpu.is_opengl() && size.x == size.y && count.is_multiple_of(6)))
}

/// wgpu does not hear when OpenGL has no room for a texture, which then holds nothing.
fn check_holds_texels(gpu: &Gpu, array: &wgpu::Texture) -> Result<(), GpuError> {
    let (corner, texel) = (array.as_image_copy(), [1, 2, 3, 4]);
    gpu.queue.write_texture(corner, &texel, Default::default(), extent(UVec2::ONE, 1));
    let holds = read_back(gpu, corner, UVec2::ONE, |it| it)? == [texel];
    holds.then_some(()).ok_or(GpuError::OutOfMemory)
}

fn create(gpu: &Gpu, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::TextureView) {
    use wgpu::TextureUsages as Usages;
    let array = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("atlas"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: Usages::TEXTURE_BINDING | Usages::COPY_DST | Usages::COPY_SRC,
        view_formats: &[],
    });
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let view = array.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    (array, view)
}

impl Atlas {
    pub(super) fn new(gpu: &Gpu) -> Self {
        // On OpenGL, wgpu takes one page for a plain texture.
        let pages = Pages::new(1 + usize::from(gpu.is_opengl()), largest_page(gpu));
        let (array, view) = create(gpu, array_size(gpu, &pages));
        Self { view, array, pages, slots: SecondaryMap::new(), in_use: 0 }
    }

    pub(super) fn slot(&self, texture: Option<TextureId>) -> Option<Slot> {
        self.slots.get(texture?).map(|&(slot, _)| slot)
    }

    /// Its video memory.
    pub(super) fn bytes(&self) -> u64 {
        bytes(self.array.size())
    }

    pub(super) fn remove(&mut self, texture: TextureId) {
        if let Some((slot, place)) = self.slots.remove(texture) {
            self.pages.remove(place);
            self.in_use -= area(footprint(slot.size));
        }
    }

    /// Gives textures new ids, and frees the room of those that get none.
    pub(super) fn rename(&mut self, new_id: impl Fn(TextureId) -> Option<TextureId>) {
        let lost: Vec<_> = self.slots.keys().filter(|&id| new_id(id).is_none()).collect();
        lost.into_iter().for_each(|id| self.remove(id));
        self.slots = self.slots.drain().filter_map(|(id, it)| Some((new_id(id)?, it))).collect();
    }

    /// Gives each texture its room. One that does not fit the adapter, or the caps, is halved further.
    pub(super) fn reserve(
        &mut self,
        gpu: &Gpu,
        textures: &mut [Upload],
        caps: Caps,
    ) -> Result<(), GpuError> {
        let largest = largest_page(gpu);
        let fits =
            |it: UVec2| it.max_element() <= caps.side && footprint(it).max_element() <= largest;
        for texture in &mut *textures {
            while !fits(texture.size()) {
                texture.halvings += 1;
            }
        }
        self.make_room(gpu, textures.iter().map(|it| (it.id, it.size())), caps.bytes)
    }

    /// Sends the texels of textures that have their room. Other threads decode the next ones meanwhile.
    pub(super) fn fill(&self, gpu: &Gpu, textures: &[Upload]) -> Result<(), GpuError> {
        if textures.is_empty() {
            return Ok(());
        }
        let mut on_their_way = 0;
        let size = |it: &&Upload| it.texture.bytes(0);
        make_ahead(
            textures.iter().collect(),
            (size, BYTES_AT_ONCE),
            |it| (it.id, it.levels()),
            |(id, levels)| {
                for strip in levels.strips() {
                    self.write(gpu, id, &strip);
                    on_their_way += strip.bytes();
                    if on_their_way > BYTES_ON_THEIR_WAY {
                        on_their_way = 0;
                        gpu.queue.submit([]);
                        gpu.wait()?;
                    }
                }
                Ok::<_, GpuError>(())
            },
        )?;
        if on_their_way > 0 {
            gpu.queue.submit([]);
        }
        Ok(())
    }

    pub(super) fn write(&self, gpu: &Gpu, id: TextureId, Strip { offset, size, texels }: &Strip) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() };
        let corner = self.slots[id].0.corner(&self.array, *offset);
        gpu.queue.write_texture(corner, texels.as_flattened(), layout, extent(*size, 1));
    }

    /// Moves what is left into a smaller atlas, if most of this one is empty. Returns whether it did.
    pub(super) fn shrink(&mut self, gpu: &Gpu) -> Result<bool, GpuError> {
        if self.bytes() / 4 < WORTH_SHRINKING.max(4 * self.in_use) {
            return Ok(false);
        }
        let mut smaller = Self::new(gpu);
        smaller.make_room(
            gpu,
            self.slots.iter().map(|(id, (slot, _))| (id, slot.size)),
            u64::MAX,
        )?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (id, &(slot, _)) in &self.slots {
            let (from, to) = (
                slot.corner(&self.array, UVec2::ZERO),
                smaller.slots[id].0.corner(&smaller.array, UVec2::ZERO),
            );
            encoder.copy_texture_to_texture(from, to, extent(footprint(slot.size), 1));
        }
        gpu.queue.submit([encoder.finish()]);
        *self = smaller;
        Ok(true)
    }

    /// Gives each size a slot, and grows the array to hold them. No slot moves.
    fn make_room(
        &mut self,
        gpu: &Gpu,
        sizes: impl Iterator<Item = (TextureId, UVec2)>,
        most_bytes: u64,
    ) -> Result<(), GpuError> {
        let (old, was_empty) = (self.array.size(), self.slots.is_empty());
        let rooms = sizes.map(|(id, size)| ((id, size), footprint(size))).collect();
        for ((id, size), place) in self.pages.add(rooms) {
            self.slots
                .insert(id, (Slot { origin: place.corner + 1, size, page: place.page }, place));
            self.in_use += area(footprint(size));
        }
        let new = array_size(gpu, &self.pages);
        let most_pages = gpu.device.limits().max_texture_array_layers;
        if new == old {
            return Ok(());
        } else if new.depth_or_array_layers > most_pages || bytes(new) > most_bytes {
            return Err(GpuError::OutOfMemory);
        }
        let (array, view) = gpu.checked(|| Ok(create(gpu, new)))?;
        if gpu.is_opengl() {
            check_holds_texels(gpu, &array)?;
        }
        if !was_empty {
            let pages = old.depth_or_array_layers.min(new.depth_or_array_layers);
            let kept = extent(uvec2(old.width, old.height), pages);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_texture(
                self.array.as_image_copy(),
                array.as_image_copy(),
                kept,
            );
            gpu.queue.submit([encoder.finish()]);
        }
        (self.array, self.view) = (array, view);
        Ok(())
    }
}
