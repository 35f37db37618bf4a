//! What holds for any car.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_bake::{BakeOptions, Gauge, bake};
use railod_render::TrainOptions;
use railod_tiers::LevelKind;

use crate::train::{Fixture, load};

/// A tank on its side, somewhere on a short car.
fn tank() -> impl Strategy<Value = String> {
    (0.3..1.3, 0.5..5.0, 1.0..2.8, -2.0..2.0, any::<[u8; 3]>()).prop_map(|(radius, length, y, z, [r, g, b])| {
        format!("[MeshBuilder]\nCylinder 60,{radius},{radius},{length}\nRotate 1,0,0,90\nTranslate 0,{y},{z}\nColor {r},{g},{b}\n")
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn baked_levels_load_cleanly_get_cheaper_and_keep_under_the_limit(
        tanks in prop::collection::vec(tank(), 2..5),
        max_error in 0.15..0.5_f32,
    ) {
        let fixture = Fixture::new();
        fixture.write("van/van.b3d", tanks.concat());
        let van = || load(&fixture.path("van/van.b3d"), TrainOptions::default());
        bake(&van().0, &BakeOptions { max_error, ..BakeOptions::default() }, &drop).unwrap();

        let (stock, warnings) = van();
        let kind = &stock.cars[0].kind;
        let (gauge, mut triangles) = (Gauge::new(kind), kind.cost(&kind.levels[0], None).triangles);
        prop_assert!(warnings.is_empty(), "{warnings:?}");
        for level in kind.levels.iter().filter(|level| level.rung.kind == LevelKind::Model) {
            let nearer = std::mem::replace(&mut triangles, kind.cost(level, None).triangles);
            prop_assert!(triangles < nearer && gauge.error(level) < max_error + 0.005);
        }
        prop_assert!(triangles <= 600);
    }
}
