//! Every texture and its mip maps in one texture array, so that no draw is split by texture.
//!
//! Each texture keeps its own size, with its smaller levels stacked to its right. The shader finds
//! them by [`level_rect`], and wraps and clamps by itself, so neighbours never bleed. Round each level
//! runs a border of one texel from its opposite edge, so that a repeating texture has no seam.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, uvec2};
use railod_models::Texture;
use rayon::prelude::*;

use super::GpuError;
use super::mips::Texels;

/// Where a texture's largest level lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) origin: UVec2,
    pub(super) size: UVec2,
    pub(super) page: u32,
}

pub(super) struct Atlas {
    pub(super) view: wgpu::TextureView,
    slots: HashMap<*const Texture, Slot>,
}

/// The origin and size of a mip level, from the origin of level 0. `texture.wgsl` repeats this.
fn level_rect(size: UVec2, level: u32) -> (UVec2, UVec2) {
    let origin = if level == 0 {
        UVec2::ZERO
    } else {
        uvec2(size.x + 2, size.y - (size.y >> (level - 1)) + 3 * (level - 1))
    };
    (origin, (size >> level).max(UVec2::ONE))
}

fn level_count(size: UVec2) -> u32 {
    size.max_element().ilog2() + 1
}

/// The room that a texture takes with all its levels and their borders.
fn footprint(size: UVec2) -> UVec2 {
    (0..level_count(size))
        .map(|level| level_rect(size, level))
        .fold(size, |end, (origin, size)| end.max(origin + size))
        + 2
}

/// Lays the textures out on shelves, tallest first. Returns their slots and the size of a page.
fn pack(sizes: &[UVec2], largest_page: u32) -> (Vec<Slot>, UVec2) {
    let rooms: Vec<UVec2> = sizes.iter().map(|&size| footprint(size)).collect();
    let area: u64 = rooms.iter().map(|room| u64::from(room.x) * u64::from(room.y)).sum();
    let widest = rooms.iter().map(|room| room.x).max().unwrap_or(1);
    let page_width = (area.isqrt() as u32).next_multiple_of(widest).clamp(widest, largest_page);

    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(rooms[index].y));
    let mut slots = vec![Slot::default(); sizes.len()];
    let (mut cursor, mut page, mut shelf_end, mut page_size) = (UVec2::ZERO, 0, 0, UVec2::ONE);
    for index in order {
        let room = rooms[index];
        if cursor.x + room.x > page_width {
            cursor = uvec2(0, shelf_end);
        }
        if cursor.y + room.y > largest_page {
            (cursor, page, shelf_end) = (UVec2::ZERO, page + 1, 0);
        }
        slots[index] = Slot { origin: cursor + 1, size: sizes[index], page };
        shelf_end = shelf_end.max(cursor.y + room.y);
        page_size = page_size.max(cursor + room);
        cursor.x += room.x;
    }
    (slots, page_size)
}

impl Atlas {
    /// Pages larger than this need more than a gigabyte each.
    const LARGEST_PAGE: u32 = 16384;

    /// Uploads textures, each halved the number of times beside it, and further if it does not fit the adapter.
    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        textures: &[(&Arc<Texture>, u32)],
    ) -> Result<Self, GpuError> {
        let largest_page = device.limits().max_texture_dimension_2d.min(Self::LARGEST_PAGE);
        let sizes: Vec<UVec2> = textures
            .iter()
            .map(|&(texture, halvings)| {
                let mut size = level_rect(uvec2(texture.width, texture.height), halvings).1;
                while footprint(size).max_element() > largest_page {
                    size = level_rect(size, 1).1;
                }
                size
            })
            .collect();
        let (slots, page_size) = pack(&sizes, largest_page);
        let pages = slots.iter().map(|slot| slot.page + 1).max().unwrap_or(1);
        if pages > device.limits().max_texture_array_layers {
            return Err(GpuError::TooLarge("the textures"));
        }

        let array = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("atlas"),
            size: wgpu::Extent3d {
                width: page_size.x,
                height: page_size.y,
                depth_or_array_layers: pages,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        textures
            .par_iter()
            .zip(&slots)
            .for_each(|(&(texture, _), slot)| upload(queue, &array, texture, slot));
        let view = array.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2Array),
            ..Default::default()
        });
        Ok(Self {
            view,
            slots: textures.iter().map(|(texture, _)| Arc::as_ptr(texture)).zip(slots).collect(),
        })
    }

    /// A slot of no size stands for no texture.
    pub(super) fn slot(&self, texture: Option<&Arc<Texture>>) -> Slot {
        texture
            .and_then(|texture| self.slots.get(&Arc::as_ptr(texture)))
            .copied()
            .unwrap_or_default()
    }
}

fn upload(queue: &wgpu::Queue, array: &wgpu::Texture, texture: &Texture, slot: &Slot) {
    let mut texels = Texels::premultiplied(texture);
    while texels.size != slot.size {
        texels = texels.halved();
    }
    for level in 0..level_count(slot.size) {
        let (offset, size) = level_rect(slot.size, level);
        let (UVec2 { x, y }, size) = (slot.origin + offset - 1, size + 2);
        queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: slot.page },
                ..array.as_image_copy()
            },
            texels.bordered().as_flattened(),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(size.x * 4),
                rows_per_image: None,
            },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        texels = texels.halved();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_two_levels_overlap_or_leave_their_page(sizes in prop::collection::vec((1..300_u32, 1..300_u32), 1..12)) {
            let sizes: Vec<UVec2> = sizes.into_iter().map(UVec2::from).collect();
            let (slots, page_size) = pack(&sizes, 512);
            prop_assert!(page_size.max_element() <= 512);
            let mut taken: Vec<(u32, UVec2, UVec2)> = Vec::new();
            for slot in slots {
                for (offset, size) in (0..level_count(slot.size)).map(|level| level_rect(slot.size, level)) {
                    let (min, max) = (slot.origin + offset - 1, slot.origin + offset + size + 1);
                    prop_assert!(max.cmple(page_size).all());
                    prop_assert!(!taken.iter().any(|&(page, a, b)| page == slot.page && (min.cmplt(b) & a.cmplt(max)).all()));
                    taken.push((slot.page, min, max));
                }
            }
        }
    }
}
