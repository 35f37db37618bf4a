//! From what was seen to a textured model.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec4};
use railod_mesh::{Cell, Material, Mesh, Scan, Texture, Vertex, pack, srgb};

use super::gather::{EvenLight, Seen, Sight, Texel};
use super::layout::{Layout, Role};
use crate::look::brightness;
use crate::quads::{halves, triangles};

/// The sheet that every chart shares. Lit windows take a second one, below it.
const SHEET: [usize; 2] = [1024, 256];
/// Texels round each chart, so that the first mip maps do not mix neighbours.
const BORDER: usize = 3;
/// The views are drawn at 4 cm, so finer texels would add nothing.
const MOST_TEXELS_A_METRE: f32 = 32.0;
/// How far lit windows stand out from the hull.
const PANE_OFFSET: f32 = 0.015;
/// A texel is lit if this share of its brightness is emission. Authors give paint a little too.
const LIT_SHARE: f32 = 0.2;
/// A fainter glow, in linear light, is lost in the light of a night sky.
const FAINTEST_PANE: f32 = 0.012;
/// A face with fewer lit texels has less than a small window, and is not worth two triangles.
const FEWEST_LIT_TEXELS: usize = 30;

struct Face {
    corners: [Vertex; 4],
    role: Role,
}

/// The far model's faces, placed on the sheet.
pub(super) struct Painter {
    faces: Vec<Face>,
    cells: Vec<Cell>,
}

/// Whether a texel owes enough to emission that it should shine in the dark.
fn is_lit(look: &Sight) -> bool {
    brightness(look.glow) > (LIT_SHARE * brightness(look.color)).max(FAINTEST_PANE)
}

impl Painter {
    pub(super) fn new(layout: &Layout) -> Option<Self> {
        let extents: Vec<Vec2> = layout.charts.iter().map(|chart| chart.extent()).collect();
        let cells = pack(&extents, SHEET, BORDER, MOST_TEXELS_A_METRE)?;
        let mut faces = Vec::new();
        for ((chart, cell), extent) in layout.charts.iter().zip(&cells).zip(extents) {
            let origin = Vec2::from_array(cell.corner.map(|at| (at + BORDER) as f32));
            let scale = Vec2::from_array(cell.size.map(|side| (side - 2 * BORDER) as f32)) / extent;
            faces.extend(chart.faces.iter().map(|&(quad, places)| {
                let (positions, normal) = (layout.quads.corners(quad), layout.quads.normal(quad));
                let corner = |index: usize| Vertex {
                    position: positions[index],
                    normal,
                    uv: origin + places[index] * scale,
                };
                Face { corners: [0, 1, 2, 3].map(corner), role: chart.role }
            }));
        }
        Some(Self { faces, cells })
    }

    /// Every texel whose middle lies on a face.
    pub(super) fn texels(&self) -> Vec<Texel> {
        let mut texels = Vec::new();
        for (number, Face { corners, role }) in self.faces.iter().enumerate() {
            for half in halves([0, 1, 2, 3]) {
                let on_sheet = half.map(|corner: usize| corners[corner].uv.as_dvec2().extend(1.0));
                let Some(scan) = Scan::new(on_sheet, true, SHEET) else { continue };
                for (x, y) in scan.spans().flat_map(|(y, span)| span.map(move |x| (x, y))) {
                    let mut weights = [0.0; 4];
                    half.iter()
                        .zip(scan.weights(x, y).to_array())
                        .for_each(|(&corner, weight)| weights[corner] = weight);
                    texels.push(Texel {
                        index: y * SHEET[0] + x,
                        face: (number, weights),
                        position: corners
                            .iter()
                            .zip(weights)
                            .map(|(corner, weight)| corner.position * weight)
                            .sum(),
                        normal: corners[0].normal,
                        role: *role,
                        seen: Seen::default(),
                    });
                }
            }
        }
        texels
    }

    /// Gives each corner the mean normal of the real surface near it, so that the sun falls on both alike.
    fn fit_normals(&mut self, texels: &[Texel]) {
        let mut sums = vec![[Vec3::ZERO; 4]; self.faces.len()];
        for texel in texels.iter().filter(|texel| !texel.role.is_card() || texel.seen.is_solid()) {
            let Some(look) = texel.seen.look() else { continue };
            let (face, weights) = texel.face;
            sums[face]
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum += look.normal * weight * weight);
        }
        for (face, sums) in self.faces.iter_mut().zip(sums) {
            face.corners
                .iter_mut()
                .zip(sums)
                .for_each(|(corner, sum)| corner.normal = sum.normalize_or(corner.normal));
        }
    }

    fn normal_at(&self, texel: &Texel) -> Vec3 {
        let (face, weights) = texel.face;
        let corners = self.faces[face].corners.iter().zip(weights);
        corners.map(|(corner, weight)| corner.normal * weight).sum::<Vec3>().normalize_or(Vec3::Y)
    }

    /// A sheet of the given texels, each spread over the unpainted ones near it in its cell.
    fn sheet(&self, painted: impl Iterator<Item = (usize, Vec4)>) -> Vec<Vec4> {
        let mut sheet: Vec<Option<Vec4>> = vec![None; SHEET[0] * SHEET[1]];
        painted.for_each(|(index, color)| sheet[index] = Some(color));
        let whole = Cell { corner: [0, 0], size: SHEET };
        for &Cell { corner: [left, top], size: [width, height] } in
            self.cells.iter().chain([&whole])
        {
            let (columns, rows) = (left..left + width, top..top + height);
            let places = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
            let mut front: VecDeque<_> =
                places.filter(|(x, y)| sheet[y * SHEET[0] + x].is_some()).collect();
            while let Some((x, y)) = front.pop_front() {
                let color = sheet[y * SHEET[0] + x];
                for (x, y) in
                    [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
                {
                    if columns.contains(&x)
                        && rows.contains(&y)
                        && sheet[y * SHEET[0] + x].is_none()
                    {
                        sheet[y * SHEET[0] + x] = color;
                        front.push_back((x, y));
                    }
                }
            }
        }
        sheet.into_iter().map(|texel| texel.unwrap_or(Vec4::W)).collect()
    }

    /// The hull's faces with the most lit texels, up to `most` of them.
    fn lit_faces(&self, texels: &[Texel], most: usize) -> Vec<usize> {
        let mut counts = vec![0; self.faces.len()];
        let lit = texels.iter().filter(|texel| {
            !texel.role.is_card() && texel.seen.look().is_some_and(|look| is_lit(&look))
        });
        lit.for_each(|texel| counts[texel.face.0] += 1);
        let mut faces: Vec<usize> =
            (0..counts.len()).filter(|&face| counts[face] >= FEWEST_LIT_TEXELS).collect();
        faces.sort_by_key(|&face| core::cmp::Reverse(counts[face]));
        faces.truncate(most);
        faces
    }

    /// The finished model, with as many lit panes as `most_triangles` leaves room for.
    pub(super) fn finish(
        mut self,
        texels: &[Texel],
        light: &EvenLight,
        most_triangles: usize,
    ) -> Mesh {
        self.fit_normals(texels);
        let mut shows: Vec<bool> = self.faces.iter().map(|face| !face.role.is_card()).collect();
        texels
            .iter()
            .filter(|texel| texel.seen.is_solid())
            .for_each(|texel| shows[texel.face.0] = true);
        let shown =
            || self.faces.iter().zip(&shows).filter(|(_, shows)| **shows).map(|(face, _)| face);
        let used = shown().flat_map(|face| triangles(face.corners)).count();
        let panes = self.lit_faces(texels, most_triangles.saturating_sub(used) / 2);

        let looks = || texels.iter().map(|texel| (texel, texel.seen.look()));
        let mut colors = self.sheet(looks().filter_map(|(texel, look)| {
            let is_solid = !texel.role.is_card() || texel.seen.is_solid();
            let color = look.map(|look| look.color / light.on(self.normal_at(texel)));
            // The holes of a card are painted even where nothing was seen.
            Some((
                texel.index,
                color.or((!is_solid).then_some(Vec3::ZERO))?.extend(is_solid.into()),
            ))
        }));
        let lit = looks()
            .filter_map(|(_, look)| look.filter(is_lit))
            .fold((Vec3::ZERO, Vec3::ZERO), |sum, look| (sum.0 + look.glow, sum.1 + look.color));
        let emissive = Vec3::splat((brightness(lit.0) / brightness(lit.1)).min(1.0));
        if !panes.is_empty() {
            colors.extend(self.sheet(looks().filter_map(|(texel, look)| {
                let color =
                    look?.color / (light.on(self.normal_at(texel)) + emissive).min(Vec3::ONE);
                Some((texel.index, color.extend(is_lit(&look?).into())))
            })));
        }

        let size = Vec2::new(SHEET[0] as f32, (colors.len() / SHEET[0]) as f32);
        let stored = colors.into_iter().map(|color| srgb::encode(color.truncate()).extend(color.w));
        let day = Some(Arc::new(Texture::from_stored(size.x as u32, size.y as u32, stored)));
        let material = Material { day, ..Material::default() };
        let placed = |face: &Face| {
            triangles(face.corners.map(|corner| Vertex { uv: corner.uv / size, ..corner }))
        };
        let pane = |&face: &usize| {
            let corners = self.faces[face].corners;
            let [a, b, c, d] = corners.map(|corner| corner.position);
            let offset = (c - a).cross(d - b).normalize_or_zero() * PANE_OFFSET;
            let below = Vec2::Y * SHEET[1] as f32;
            triangles(corners.map(|corner| Vertex {
                position: corner.position + offset,
                uv: (corner.uv + below) / size,
                ..corner
            }))
        };
        let mut mesh = Mesh::default();
        mesh.add(material.clone(), shown().filter(|face| !face.role.is_card()).flat_map(placed));
        mesh.add(
            Material { two_sided: true, ..material.clone() },
            shown().filter(|face| face.role.is_card()).flat_map(placed),
        );
        mesh.add(Material { emissive, ..material }, panes.iter().flat_map(pane));
        mesh
    }
}
