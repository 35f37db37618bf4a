//! Images compressed in blocks of 4 x 4 pixels, as ACE and DDS files hold them.

/// A block's pixels, row by row.
pub(super) type Tile = [[u8; 4]; 16];

/// Runs one of `bcdec_rs`'s RGBA decoders.
pub(super) fn tile(decoder: fn(&[u8], &mut [u8], usize), block: &[u8]) -> Tile {
    let mut tile = Tile::default();
    decoder(block, tile.as_flattened_mut(), 16);
    tile
}

/// Blocks may overhang the right and bottom edges. `None` if `data` is cut short.
pub(super) fn expand<const BYTES: usize>(
    data: &[u8],
    width: usize,
    height: usize,
    decode: impl Fn(&[u8; BYTES]) -> Tile,
) -> Option<Vec<[u8; 4]>> {
    let across = width.div_ceil(4);
    let blocks = data.as_chunks().0.get(..across * height.div_ceil(4))?;
    let mut pixels = vec![[0; 4]; width * height];
    for (index, block) in blocks.iter().enumerate() {
        let (left, top) = (index % across * 4, index / across * 4);
        let shown = (width - left).min(4);
        for (y, row) in (top..height).zip(decode(block).as_chunks::<4>().0) {
            pixels[y * width + left..][..shown].copy_from_slice(&row[..shown]);
        }
    }
    Some(pixels)
}
