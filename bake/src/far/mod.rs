//! The far model: a cloud of cut-out cards (Décoret et al., 2003), fitted to views of the car.
//!
//! Nothing here knows a wall from a wheel. Whatever shows most from outside gets the truest planes.

mod card;
mod cluster;
mod detail;
mod facet;
mod finish;
mod fit;
mod holes;
mod pages;
mod paint;
mod views;

use railod_mesh::{Bounds, LampPoint, Mesh};
use rayon::prelude::*;

use self::card::Card;
use self::finish::Finishes;
use self::pages::Pages;
use self::paint::{Painter, Tile};
use self::views::Views;
use crate::Cancel;

/// A model of at most `most_triangles` that stands for `car` and leaves `lamps` in sight. Empty if
/// nothing shows near `body`, or if it is cancelled.
pub(crate) fn far_model(
    car: &Mesh,
    body: Bounds,
    lamps: &[LampPoint],
    most_triangles: usize,
    cancel: &Cancel,
) -> Mesh {
    cards_for(car, body, lamps, most_triangles, cancel).unwrap_or_default()
}

fn cards_for(
    car: &Mesh,
    body: Bounds,
    lamps: &[LampPoint],
    most_triangles: usize,
    cancel: &Cancel,
) -> Option<Mesh> {
    cancel.check().ok()?;
    let views = Views::of(car, body)?;
    cancel.check().ok()?;
    let mut facets = facet::facets(car, &views);
    let finishes = Finishes::sort(&mut facets);
    let groups = cluster::groups(&facets, most_triangles / 2);
    let mut cards: Vec<Card> =
        groups.into_iter().filter_map(|group| Card::new(group, &facets, views.space)).collect();
    let paint = |cards: &[Card], sizes: Vec<[usize; 2]>| -> Vec<Tile> {
        let painter = Painter::new(car, &facets, cards, &finishes);
        sizes.into_par_iter().enumerate().map(|(card, size)| painter.tile(card, size)).collect()
    };

    cancel.check().ok()?;
    let sketches = paint(&cards, detail::sketch_sizes(&cards, views.scale));
    let mut edges = Vec::new();
    for (card, sketch) in cards.iter_mut().zip(&sketches) {
        edges.push(detail::edges_shown(card, sketch));
        if let Some(part) = detail::painted_part(sketch) {
            card.trim(part);
        }
    }
    let mut tiles = paint(&cards, detail::tile_sizes(&cards, &edges, &finishes));
    for (card, tile) in cards.iter_mut().zip(&mut tiles) {
        card.uncover(lamps);
        holes::cut(tile, card, lamps);
    }
    let pages = Pages::new(&cards, &tiles, &finishes);
    cancel.check().ok()?;
    fit::fit(&mut tiles, &cards, &pages, &views);
    Some(pages.mesh(&tiles))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use railod_mesh::Material;

    use super::*;

    const BODY: Bounds = Bounds { min: Vec3::new(-1.0, 1.0, -2.0), max: Vec3::new(1.0, 3.0, 2.0) };

    fn far_model(car: &Mesh, body: Bounds, lamps: &[LampPoint], most_triangles: usize) -> Mesh {
        super::far_model(car, body, lamps, most_triangles, &Cancel::default())
    }

    fn van() -> Mesh {
        let mut van = Mesh::default();
        van.add_box(Material::default(), BODY.min, BODY.max);
        van
    }

    #[test]
    fn bad_geometry_and_tiny_budgets_give_a_sound_model() {
        for bad in [f32::NAN, f32::INFINITY, 1e30, -9e4, 0.0] {
            let mut car = van();
            car.add_box(Material::plain(Vec3::splat(bad).extend(1.0)), [bad; 3], [2.0; 3]);
            car.vertices[0].normal = Vec3::splat(bad);
            car.triangles[1] = [0, 1, u32::MAX];
            let lamp = LampPoint { position: Vec3::splat(bad), facing: Vec3::Z };
            let odd = Bounds { min: Vec3::splat(bad), ..BODY };
            for (body, most) in [(BODY, 0), (BODY, 5), (odd, 40)] {
                let far = far_model(&car, body, &[lamp], most);
                assert!(far.triangles.len() <= most, "{bad}");
                assert!(
                    far.vertices.iter().all(|it| (it.position + it.normal).is_finite()),
                    "{bad}"
                );
            }
        }
        assert_eq!(far_model(&Mesh::default(), BODY, &[], 540), Mesh::default());
        assert_eq!(far_model(&van(), BODY, &[], 540).triangles.len(), 12);
    }

    #[test]
    fn a_lamp_that_flattening_would_bury_stays_in_sight() {
        let mut car = van();
        car.add_box(Material::default(), [-1.0, 1.0, 2.0], [0.3, 3.0, 2.06]);
        let lamp = LampPoint { position: Vec3::new(0.6, 2.0, 2.005), facing: Vec3::Z };
        let is_buried = |lamps: &[LampPoint]| {
            let far = far_model(&car, BODY, lamps, 10);
            far.faces().any(|face| {
                face.crossing(lamp.position + Vec3::Z, Vec3::NEG_Z).is_some_and(|hit| hit.0 < 1.0)
            })
        };
        assert!(is_buried(&[]) && !is_buried(&[lamp]));
    }
}
