//! Making each texel of a tile solid or clear, so that no engine has to sort the cards.

use railod_mesh::{CUT_OUT_THRESHOLD, LampPoint};

use super::card::Card;
use super::finish::Finish;
use super::paint::{Tile, texel_at};

/// A texel with less cover than the first is clear, and one with more than the second solid. A rare
/// speck would show more than the error that it mends.
const PARTLY: [f32; 2] = [0.1, 0.85];
/// A card is made solid if its holes come to less than this share of it,
const SMALL_SHARE: f32 = 0.02;
/// and to less than this many square metres. It can then lie on a solid page.
const SMALL_AREA: f32 = 0.1;
/// A lamp up to this many metres behind glass gets a hole.
const DEEPEST_LAMP: f32 = 0.5;
/// Floyd and Steinberg's steps across and down, and their weights.
const DIFFUSION: [(isize, usize, f32); 4] = [(1, 0, 7.0), (-1, 1, 3.0), (0, 1, 5.0), (1, 1, 1.0)];

/// What rounding leaves over is passed on, so that tinted glass and thin bars hide as much from afar
/// as they should.
pub(super) fn cut(tile: &mut Tile, card: &Card, lamps: &[LampPoint]) {
    if card.finish == Finish::Shadow {
        return;
    }
    let ([width, height], cover) = (tile.size, &mut tile.alpha);
    let is_partial = |cover: &f32| (PARTLY[0]..PARTLY[1]).contains(cover);
    let open = 1.0 - cover.iter().sum::<f32>() / cover.len() as f32;
    if open < SMALL_SHARE && open * card.size.element_product() < SMALL_AREA {
        cover.fill(1.0);
        return;
    }
    for lamp in card.lamp_places(lamps).filter(|lamp| (-DEEPEST_LAMP..0.0).contains(&lamp.z)) {
        let texel = &mut cover[texel_at(lamp.truncate(), [width, height])];
        if is_partial(texel) {
            *texel = 0.0;
        }
    }
    let partial: Vec<bool> = cover.iter().map(is_partial).collect();
    for at in 0..cover.len() {
        let wanted = cover[at];
        cover[at] = f32::from(wanted >= CUT_OUT_THRESHOLD);
        if partial[at] {
            let neighbours = DIFFUSION.into_iter().filter_map(|(across, down, weight)| {
                let (x, y) = ((at % width).wrapping_add_signed(across), at / width + down);
                (x < width && y < height && partial[y * width + x]).then(|| (y * width + x, weight))
            });
            let weights: f32 = neighbours.clone().map(|(_, weight)| weight).sum();
            let left = wanted - cover[at];
            neighbours.for_each(|(next, weight)| cover[next] += left * weight / weights);
        }
    }
}
