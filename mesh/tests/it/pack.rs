use glam::Vec2;
use proptest::prelude::*;
use railod_mesh::pack;

#[test]
fn cells_are_as_fine_as_asked_and_too_many_are_refused() {
    assert_eq!(pack(&[Vec2::new(2.0, 1.0)], [64, 64], 1, 10.0).unwrap()[0].size, [22, 12]);
    assert_eq!(pack(&[Vec2::ONE; 5], [6, 6], 1, 10.0), None);
    assert_eq!(pack(&[Vec2::ONE], [0, 6], 0, 10.0), None);
    assert_eq!(pack(&[Vec2::ONE], [6, 6], usize::MAX, 10.0), None);
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn packed_cells_fit_and_never_overlap(
        extents in prop::collection::vec(prop::array::uniform2(prop_oneof![40 => -1.0_f32..3.0, 1 => prop::num::f32::ANY]).prop_map(Vec2::from), 1..40),
    ) {
        let cells = pack(&extents, [64, 48], 1, 20.0).expect("forty of the smallest cells fit");
        prop_assert_eq!(cells.len(), extents.len());
        let mut taken = [[false; 64]; 48];
        for cell in cells {
            prop_assert!(cell.size.iter().all(|&side| side >= 3));
            for row in &mut taken[cell.corner[1]..][..cell.size[1]] {
                prop_assert!(row[cell.corner[0]..][..cell.size[0]].iter_mut().all(|texel| !std::mem::replace(texel, true)));
            }
        }
    }
}
