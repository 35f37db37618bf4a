use core::fmt;

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::volume::{Cell, Volume};
use crate::{Frustum, PreparedLight};

const MAX_SLICES: usize = 64;
const MAX_TILES: u32 = 255;

/// Up to this many tiles in a slice, testing each costs more than shading it needlessly.
const FEW_TILES: u32 = 4;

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
        Self {
            frustum: *frustum,
            counts: [across.clamp(1, MAX_TILES), down.clamp(1, MAX_TILES), slices],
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
        // Each light becomes runs of neighbouring clusters, which wait at the tail of `indices`
        // while the lists are measured.
        let offsets_needed = self.cluster_count() + 1;
        let offsets = offsets.get_mut(..offsets_needed).unwrap_or_default();
        offsets.fill(0);
        let (mut run_count, mut total) = (0, 0);
        let mut free_runs = indices.as_rchunks_mut::<3>().1.iter_mut().rev();
        for (index, light) in lights.iter().enumerate().filter(|(_, light)| light.radius > 0.0) {
            self.for_each_run(&Volume::new(light, &self.frustum.to_view), |first, end| {
                run_count += 1;
                total += (end - first) as usize;
                if let Some(run) = free_runs.next() {
                    *run = [index as u32, first, end];
                }
            });
        }
        let indices_needed = total + 3 * run_count;
        if offsets.is_empty() || indices.len() < indices_needed {
            return Err(ClusterOverflow { offsets_needed, indices_needed });
        }

        let (lists, runs) = indices.split_at_mut(indices.len() - 3 * run_count);
        let runs = runs.as_chunks::<3>().0;
        for &[_, first, end] in runs {
            offsets[first as usize] = offsets[first as usize].wrapping_add(1);
            offsets[end as usize] = offsets[end as usize].wrapping_sub(1);
        }
        let (mut length, mut list_end) = (0u32, 0);
        for offset in offsets.iter_mut() {
            length = length.wrapping_add(*offset);
            list_end += length;
            *offset = list_end;
        }
        // The last light comes first, so filling each list from its end leaves it in order.
        for &[light, first, end] in runs {
            for offset in &mut offsets[first as usize..end as usize] {
                *offset -= 1;
                lists[*offset as usize] = light;
            }
        }
        Ok(total)
    }

    /// Calls `run(first, end)` for each row of clusters that the volume touches.
    #[inline]
    fn for_each_run(&self, volume: &Volume, mut run: impl FnMut(u32, u32)) {
        let (min, max) = volume.bounds();
        let [across, down, _] = self.counts;
        let tiles = Vec2::new(across as f32, down as f32);
        // Rows run down the screen, against y.
        let tile_size = Vec2::new(2.0, -2.0) * self.frustum.tangents / tiles;
        let (middle, last_tile) = ((tiles / 2.0).extend(0.0).extend(0.0).xyxy(), tiles - 1.0);
        let sides =
            Vec4::new(min.x, max.y, max.x, min.y) / tile_size.extend(0.0).extend(0.0).xyxy();

        let mut near = min.z.max(1e-6);
        let mut slice = self.slice_ends.partition_point(|&end| end <= near);
        while near < max.z {
            let far = self.slice_ends[slice].min(max.z);
            let (at_near, at_far) = (sides / near + middle, sides / far + middle);
            let (low, high) = (at_near.min(at_far).xy(), at_near.max(at_far).zw());
            if low.cmplt(tiles).all() && high.cmpge(Vec2::ZERO).all() {
                let (low, high) = (low.max(Vec2::ZERO), high.min(last_tile));
                let [left, top, right, bottom] =
                    [low.x, low.y, high.x, high.y].map(|tile| tile as u32);
                let few = (right + 1).saturating_sub(left) * (bottom + 1).saturating_sub(top)
                    <= FEW_TILES;
                for row in top..bottom + 1 {
                    let touches = |&column: &u32| {
                        let tile = Vec2::new(column as f32, row as f32) + 0.5 - tiles / 2.0;
                        let half_size = tile_size.abs() / 2.0;
                        few || !volume.misses(&Cell {
                            centre: tile * tile_size,
                            half_size,
                            near,
                            far,
                        })
                    };
                    let mut columns = left..right + 1;
                    if let Some(first) = columns.find(touches) {
                        let last = columns.rfind(touches).unwrap_or(first);
                        let row_start = (slice as u32 * down + row) * across;
                        run(row_start + first, row_start + last + 1);
                    }
                }
            }
            (near, slice) = (far, slice + 1);
        }
    }
}
