//! Making an image smaller so that its colour keys and its kind of alpha still hold.

use railod_mesh::{Alpha, Texture};

pub(super) fn rgb([r, g, b, _]: [u8; 4]) -> [u8; 3] {
    [r, g, b]
}

/// The image, halved some times in one step.
pub(super) fn reduced(image: &Texture, keys: &[[u8; 3]], halvings: u32) -> Texture {
    let Texture { width, height, ref pixels, alpha, .. } = *image;
    let [new_width, new_height] = [width, height].map(|side| (side >> halvings).max(1));
    let sources = |at: u32, from: u32, to: u32| {
        let edge = |at: u32| (u64::from(at) * u64::from(from) / u64::from(to)) as usize;
        edge(at)..edge(at + 1)
    };
    let (mut small, mut block) = (Vec::new(), Vec::new());
    for y in 0..new_height {
        for x in 0..new_width {
            block.clear();
            for row in sources(y, height, new_height) {
                block.extend(&pixels[row * width as usize..][sources(x, width, new_width)]);
            }
            small.push(merged(&block, keys, alpha));
        }
    }
    Texture::new(new_width, new_height, small)
}

/// A key is kept exactly where it fills most of the block, and never mixed into another colour.
fn merged(block: &[[u8; 4]], keys: &[[u8; 3]], kind: Alpha) -> [u8; 4] {
    let alpha =
        block.iter().map(|texel| u64::from(texel[3])).sum::<u64>() as f64 / block.len() as f64;
    // A cut-out that gained soft edges would cost more under OpenBVE's Performance transparency.
    let alpha =
        if kind == Alpha::Partial { alpha.round() as u8 } else { 255 * u8::from(alpha >= 127.5) };
    let count = |key: &[u8; 3]| block.iter().filter(|&&texel| rgb(texel) == *key).count();
    let is_cut = 2 * keys.iter().map(count).sum::<usize>() > block.len();
    let key = keys.iter().filter(|_| is_cut).max_by_key(|key| count(key));
    let [r, g, b] = key.copied().unwrap_or_else(|| apart_from(keys, mean(block, keys)));
    [r, g, b, alpha]
}

/// Clear texels count a little, so that a block of them keeps the colour that filtering spreads.
fn mean(block: &[[u8; 4]], keys: &[[u8; 3]]) -> [u8; 3] {
    let (mut sums, mut total) = ([0_u64; 3], 0);
    for texel in block.iter().filter(|&&texel| !keys.contains(&rgb(texel))) {
        let weight = 255 * u64::from(texel[3]) + 1;
        sums = std::array::from_fn(|channel| sums[channel] + weight * u64::from(texel[channel]));
        total += weight;
    }
    sums.map(|sum| ((sum + total / 2) / total.max(1)) as u8)
}

/// A mean that falls on a key would open a hole.
fn apart_from(keys: &[[u8; 3]], [r, g, b]: [u8; 3]) -> [u8; 3] {
    let mut near = (0..=u8::MAX).map(|bits| [r, g, b ^ bits]);
    near.find(|color| !keys.contains(color)).unwrap_or([r, g, b])
}

/// The texture that a model with this key makes of an image.
pub(super) fn keyed(image: &Texture, key: Option<[u8; 3]>) -> Texture {
    let cut = |&texel: &[u8; 4]| if Some(rgb(texel)) == key { [0; 4] } else { texel };
    Texture::new(image.width, image.height, image.pixels.iter().map(cut).collect())
}
