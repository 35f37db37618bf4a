use core::fmt;

use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::lists::{Block, PACKED_WORDS, fill_lists};
use crate::volume::{Cell, Volume};
use crate::{Frustum, PreparedLight};

const MAX_SLICES: usize = 64;
const MAX_TILES: u32 = 255;

/// A light over this few tiles gets its whole box: testing each cluster would save little.
const FEW_TILES: u32 = 9;

/// The view cut into screen tiles and exponential depth slices, each with its own list of lights.
///
/// A shader finds a fragment's cluster like this, with `pixel` from the top left and `depth` along
/// view space's +Z:
///
/// ```wgsl
/// let tile = min(vec2u(pixel / viewport * vec2f(counts.xy)), counts.xy - 1u);
/// let slice = u32(clamp(log2(depth) * depth_scale + depth_bias, 0.0, f32(counts.z - 1u)));
/// let cluster = (slice * counts.y + tile.y) * counts.x + tile.x;
/// for (var i = offsets[cluster]; i < offsets[cluster + 1u]; i++) { shade(lights[indices[i]]); }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClusterGrid {
    frustum: Frustum,
    counts: [u32; 3],
    /// The screen's centre in tiles, twice over.
    middle: Vec4,
    /// In x / z and y / z. Rows run down the screen, so its y is negative.
    tile_size: Vec2,
    /// One over that, twice over.
    tiles_per_tangent: Vec4,
    depth_scale: f32,
    depth_bias: f32,
    /// Where each slice ends. From the last slice on, that is infinity.
    slice_ends: [f32; MAX_SLICES],
}

/// The slices given to [`ClusterGrid::assign`] were too short, and hold nothing useful.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterOverflow {
    /// How long `offsets` must be.
    pub offsets_needed: usize,
    /// How long `indices` must be. That is more than the lists take: its tail is working space.
    pub indices_needed: usize,
}

impl fmt::Display for ClusterOverflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offsets_needed, indices_needed } = self;
        write!(
            f,
            "the clusters need room for {offsets_needed} offsets and {indices_needed} indices"
        )
    }
}

impl core::error::Error for ClusterOverflow {}

impl ClusterGrid {
    /// `counts` are tiles across and down, at most 255 each, and slices, at most 64.
    ///
    /// Slices grow evenly in ratio from `near` to the frustum's far distance. The first also takes
    /// everything nearer, and the last everything farther, so a `near` of a few metres wastes least.
    pub fn new(frustum: &Frustum, [across, down, slices]: [u32; 3], near: f32) -> Self {
        let slices = slices.clamp(1, MAX_SLICES as u32);
        let near = if near > 1e-3 { near.min(1e6) } else { 1e-3 };
        let far = frustum.far.min(near * 1e6).max(near * 2.0);
        let depth_scale = slices as f32 / libm::log2f(far / near);
        let slice_ends = core::array::from_fn(|slice| match slice as u32 + 1 {
            next if next < slices => near * libm::exp2f(next as f32 / depth_scale),
            _ => f32::INFINITY,
        });
        let [across, down] = [across, down].map(|tiles| tiles.clamp(1, MAX_TILES));
        let middle = Vec2::new(across as f32, down as f32) / 2.0;
        let tile_size = frustum.tangents * Vec2::new(1.0, -1.0) / middle;
        Self {
            frustum: *frustum,
            counts: [across, down, slices],
            middle: middle.xyxy(),
            tile_size,
            tiles_per_tangent: tile_size.recip().xyxy(),
            depth_scale,
            depth_bias: -libm::log2f(near) * depth_scale,
            slice_ends,
        }
    }

    /// Tiles across, tiles down, and slices.
    pub fn counts(&self) -> [u32; 3] {
        self.counts
    }

    /// How many clusters there are. `offsets` needs one more than this.
    pub fn cluster_count(&self) -> usize {
        self.counts.iter().product::<u32>() as usize
    }

    /// Slices for each doubling of depth.
    pub fn depth_scale(&self) -> f32 {
        self.depth_scale
    }

    /// The slice at a depth of one metre, before clamping.
    pub fn depth_bias(&self) -> f32 {
        self.depth_bias
    }

    /// The cluster at a depth and a place on the screen, from (0, 0) at the top left to (1, 1).
    pub fn cluster_at(&self, screen: Vec2, depth: f32) -> usize {
        let [across, down, slices] = self.counts;
        let column = ((screen.x * across as f32) as u32).min(across - 1);
        let row = ((screen.y * down as f32) as u32).min(down - 1);
        let slice =
            ((libm::log2f(depth) * self.depth_scale + self.depth_bias) as u32).min(slices - 1);
        ((slice * down + row) * across + column) as usize
    }

    /// Lists, for each cluster, every light that may light a point in it. None is ever dropped.
    ///
    /// Cluster `c` gets `indices[offsets[c]..offsets[c + 1]]`: places in `lights`, in rising order.
    /// Returns how much of `indices` the lists take.
    pub fn assign(
        &self,
        lights: &[PreparedLight],
        offsets: &mut [u32],
        indices: &mut [u32],
    ) -> Result<usize, ClusterOverflow> {
        // Each light becomes blocks of clusters, which wait at the tail of `indices` while the
        // lists are measured.
        let (mut block_count, mut total) = (0, 0);
        let mut free_blocks = indices.as_rchunks_mut().1.iter_mut().rev();
        for (light, index) in lights.iter().zip(0..).filter(|(light, _)| light.radius > 0.0) {
            self.cover(&Volume::new(light, &self.frustum.to_view), |block| {
                block_count += 1;
                total += block.len() as usize;
                if let Some(words) = free_blocks.next() {
                    *words = block.pack(index);
                }
            });
        }
        let offsets_needed = self.cluster_count() + 1;
        let indices_needed = total + PACKED_WORDS * block_count;
        if offsets.len() < offsets_needed || indices.len() < indices_needed {
            return Err(ClusterOverflow { offsets_needed, indices_needed });
        }
        let (lists, blocks) = indices.split_at_mut(indices.len() - PACKED_WORDS * block_count);
        fill_lists(self.counts, blocks.as_chunks().0, &mut offsets[..offsets_needed], lists);
        Ok(total)
    }

    /// Calls `found` with blocks that hold every cluster the volume touches, each once.
    #[inline]
    fn cover(&self, volume: &Volume, mut found: impl FnMut(Block)) {
        let (min, max) = volume.bounds();
        let sides = Vec4::new(min.x, max.y, max.x, min.y) * self.tiles_per_tangent;
        let mut near = min.z.max(1e-6);
        let Some(whole) = self.tiles_under(sides, near, max.z) else { return };
        let slice_at = |depth| self.slice_ends.partition_point(|&end| end < depth) as u32;
        let (first_slice, last_slice) = (slice_at(near), slice_at(max.z));
        if whole.len() <= FEW_TILES {
            return found(self.block(whole, first_slice, last_slice));
        }
        for slice in first_slice..=last_slice {
            let far = self.slice_ends[slice as usize].min(max.z);
            let tiles = self.tiles_under(sides, near, far);
            if let Some(tiles) = tiles.filter(|tiles| tiles.len() <= FEW_TILES) {
                found(self.block(tiles, slice, slice));
            } else if let Some(tiles) = tiles {
                for row in tiles.top..=tiles.bottom {
                    let touches =
                        |&column: &u32| !volume.misses(&self.cell(column, row, near, far));
                    let mut columns = tiles.left..tiles.right + 1;
                    if let Some(left) = columns.find(touches) {
                        let right = columns.rfind(touches).unwrap_or(left);
                        found(self.block(
                            Tiles { left, right, top: row, bottom: row },
                            slice,
                            slice,
                        ));
                    }
                }
            }
            near = far;
        }
    }

    /// The tiles under a box between two depths. `sides` are its left, top, right and bottom, in
    /// tiles from the screen's centre at a depth of one.
    #[inline]
    fn tiles_under(&self, sides: Vec4, near: f32, far: f32) -> Option<Tiles> {
        let (at_near, at_far) = (sides / near + self.middle, sides / far + self.middle);
        let (low, high) = (at_near.min(at_far).xyxy(), at_near.max(at_far).zwzw());
        let visible = (low.cmplt(2.0 * self.middle) & high.cmpge(Vec4::ZERO)).all() && near <= far;
        let edges =
            Vec4::new(low.x, low.y, high.x, high.y).max(Vec4::ZERO).min(2.0 * self.middle - 1.0);
        let [left, top, right, bottom] = edges.to_array().map(|tile| u32::from(tile as u8));
        (visible && left <= right && top <= bottom).then_some(Tiles { left, top, right, bottom })
    }

    #[inline]
    fn cell(&self, column: u32, row: u32, near: f32, far: f32) -> Cell {
        let tile = Vec2::new(column as f32, row as f32) + 0.5 - self.middle.xy();
        Cell { centre: tile * self.tile_size, half_size: self.tile_size.abs() / 2.0, near, far }
    }

    #[inline]
    fn block(&self, tiles: Tiles, first_slice: u32, last_slice: u32) -> Block {
        let [across, down, _] = self.counts;
        Block {
            first: (first_slice * down + tiles.top) * across + tiles.left,
            size: [tiles.right - tiles.left, tiles.bottom - tiles.top, last_slice - first_slice]
                .map(|span| span + 1),
        }
    }
}

/// A rectangle of tiles, all four edges included.
#[derive(Clone, Copy)]
struct Tiles {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Tiles {
    fn len(self) -> u32 {
        (self.right - self.left + 1) * (self.bottom - self.top + 1)
    }
}
