//! Laying the cards' tiles out in textures, each with a material.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use railod_mesh::{Cell, Material, Mesh, Texture, Vertex};

use super::card::Card;
use super::finish::{Finish, Finishes, Shading};
use super::paint::{CORNERS, Tile};

/// Each tile's edge is repeated this far, to keep its neighbours out of the first mip maps.
pub(super) const BORDER: usize = 2;
/// With its borders, it fits a page of 1024, which any simulator takes.
pub(super) const LONGEST_TILE: usize = 1024 - 2 * BORDER;
/// A page's sides are multiples of this, so that it halves evenly.
const PAGE_STEP: usize = 8;
/// Solid cards get pages of their own while OpenBVE's draws stay within this. Holes cannot then bleed
/// into them.
const MOST_DRAWS: usize = 6;
/// OpenBVE draws a blended texture once rather than twice if its colour has any alpha.
const NEARLY_SOLID: f32 = 254.0 / 255.0;
/// Between tiles: a dull colour, and solid, so that no hole bleeds from it into the mip maps.
const GAP: Vec4 = Vec4::new(0.3, 0.3, 0.3, 1.0);

/// The cards of one material, and their places in its textures.
struct Page {
    finish: Finish,
    shading: Shading,
    size: [usize; 2],
    cells: Vec<(usize, Cell)>,
}

pub(super) struct Pages<'a> {
    cards: &'a [Card],
    pages: Vec<Page>,
}

impl Page {
    /// Lays tiles on shelves, the tallest first. `pack` would shrink them, and wastes much of a page
    /// on strips as long as these.
    fn new(
        mut members: Vec<usize>,
        tiles: &[Tile],
        finish: Finish,
        shading: Shading,
    ) -> Option<Self> {
        let size = |card: &usize| tiles[*card].size.map(|side| side + 2 * BORDER);
        members.sort_by_key(|card| std::cmp::Reverse((size(card)[1], size(card)[0])));
        let longest = members.iter().map(|card| size(card)[0]).max()?;
        let shelved = |width: usize| {
            // Each shelf's next free corner.
            let (mut shelves, mut height) = (Vec::<[usize; 2]>::new(), 0);
            let mut cells = Vec::new();
            for card in &members {
                let size = size(card);
                let shelf = shelves.iter().position(|free| free[0] + size[0] <= width);
                let shelf = shelf.unwrap_or_else(|| {
                    shelves.push([0, height]);
                    height += size[1];
                    shelves.len() - 1
                });
                cells.push((*card, Cell { corner: shelves[shelf], size }));
                shelves[shelf][0] += size[0];
            }
            Self { finish, shading, size: [width, height.next_multiple_of(PAGE_STEP)], cells }
        };
        let area: usize = members.iter().map(size).map(|[width, height]| width * height).sum();
        let narrowest = longest.max(area.isqrt()).next_multiple_of(PAGE_STEP);
        let widths = (narrowest..=narrowest.max(LONGEST_TILE)).step_by(PAGE_STEP);
        widths.map(shelved).min_by_key(|page| page.size[0] * page.size[1])
    }

    fn texture(&self, tiles: &[Tile], colors: impl Fn(&Tile) -> &[Vec3]) -> Arc<Texture> {
        let [width, height] = self.size;
        let unused = if self.finish == Finish::Shadow { Vec4::ZERO } else { GAP };
        let mut texels = vec![unused; width * height];
        for &(card, Cell { corner: [left, top], size }) in &self.cells {
            let (tile, colors) = (&tiles[card], colors(&tiles[card]));
            let within =
                |at: usize, axis: usize| at.saturating_sub(BORDER).min(tile.size[axis] - 1);
            for y in 0..size[1] {
                for x in 0..size[0] {
                    let from = within(y, 1) * tile.size[0] + within(x, 0);
                    texels[(top + y) * width + left + x] = colors[from].extend(tile.alpha[from]);
                }
            }
        }
        Arc::new(Texture::from_stored(width as u32, height as u32, texels))
    }
}

impl<'a> Pages<'a> {
    /// Cards with nothing on them are left out.
    pub(super) fn new(cards: &'a [Card], tiles: &[Tile], finishes: &Finishes) -> Self {
        let sorted = Finish::ALL.map(|finish| {
            let shows = |&card: &usize| {
                cards[card].finish == finish && tiles[card].alpha.iter().any(|alpha| *alpha > 0.0)
            };
            let is_solid = |&card: &usize| {
                finish == Finish::Shadow || tiles[card].alpha.iter().all(|alpha| *alpha >= 1.0)
            };
            (0..cards.len()).filter(shows).partition::<Vec<_>, _>(is_solid)
        });
        let fewest = |(solid, holed): &(Vec<usize>, Vec<usize>)| match holed.is_empty() {
            true => usize::from(!solid.is_empty()),
            false => 2,
        };
        let mut draws: usize = sorted.iter().map(fewest).sum();
        let mut pages = Vec::new();
        for (finish, (mut solid, mut holed)) in Finish::ALL.into_iter().zip(sorted) {
            if !solid.is_empty() && !holed.is_empty() {
                draws += 1;
                if draws > MOST_DRAWS {
                    holed.append(&mut solid);
                }
            }
            let page = |members| Page::new(members, tiles, finish, finishes.of(finish));
            pages.extend([solid, holed].into_iter().filter_map(page));
        }
        Self { cards, pages }
    }

    /// For each triangle of the [`mesh`](Self::mesh), its card and that card's shading.
    pub(super) fn triangles(&self) -> Vec<(usize, Shading)> {
        let cards =
            self.pages.iter().flat_map(|page| page.cells.iter().map(|cell| (cell.0, page.shading)));
        cards.flat_map(|card| [card; 2]).collect()
    }

    pub(super) fn mesh(&self, tiles: &[Tile]) -> Mesh {
        let mut mesh = Mesh::default();
        let floats = |pair: [usize; 2]| Vec2::from_array(pair.map(|at| at as f32));
        for page in &self.pages {
            let material = Material {
                emissive: page.shading.emissive,
                // As it will be once it is read back.
                unlit: page.shading.has_night_texture,
                day: Some(page.texture(tiles, |tile| &tile.day)),
                night: page
                    .shading
                    .has_night_texture
                    .then(|| page.texture(tiles, |tile| &tile.night)),
                ..Material::plain(page.shading.color.extend(if page.finish == Finish::Shadow {
                    NEARLY_SOLID
                } else {
                    1.0
                }))
            };
            let halves = |&(card, cell): &(usize, Cell)| {
                let (tile, origin) = (&tiles[card], floats(cell.corner) + BORDER as f32);
                let corner = |at: usize| Vertex {
                    position: self.cards[card].point(CORNERS[at]),
                    normal: tile.normals[at],
                    uv: (origin + CORNERS[at] * floats(tile.size)) / floats(page.size),
                };
                [[0, 1, 2].map(corner), [0, 2, 3].map(corner)]
            };
            mesh.add(material, page.cells.iter().flat_map(halves));
        }
        mesh
    }
}
