//! Where each texture goes: on a page, in a strip of a page that repeats, or in a file of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec2Swizzles, Vec4};
use railod_mesh::{Cell, Texture, Vertex, pack};

use super::Subject;
use super::bleed::{Coverage, coverages};
use super::pieces::{Coat, Dialect, Paints};
use crate::atlas::{Paint, Patch, Placed, painted_page};
use crate::png::texture_png;

/// Patches start on multiples of this many texels, so that their first mip maps are the texture's own.
const GRID: usize = 8;
const BORDERS: [usize; 4] = [GRID, 2 * GRID, 4 * GRID, 8 * GRID];
/// Holds sixteen textures of 1024 with their borders. Any card that runs OpenBVE takes 8192 a side.
const PAGE: [usize; 2] = [4352, 4352];
/// Every texture whose side is a power of two, up to this, repeats a whole number of times in a strip.
const STRIP_PAGE: [usize; 2] = [8192, 256];
/// A page's sides are multiples of this, so that halving them leaves its patches where they are.
const PAGE_STEP: usize = 128;
/// A border is wide enough when no more pixels of a view than this are wrong.
const UNSEEN_BLEEDING: f32 = 250.0;
/// With more than this at the widest border, a texture is worth a draw of its own.
const MOST_BLEEDING: f32 = 1200.0;
/// A patch may have this many texels, or half as many again as its texture, to hold its repeats.
const SMALL_PATCH: f32 = 160.0 * 160.0;
/// Or this many, if it cannot be a strip.
const LARGE_PATCH: f32 = 400.0 * 400.0;
/// A larger texture would waste more of a page than its draw is worth.
const LONGEST_PATCH: f32 = 2048.0;
/// A texture that is used in more stretches than this shares a page with others that are everywhere.
const WIDESPREAD: usize = 8;

/// The order of these is the order of drawing. What has a texture of its own is mostly wall or ground,
/// on which the rest may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Layout {
    Own,
    Strips,
    Patches,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Sort {
    layout: Layout,
    dialect: Dialect,
    is_see_through: bool,
    has_night: bool,
}

/// One coat's claim on a page.
struct Wish {
    coat: usize,
    paint: Paint,
    /// Whether `paint` has its u and v exchanged, to repeat down a strip.
    is_turned: bool,
    patch: Patch,
    border: [usize; 2],
}

/// A texture of the copy, by day and by night.
pub(super) struct Sheet {
    sort: Sort,
    size: [usize; 2],
    wishes: Vec<(Wish, Placed)>,
    /// For one that is a coat's own.
    own: Option<usize>,
}

pub(super) struct Sheets {
    sheets: Vec<Sheet>,
    /// By coat: its sheet, and its place among that one's wishes.
    places: Vec<Option<(usize, usize)>>,
}

impl Sheets {
    pub(super) fn new(paints: &Paints, uses: &[(&Subject, &[usize])]) -> Self {
        let (coverages, patches) = (coverages(paints, uses), used_patches(paints, uses));
        let (mut sheets, mut wishes) = (Vec::new(), BTreeMap::<Sort, Vec<Wish>>::new());
        for (index, (coat, patch)) in paints.coats.iter().zip(patches).enumerate() {
            let Some(patch) = patch else { continue };
            let sort = |layout| Sort {
                layout,
                dialect: coat.dialect,
                is_see_through: coat.is_see_through(),
                has_night: coat.paint.textures[1].is_some(),
            };
            match wish(index, coat, patch, &coverages[index]) {
                Some((layout, wish)) => wishes.entry(sort(layout)).or_default().push(wish),
                None => sheets.push(Sheet {
                    sort: sort(Layout::Own),
                    size: [0; 2],
                    wishes: Vec::new(),
                    own: Some(index),
                }),
            }
        }
        for (sort, mut wishes) in wishes {
            // Textures that are seen together lie together, so that a view needs few pages.
            wishes.sort_by_cached_key(|wish| {
                let stretches = &coverages[wish.coat].stretches;
                let routes = stretches.iter().fold(0_u64, |all, it| all | 1 << (it.0 % 64));
                let middle =
                    stretches.iter().map(|it| it.1).sum::<i64>() / stretches.len().max(1) as i64;
                (routes, stretches.len() <= WIDESPREAD * routes.count_ones() as usize, middle)
            });
            while !wishes.is_empty() {
                sheets.push(fill_page(sort, &mut wishes));
            }
        }
        let mut places = vec![None; paints.coats.len()];
        for (number, sheet) in sheets.iter().enumerate() {
            let coats = sheet.own.into_iter().chain(sheet.wishes.iter().map(|(wish, _)| wish.coat));
            coats.enumerate().for_each(|(place, coat)| places[coat] = Some((number, place)));
        }
        Self { sheets, places }
    }

    /// The sheet that a coat lies on.
    pub(super) fn of(&self, coat: usize) -> usize {
        self.places[coat].map_or(0, |(sheet, _)| sheet)
    }

    pub(super) fn is_see_through(&self, sheet: usize) -> bool {
        self.sheets[sheet].sort.is_see_through
    }

    pub(super) fn has_night(&self, sheet: usize) -> bool {
        self.sheets[sheet].sort.has_night
    }

    /// Moves a triangle's texture coordinates to its coat's sheet.
    pub(super) fn moved(
        &self,
        coat: usize,
        paints: &Paints,
        mut corners: [Vertex; 3],
    ) -> [Vertex; 3] {
        let Some((sheet, place)) = self.places[coat] else { return corners };
        let sheet = &self.sheets[sheet];
        let Some((wish, placed)) = sheet.wishes.get(place) else { return corners };
        Patch::under(&mut corners, &paints.coats[coat].paint, f32::MAX);
        let turned = |uv: Vec2| if wish.is_turned { uv.yx() } else { uv };
        corners.map(|corner| Vertex { uv: placed.moved(turned(corner.uv), sheet.size), ..corner })
    }

    /// Its files' names, by day and by night.
    pub(super) fn names(&self, sheet: usize, paints: &Paints) -> [Option<String>; 2] {
        let Sheet { sort, own, .. } = &self.sheets[sheet];
        let has = own.map_or([true, sort.has_night], |coat| {
            paints.coats[coat].paint.textures.each_ref().map(Option::is_some)
        });
        let stem = if own.is_some() { "texture" } else { "page" };
        [0, 1].map(|time| has[time].then(|| format!("{stem}{sheet}{}.png", ["", "_night"][time])))
    }

    /// The alpha that a material on it needs. A page holds that in its texels.
    pub(super) fn alpha(&self, sheet: usize, paints: &Paints) -> f32 {
        self.sheets[sheet].own.map_or(1.0, |coat| paints.coats[coat].paint.tint.w)
    }

    pub(super) fn files(&self, number: usize, paints: &Paints) -> Vec<(String, Vec<u8>)> {
        let Sheet { sort, size, wishes, own } = &self.sheets[number];
        let textures =
            own.map(|coat| paints.coats[coat].paint.textures.clone()).unwrap_or_else(|| {
                let patches: Vec<_> =
                    wishes.iter().map(|(wish, placed)| (&wish.paint, *placed)).collect();
                painted_page(*size, &patches, !sort.is_see_through)
            });
        let named = self.names(number, paints).into_iter().zip(textures);
        let file = |(name, texture): (Option<String>, Option<Arc<Texture>>)| {
            let mut texture = Arc::unwrap_or_clone(texture?);
            // OpenBVE cuts pure black out of any texture that a `.x` file names.
            let is_cut = |pixel: &&mut [u8; 4]| sort.dialect == Dialect::X && pixel[..3] == [0; 3];
            texture.pixels.iter_mut().filter(is_cut).for_each(|pixel| pixel[2] = 1);
            Some((name?, texture_png(&texture)))
        };
        named.filter_map(file).collect()
    }
}

/// By coat, all that the joined objects use of it.
fn used_patches(paints: &Paints, uses: &[(&Subject, &[usize])]) -> Vec<Option<Patch>> {
    let mut patches: Vec<Option<Patch>> = vec![None; paints.coats.len()];
    for (subject, members) in uses {
        let mut objects: Vec<_> =
            members.iter().map(|&it| subject.route.route.placements[it].object).collect();
        objects.sort_unstable();
        objects.dedup();
        let pieces = objects.iter().flat_map(|&object| &subject.pieces[object as usize]);
        for piece in pieces.flat_map(|it| it.joined.iter().chain(&it.glows)) {
            let paint = &paints.coats[piece.coat].paint;
            let own = piece
                .triangles
                .iter()
                .map(|corners| Patch::under(&mut corners.clone(), paint, f32::MAX));
            patches[piece.coat] = own.chain(patches[piece.coat]).reduce(Patch::with);
        }
    }
    patches
}

/// `None` for a coat that keeps its own texture.
fn wish(index: usize, coat: &Coat, used: Patch, coverage: &Coverage) -> Option<(Layout, Wish)> {
    let textures = &coat.paint.textures;
    let size = Some(coat.paint.size().unwrap_or(Vec2::ONE)).filter(|_| !coat.is_apart)?;
    let grid = GRID as f32;
    let from = ((used.from * size + 1e-2) / grid).floor() * grid;
    let texels = ((used.to * size - from - 1e-2) / grid).ceil().max(Vec2::ONE) * grid;
    let patch = Patch { from: from / size, to: (from + texels) / size, density: size };
    let fits = texels.max_element() <= LONGEST_PATCH;
    let border = |texels: Vec2| {
        let bleeding = |border: usize| coverage.bleeding(texels, border as f32);
        // A border wider than the texture costs more memory than a draw is worth.
        let widths =
            BORDERS.into_iter().filter(|&it| it == GRID || it as f32 <= texels.min_element() / 2.0);
        let border = widths.clone().find(|&it| bleeding(it) <= UNSEEN_BLEEDING).or(widths.max())?;
        (bleeding(border) <= MOST_BLEEDING).then_some(border)
    };
    let on_page = || {
        let wish = Wish {
            coat: index,
            paint: coat.paint.clone(),
            is_turned: false,
            patch,
            border: [border(texels)?; 2],
        };
        Some((Layout::Patches, wish))
    };
    if fits && texels.element_product() <= SMALL_PATCH.max(1.5 * size.element_product()) {
        return on_page();
    }
    let strip = |is_turned: bool| {
        let turn = |it: Vec2| if is_turned { it.yx() } else { it };
        let (size, width, height) = (turn(size), turn(texels).x, STRIP_PAGE[1] as f32);
        let is_alike = textures.iter().flatten().all(|texture| turn(texture.size()) == size);
        let repeats =
            coat.paint.repeat[usize::from(!is_turned)] && (height / size.y).fract() == 0.0;
        let border = (is_alike && repeats && width * height <= LARGE_PATCH)
            .then(|| border(Vec2::new(width, f32::INFINITY)))??;
        let (from, to) = (turn(patch.from).with_y(0.0), turn(patch.to).with_y(height / size.y));
        let paint = if is_turned { turned(&coat.paint) } else { coat.paint.clone() };
        let patch = Patch { from, to, density: size };
        Some((Layout::Strips, Wish { coat: index, paint, is_turned, patch, border: [border, 0] }))
    };
    let is_wide = texels.x > texels.y;
    (strip(is_wide).or_else(|| strip(!is_wide)))
        .or_else(|| (fits && texels.element_product() <= LARGE_PATCH).then(on_page)?)
}

/// With u and v exchanged.
fn turned(Paint { textures, repeat: [u, v], tint }: &Paint) -> Paint {
    let turned = |texture: &Arc<Texture>| {
        let (width, height) = (texture.width as usize, texture.height as usize);
        let pixels =
            (0..width * height).map(|at| texture.pixels[at % height * width + at / height]);
        Arc::new(Texture::new(texture.height, texture.width, pixels.collect()))
    };
    let tint: Vec4 = *tint;
    Paint {
        textures: textures.each_ref().map(|it| it.as_ref().map(turned)),
        repeat: [*v, *u],
        tint,
    }
}

/// Takes as many of the first wishes as one page holds.
fn fill_page(sort: Sort, wishes: &mut Vec<Wish>) -> Sheet {
    let largest = if sort.layout == Layout::Strips { STRIP_PAGE } else { PAGE };
    let extent = |wish: &Wish| {
        let border = Vec2::from(wish.border.map(|it| 2.0 * it as f32));
        ((wish.patch.texels() + border) / GRID as f32).round()
    };
    let extents: Vec<Vec2> = wishes.iter().map(extent).collect();
    let packed = |count: usize, size: [usize; 2]| {
        let cells = pack(&extents[..count], size.map(|side| side / GRID), 0, 1.0)?;
        let is_whole =
            |(cell, extent): (&Cell, &Vec2)| cell.size == extent.to_array().map(|it| it as usize);
        cells.iter().zip(&extents).all(is_whole).then_some(cells)
    };
    let mut room = (largest[0] * largest[1] / GRID.pow(2)) as f32;
    let most = extents.iter().take_while(|extent| {
        room -= extent.element_product();
        room >= 0.0
    });
    let counts: Vec<usize> = (1..=most.count()).collect();
    let count = counts.partition_point(|&count| packed(count, largest).is_some()).max(1);
    // The last page of its sort is mostly empty, and is cut down.
    let area: f32 =
        extents[..count].iter().map(|it| it.element_product() * GRID.pow(2) as f32).sum();
    let sides = (1..=largest[0] / PAGE_STEP).map(|steps| steps * PAGE_STEP);
    let sizes =
        sides.map(|side| [side, if sort.layout == Layout::Strips { largest[1] } else { side }]);
    let mut sizes = sizes.filter(|size| (size[0] * size[1]) as f32 >= area);
    let cells = sizes.find_map(|size| packed(count, size)).unwrap_or_default();
    let on_page = |(wish, cell): (Wish, Cell)| {
        let [corner, size] = [cell.corner, cell.size].map(|it| it.map(|units| units * GRID));
        let placed = Placed { patch: wish.patch, cell: Cell { corner, size }, border: wish.border };
        (wish, placed)
    };
    let wishes: Vec<_> = wishes.drain(..count).zip(cells).map(on_page).collect();
    let end =
        |axis: usize| wishes.iter().map(|(_, it)| it.cell.corner[axis] + it.cell.size[axis]).max();
    Sheet {
        sort,
        size: [0, 1].map(|axis| end(axis).unwrap_or(1).next_multiple_of(PAGE_STEP)),
        wishes,
        own: None,
    }
}
