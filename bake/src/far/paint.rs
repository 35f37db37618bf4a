//! Painting a card with the facets that it stands for.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec3A, Vec4};
use railod_mesh::{
    Camera, Fragment, Lens, Mesh, RenderOptions, Surface, TimeOfDay, Vertex, render_supersampled,
    srgb,
};

use super::card::Card;
use super::facet::Facet;
use super::finish::Finishes;
use super::views::even_sky;

/// Each way, in a texel.
const SAMPLES: usize = 2;
/// The cosine within which a card takes in a neighbour's facets, so that no crack opens between them.
const ALIKE: f32 = 0.6;
/// A card that is less far in front of another, in metres, may lose to it in a depth buffer.
const CLEARLY_IN_FRONT: f32 = 0.002;

/// Seams are drawn this many metres behind a card, under all of its paint.
const SEAM_DEPTH: f32 = 10.0;

/// A card's corners, clockwise from its top left.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// A card's texels, in rows from the top. Colours are stored values.
pub(super) struct Tile {
    pub(super) size: [usize; 2],
    pub(super) day: Vec<Vec3>,
    pub(super) night: Vec<Vec3>,
    pub(super) alpha: Vec<f32>,
    /// The normals that light its [`CORNERS`].
    pub(super) normals: [Vec3; 4],
}

/// The index of the texel at a [place](Card::place), in a tile of some size.
#[inline]
pub(super) fn texel_at(place: Vec2, size: [usize; 2]) -> usize {
    let along = |axis: usize| ((place[axis] * size[axis] as f32) as usize).min(size[axis] - 1);
    along(1) * size[0] + along(0)
}

/// What a facet does on a card.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is the card's own, or lies in its plane.
    Paint,
    /// It has another finish, whose card would be hidden.
    Hole,
    /// The surface goes on there, so a texel that reaches it is solid and no crack opens.
    Seam,
}

/// What shows at a point.
#[derive(Clone, Copy, Default)]
struct Look {
    /// Stored values, and how much of the point belongs to this card.
    day: Vec4,
    night: Vec3A,
    /// The normal that lights it, and how much of the point is a [`Role::Seam`].
    normal: Vec4,
}

impl Add for Look {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            day: self.day + other.day,
            night: self.night + other.night,
            normal: self.normal + other.normal,
        }
    }
}

impl Mul<f32> for Look {
    type Output = Self;

    #[inline]
    fn mul(self, by: f32) -> Self {
        Self { day: self.day * by, night: self.night * by, normal: self.normal * by }
    }
}

pub(super) struct Painter<'a> {
    car: &'a Mesh,
    facets: &'a [Facet<'a>],
    cards: &'a [Card],
    finishes: &'a Finishes,
    /// Each facet's card.
    owners: Vec<Option<usize>>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        car: &'a Mesh,
        facets: &'a [Facet<'a>],
        cards: &'a [Card],
        finishes: &'a Finishes,
    ) -> Self {
        let mut owners = vec![None; facets.len()];
        for (index, card) in cards.iter().enumerate() {
            card.facets.iter().for_each(|&facet| owners[facet] = Some(index));
        }
        Self { car, facets, cards, finishes, owners }
    }

    /// What a facet does on a card, if anything.
    fn role(&self, facet: usize, index: usize) -> Option<Role> {
        let (card, owner, facet) = (&self.cards[index], self.owners[facet], &self.facets[facet]);
        if owner == Some(index) {
            return Some(Role::Paint);
        }
        if facet.normal.dot(card.normal) < ALIKE {
            return None;
        }
        let offsets = Vec3::from(facet.corners.map(|corner| card.place(corner).z.abs()));
        let is_in_plane = offsets.max_element() <= card.reach;
        if facet.finish != card.finish {
            let middle = facet.corners.iter().sum::<Vec3>() / 3.0;
            let lead = card.place(middle).z - self.cards[owner?].place(middle).z;
            (is_in_plane && lead < CLEARLY_IN_FRONT).then_some(Role::Hole)
        } else if facet.is_glass {
            // Glass on two cards would tint twice.
            (is_in_plane && owner.is_none()).then_some(Role::Paint)
        } else if is_in_plane {
            Some(Role::Paint)
        } else {
            (offsets.min_element() <= card.reach).then_some(Role::Seam)
        }
    }

    fn looks(&self, index: usize, size: [usize; 2]) -> Vec<Look> {
        let card = &self.cards[index];
        let subject = |facet: usize| Some((&self.facets[facet], self.role(facet, index)?));
        let subjects: Vec<_> = (0..self.facets.len()).filter_map(subject).collect();
        let extent = Vec2::from_array(size.map(|side| side as f32));
        let mesh = flattened(self.car, &subjects, card, extent);
        let camera = Camera::new(Vec3::ZERO, Vec3::Z, Lens::Orthographic(1.0), size);
        let [day, night] = [TimeOfDay::Day, TimeOfDay::Night].map(even_sky);
        let shade = |fragment: &Fragment<'_>| {
            match subjects[fragment.triangle].1 {
                Role::Hole => return Look::default(),
                Role::Seam => return Look { normal: Vec4::W, ..Look::default() },
                Role::Paint => {}
            }
            let color = srgb::encode(fragment.lit_by(day.light(fragment.normal)));
            Look {
                day: color.extend(1.0),
                night: srgb::encode(fragment.lit_by(night.light(fragment.normal))).into(),
                normal: fragment.normal.extend(0.0),
            }
        };
        let draw = |time| {
            let options = RenderOptions { time, ..RenderOptions::default() };
            render_supersampled(&mesh, &camera, SAMPLES, options, shade).values
        };
        let mut looks = draw(TimeOfDay::Day);
        if mesh.surfaces.iter().any(|surface| surface.material.night.is_some()) {
            for (look, dark) in looks.iter_mut().zip(draw(TimeOfDay::Night)) {
                if dark.day.w > 0.0 {
                    look.night = dark.night * (look.day.w / dark.day.w);
                }
            }
        }
        looks
    }

    /// Its colours have the light divided out, and its alpha is how much of each texel is covered.
    pub(super) fn tile(&self, index: usize, size: [usize; 2]) -> Tile {
        let (card, looks) = (&self.cards[index], self.looks(index, size));
        let shares = |texel: usize| {
            let at = Vec2::new((texel % size[0]) as f32, (texel / size[0]) as f32) + 0.5;
            let at = at / Vec2::from_array(size.map(|side| side as f32));
            CORNERS.map(|corner| (1.0 - (at - corner).abs()).element_product())
        };
        let mut sums = [Vec3::ZERO; 4];
        for (texel, look) in looks.iter().enumerate().filter(|(_, look)| look.day.w > 0.0) {
            for (sum, share) in sums.iter_mut().zip(shares(texel)) {
                // The power keeps each corner to the normals near it, so a curve stays curved.
                *sum += look.normal.truncate() * share.powi(4);
            }
        }
        let normals = sums.map(|sum| sum.normalize_or(card.normal));

        let shading = self.finishes.of(card.finish);
        let [day, night] = [TimeOfDay::Day, TimeOfDay::Night].map(even_sky);
        let colors = |(texel, look): (usize, &Look)| {
            if look.day.w <= 0.0 {
                return (Vec3::ZERO, Vec3::ZERO);
            }
            let normal: Vec3 = normals.iter().zip(shares(texel)).map(|(n, share)| n * share).sum();
            let normal = normal.normalize_or(card.normal);
            let unlit = |stored: Vec3, light: Vec3| {
                srgb::encode(srgb::decode(stored / look.day.w) / shading.under(light))
            };
            (
                unlit(look.day.truncate(), day.light(normal)),
                unlit(look.night.into(), night.light(normal)),
            )
        };
        let (day, night) = looks.iter().enumerate().map(colors).unzip();
        let alpha = looks
            .iter()
            .map(|look| if look.day.w > 0.0 { look.day.w + look.normal.w } else { 0.0 })
            .collect();
        Tile { size, day, night, alpha, normals }
    }
}

/// Facets as a card sees them: in texels from its middle, and metres behind it.
fn flattened(car: &Mesh, facets: &[(&Facet<'_>, Role)], card: &Card, extent: Vec2) -> Mesh {
    let mut mesh = Mesh::default();
    let mut last = None;
    for (index, (facet, role)) in facets.iter().enumerate() {
        mesh.vertices.extend(facet.face.corners().map(|corner| {
            let place = card.place(corner.position);
            let at = (place.truncate() - 0.5) * extent;
            let depth = if *role == Role::Seam { SEAM_DEPTH } else { -place.z };
            Vertex { position: Vec3::new(at.x, -at.y, depth), ..corner }
        }));
        if !car.colors.is_empty() {
            mesh.colors.extend(facet.face.indices().map(|vertex| car.color(vertex)));
        }
        mesh.triangles.push([0, 1, 2].map(|corner| 3 * index as u32 + corner));
        let material = facet.face.material;
        match mesh.surfaces.last_mut().filter(|_| last == Some(std::ptr::from_ref(material))) {
            Some(surface) => surface.triangles.end += 1,
            None => mesh.surfaces.push(Surface {
                material: material.clone(),
                triangles: index..index + 1,
                faces: 1,
            }),
        }
        last = Some(std::ptr::from_ref(material));
    }
    mesh
}
