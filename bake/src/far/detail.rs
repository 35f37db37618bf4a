//! Sharing the texels out among the cards, from a sketch of each.

use glam::Vec2;

use super::card::Card;
use super::finish::Finishes;
use super::pages::{BORDER, LONGEST_TILE};
use super::paint::Tile;

/// For all tiles, by day and night. With the gaps between them, that is about a megabyte.
const MOST_TEXELS: usize = 240_000;
/// Each way, to a pixel of the views.
const SKETCH_TEXELS: f32 = 2.0;
/// An edge between colours counts this much beside one of a hole, since filtering softens it.
const COLOR_EDGE: f32 = 0.5;
/// A texel is stretched at most this much each way, along the edges that cross it.
const MOST_STRETCH: f32 = 1.5;
/// Fineness along the car counts this much, since most views foreshorten it.
const LENGTHWISE: f32 = 0.7;
/// The coarsest and finest that a tile gets, in texels a metre, unless a car is too large for that.
const FINENESS: [f32; 2] = [4.0, 32.0];
/// Each try at fitting them is this much coarser than the last.
const COARSER: f32 = 0.97;
/// The first try, at which nearly every tile is at its finest.
const FIRST_SCALE: f32 = 100.0;

fn size_at(card: &Card, fineness: Vec2) -> [usize; 2] {
    (card.size * fineness).ceil().to_array().map(|side| (side as usize).clamp(1, LONGEST_TILE))
}

/// `scale` is the views' pixels to a metre.
pub(super) fn sketch_sizes(cards: &[Card], scale: f32) -> Vec<[usize; 2]> {
    cards.iter().map(|card| size_at(card, Vec2::splat(scale * SKETCH_TEXELS))).collect()
}

/// The part of a sketch that has anything on it, from 0 to 1 across and down.
pub(super) fn painted_part(sketch: &Tile) -> Option<[Vec2; 2]> {
    let [width, height] = sketch.size;
    let painted = (0..width * height).filter(|&texel| sketch.alpha[texel] > 0.0);
    let places = painted.map(|texel| Vec2::new((texel % width) as f32, (texel / width) as f32));
    let ends = places.map(|at| [at, at + 1.0]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some(ends.map(|end| end / Vec2::new(width as f32, height as f32)))
}

/// How many metres of edges a card shows in the mean view, each counted by its contrast: those met
/// going across it, and going down.
pub(super) fn edges_shown(card: &Card, sketch: &Tile) -> Vec2 {
    let Tile { size: [width, height], day, alpha, .. } = sketch;
    let texel = card.size / Vec2::new(*width as f32, *height as f32);
    let step = |a: usize, b: usize| {
        (alpha[a] - alpha[b]).abs()
            + COLOR_EDGE * alpha[a].min(alpha[b]) * (day[a] - day[b]).abs().max_element()
    };
    let mut edges = Vec2::ZERO;
    for (at, cover) in alpha.iter().enumerate() {
        edges.x += if at % width > 0 { step(at, at - 1) * texel.y } else { 0.0 };
        edges.y += if at >= *width { step(at, at - width) * texel.x } else { 0.0 };
        // Glass becomes a pattern of holes.
        edges += cover * (1.0 - cover) * texel.max_element();
    }
    let painted =
        alpha.iter().filter(|cover| **cover > 0.0).count() as f32 * texel.element_product();
    edges * (card.weight / painted).min(1.0)
}

/// Each card's width and height in texels. An edge is out by a share of a texel, so the error in all
/// is least when fineness goes with the cube root of edges over area.
pub(super) fn tile_sizes(cards: &[Card], edges: &[Vec2], finishes: &Finishes) -> Vec<[usize; 2]> {
    let [coarsest, finest] = FINENESS;
    let need = |(card, edges): (&Card, &Vec2)| {
        let ratio = (edges.x + f32::EPSILON) / (edges.y + f32::EPSILON);
        let stretch = ratio.sqrt().clamp(MOST_STRETCH.recip(), MOST_STRETCH);
        Vec2::new(stretch, stretch.recip())
            * (1.0 - (1.0 - LENGTHWISE) * card.lengthwise())
            * (edges.element_sum() / card.size.element_product()).cbrt()
    };
    let needs: Vec<Vec2> = cards.iter().zip(edges).map(need).collect();
    let sizes = |scale: f32| -> Vec<[usize; 2]> {
        let fineness =
            |need: &Vec2| (need * scale).map(|wanted| wanted.max(coarsest.min(scale)).min(finest));
        cards.iter().zip(&needs).map(|(card, need)| size_at(card, fineness(need))).collect()
    };
    let fits = |sizes: &Vec<[usize; 2]>| {
        let texels = |(card, size): (&Card, &[usize; 2])| {
            let [width, height] = size.map(|side| side + 2 * BORDER);
            width * height * (1 + usize::from(finishes.of(card.finish).has_night_texture))
        };
        cards.iter().zip(sizes).map(texels).sum::<usize>() <= MOST_TEXELS
    };
    let scales = std::iter::successors(Some(FIRST_SCALE), |scale| Some(scale * COARSER));
    scales
        .take_while(|scale| *scale > f32::EPSILON)
        .map(sizes)
        .find(fits)
        .unwrap_or_else(|| sizes(0.0))
}
