//! Every texture in one texture array, so that no draw is split by texture.

use std::sync::Arc;

use glam::{UVec2, uvec2};
use guillotiere::{AllocId, AtlasAllocator, size2};
use railod_world::TextureId;
use railod_world::mesh::Texture;
use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::device::{Gpu, GpuError};
use super::texels::{footprint, level_rect, level_rects, levels};

/// Pages larger than this need more than a gigabyte each.
const LARGEST_PAGE: u32 = 16384;
/// A page that is full grows by one part in this many.
const GROWTH: u32 = 8;
/// An atlas of more than this many texels is made again when under a quarter of it is in use.
const WORTH_SHRINKING: u64 = 1 << 20;
/// About this many bytes of mip maps are made at once, on all threads, and then sent.
const BYTES_AT_ONCE: u64 = 32 << 20;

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
pub(super) type Upload<'a> = (TextureId, (&'a Arc<Texture>, u32));

pub(super) struct Atlas {
    pub(super) view: wgpu::TextureView,
    array: wgpu::Texture,
    /// All of one size, which the array reaches as it is needed.
    pages: Vec<AtlasAllocator>,
    slots: SecondaryMap<TextureId, (Slot, AllocId)>,
    /// Texels, borders and smaller levels included.
    in_use: u64,
}

fn extent(size: UVec2, pages: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: pages }
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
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
        let (array, view) = create(gpu, extent(UVec2::ONE, 1));
        Self { view, array, pages: Vec::new(), slots: SecondaryMap::new(), in_use: 0 }
    }

    pub(super) fn slot(&self, texture: Option<TextureId>) -> Option<Slot> {
        self.slots.get(texture?).map(|&(slot, _)| slot)
    }

    /// Its video memory.
    pub(super) fn bytes(&self) -> u64 {
        let size = self.array.size();
        4 * area(uvec2(size.width, size.height)) * u64::from(size.depth_or_array_layers)
    }

    pub(super) fn remove(&mut self, texture: TextureId) {
        if let Some((slot, room)) = self.slots.remove(texture) {
            self.pages[slot.page as usize].deallocate(room);
            self.in_use -= area(footprint(slot.size));
        }
    }

    /// A texture is halved further if it does not fit the adapter.
    pub(super) fn add(&mut self, gpu: &Gpu, textures: &[Upload]) -> Result<(), GpuError> {
        let largest = gpu.device.limits().max_texture_dimension_2d.min(LARGEST_PAGE);
        let sized = textures.iter().map(|&(id, (texture, halvings))| {
            let sizes =
                (halvings..).map(|level| level_rect(uvec2(texture.width, texture.height), level).1);
            (
                id,
                sizes
                    .take(32)
                    .find(|&size| footprint(size).max_element() <= largest)
                    .unwrap_or(UVec2::ONE),
            )
        });
        self.make_room(gpu, sized.collect())?;

        let mut rest = textures;
        while !rest.is_empty() {
            let mut bytes = 0;
            let fits = |(_, (texture, _)): &&Upload| {
                bytes += texture.bytes(0);
                bytes - texture.bytes(0) < BYTES_AT_ONCE
            };
            let (now, later) = rest.split_at(rest.iter().take_while(fits).count());
            let made = now.par_iter().map(|&(id, (texture, _))| {
                (self.slots[id].0, levels(texture, self.slots[id].0.size))
            });
            for (slot, levels) in made.collect::<Vec<_>>() {
                for ((offset, size), texels) in
                    level_rects(slot.size).zip(levels).filter(|(_, it)| !it.is_empty())
                {
                    let layout = wgpu::TexelCopyBufferLayout {
                        bytes_per_row: Some((size.x + 2) * 4),
                        ..Default::default()
                    };
                    gpu.queue.write_texture(
                        slot.corner(&self.array, offset),
                        texels.as_flattened(),
                        layout,
                        extent(size + 2, 1),
                    );
                }
            }
            // Until they are submitted, wgpu keeps a copy of them all.
            gpu.queue.submit([]);
            rest = later;
        }
        Ok(())
    }

    /// Moves what is left into a smaller atlas, if most of this one is empty. Returns whether it did.
    pub(super) fn shrink(&mut self, gpu: &Gpu) -> Result<bool, GpuError> {
        if self.bytes() / 4 < WORTH_SHRINKING.max(4 * self.in_use) {
            return Ok(false);
        }
        let mut smaller = Self::new(gpu);
        smaller
            .make_room(gpu, self.slots.iter().map(|(id, (slot, _))| (id, slot.size)).collect())?;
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
    fn make_room(&mut self, gpu: &Gpu, mut sizes: Vec<(TextureId, UVec2)>) -> Result<(), GpuError> {
        let limits = gpu.device.limits();
        let largest = limits.max_texture_dimension_2d.min(LARGEST_PAGE);
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(area(footprint(size))));
        let old = self.array.size();
        let mut needed = uvec2(old.width, old.height);
        for (id, size) in sizes {
            let (page, room) = self.allocate(footprint(size), largest);
            let origin = uvec2(room.rectangle.min.x as u32, room.rectangle.min.y as u32);
            self.slots.insert(id, (Slot { origin: origin + 1, size, page }, room.id));
            self.in_use += area(footprint(size));
            needed = needed.max(origin + footprint(size));
        }
        let new = extent(needed, self.pages.len().max(1) as u32);
        if new.depth_or_array_layers > limits.max_texture_array_layers {
            return Err(GpuError::TooLarge("the textures"));
        } else if new != old {
            let (array, view) = create(gpu, new);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_texture(self.array.as_image_copy(), array.as_image_copy(), old);
            gpu.queue.submit([encoder.finish()]);
            (self.array, self.view) = (array, view);
        }
        Ok(())
    }

    fn allocate(&mut self, room: UVec2, largest: u32) -> (u32, guillotiere::Allocation) {
        let wanted = size2(room.x as i32, room.y as i32);
        loop {
            if let Some(found) = (0..)
                .zip(&mut self.pages)
                .find_map(|(page, free)| Some((page, free.allocate(wanted)?)))
            {
                return found;
            }
            let Some(page) = self
                .pages
                .first_mut()
                .filter(|page| page.size().area() < (largest * largest) as i32)
            else {
                let side = if self.pages.is_empty() {
                    wanted
                } else {
                    size2(largest as i32, largest as i32)
                };
                self.pages.push(AtlasAllocator::new(side));
                continue;
            };
            // A strip along the shorter side, wide enough for this one.
            let size = uvec2(page.size().width as u32, page.size().height as u32).max(room);
            let strip = room.max(size / GROWTH);
            let grown = if size.x < size.y {
                size.with_x(size.x + strip.x)
            } else {
                size.with_y(size.y + strip.y)
            };
            let grown = grown.min(UVec2::splat(largest));
            page.grow(size2(grown.x as i32, grown.y as i32));
        }
    }
}
