use glam::Vec3;
use proptest::prelude::*;
use railod_mesh::{Bounds, Material, Mesh, Side, Survey, Triangle};

use crate::shapes::vectors;

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn every_line_of_sight_is_in_order_and_the_later_of_two_in_a_plane_is_first(
        corners in prop::collection::vec([vectors(1.0), vectors(1.0), vectors(1.0)], 1..12),
    ) {
        let twice = corners.iter().chain(&corners).map(|&corners| Triangle { two_sided: true, ..Triangle::new(corners) });
        let survey = Survey::of(twice.collect(), Bounds { min: Vec3::splat(-1.1), max: Vec3::splat(1.1) }, Vec3::ZERO);
        for side in Side::ALL {
            survey.visit(side, |_, hits| {
                assert!(hits.is_sorted_by(|a, b| (a.height, a.triangle()) > (b.height, b.triangle())));
                assert_eq!(2 * hits.iter().filter(|hit| hit.triangle() < corners.len()).count(), hits.len());
            });
        }
    }

    #[test]
    fn nested_boxes_are_met_from_the_outermost_and_a_glow_not_at_all(centre in vectors(50.0), half in vectors(1.0)) {
        let sized = |scale: f32| Bounds { min: centre, max: centre }.grown((half.abs() + 0.5) * scale);
        let mut mesh = Mesh::default();
        for (scale, additive) in [(0.5, false), (1.2, true), (1.0, false)] {
            mesh.add_box(Material { additive, ..Material::default() }, sized(scale).min, sized(scale).max);
        }
        let survey = Survey::of(mesh, sized(1.5), Vec3::ZERO);
        let cell = survey.grid.cell_of(centre);
        for side in Side::ALL {
            let hits = survey.hits(side, cell);
            prop_assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.triangle() / 12)), [2, 0]);
            let wall = centre.dot(side.outward()) + (half.abs() + 0.5).dot(side.outward().abs());
            prop_assert!((hits[0].height - wall).abs() < 1e-3);
            prop_assert!(survey.hits(side, [0; 3]).is_empty());
        }
    }
}
