//! From each light's blocks of clusters to each cluster's list of lights.

/// How many words [`Block::pack`] takes.
pub(crate) const PACKED_WORDS: usize = 3;

/// A box of clusters.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// Its lowest-numbered cluster.
    pub(crate) first: u32,
    /// Columns, rows and slices, each from 1 to 255.
    pub(crate) size: [u32; 3],
}

impl Block {
    #[inline]
    pub(crate) fn len(self) -> u32 {
        self.size.iter().product()
    }

    #[inline]
    pub(crate) fn pack(self, light: u32) -> [u32; PACKED_WORDS] {
        let [columns, rows, slices] = self.size;
        [light, self.first, columns | rows << 8 | slices << 16]
    }

    #[inline]
    fn unpack(&[light, first, size]: &[u32; PACKED_WORDS]) -> (u32, Self) {
        (light, Self { first, size: [0, 8, 16].map(|shift| size >> shift & 0xff) })
    }
}

/// `blocks` run from the last light to the first. `offsets` has a place for each cluster and one more.
pub(crate) fn fill_lists(
    [across, down, _]: [u32; 3],
    blocks: &[[u32; PACKED_WORDS]],
    offsets: &mut [u32],
    lists: &mut [u32],
) {
    let strides = [1, across, across * down];
    measure_lists(strides, blocks, offsets);
    // Each offset now ends its list, and filling from there leaves the lights in rising order.
    for (light, Block { first, size: [columns, rows, slices] }) in blocks.iter().map(Block::unpack)
    {
        let (mut cluster, mut column, mut row) = (first, 0, 0);
        // One loop, not three: most blocks are tiny, and each loop's end is mispredicted.
        for _ in 0..columns * rows * slices {
            offsets[cluster as usize] -= 1;
            lists[offsets[cluster as usize] as usize] = light;
            column += 1;
            let next_row = u32::from(column == columns);
            row += next_row;
            let next_slice = u32::from(row == rows);
            cluster += 1 + next_row * (across - columns) + next_slice * across * (down - rows);
            column *= 1 - next_row;
            row *= 1 - next_slice;
        }
    }
}

/// Sets each offset to where its list ends, by marking each block's eight corners and summing
/// along each axis in turn: a summed-area table, backwards.
fn measure_lists(strides: [u32; 3], blocks: &[[u32; PACKED_WORDS]], offsets: &mut [u32]) {
    let past_end = offsets.len() - 1;
    offsets.fill(0);
    for (_, block) in blocks.iter().map(Block::unpack) {
        let [x, y, z] = core::array::from_fn(|axis| block.size[axis] * strides[axis]);
        for (corners, sign) in [([0, x + y, x + z, y + z], 1), ([x, y, z, x + y + z], -1)] {
            for corner in corners {
                let mark = &mut offsets[past_end.min((block.first + corner) as usize)];
                *mark = mark.wrapping_add_signed(sign);
            }
        }
    }
    for stride in strides.map(|stride| stride as usize) {
        for cluster in stride..past_end {
            offsets[cluster] = offsets[cluster].wrapping_add(offsets[cluster - stride]);
        }
    }
    offsets[past_end] = 0;
    let mut end = 0;
    for offset in offsets {
        end += *offset;
        *offset = end;
    }
}
