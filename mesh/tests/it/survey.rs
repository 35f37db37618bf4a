use glam::Vec3;
use proptest::prelude::*;
use railod_mesh::{Bounds, Material, Mesh, Side, Survey};

use crate::shapes::vectors;

proptest! {
    #![proptest_config(crate::seeded(32))]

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
