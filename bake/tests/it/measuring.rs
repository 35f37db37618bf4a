use railod_bake::{CLASS_COLORS, Gauge, to_png};
use railod_mesh::Mesh;
use railod_tiers::LevelKind;

use crate::train::Fixture;

#[test]
fn error_grows_as_detail_goes_and_baked_models_beat_the_box() {
    let stock = Fixture::new().load("train");
    let kind = &stock.cars[0].kind;
    let gauge = Gauge::new(kind);
    let [full, tier1, stand_in] = [0, 1, 3].map(|level| gauge.error_at(&kind.levels[level], 200.0));
    let errors = [&gauge.replaced(), &gauge.far_model(), &Mesh::default()]
        .map(|model| gauge.model_error(model, 200.0));
    assert_eq!((full, kind.levels[3].rung.kind), (0.0, LevelKind::StandIn));
    assert!(
        [tier1, errors[0], errors[1]].iter().all(|&error| error < 0.2 && error < stand_in),
        "{tier1} {errors:?} {stand_in}"
    );
    assert!(errors[0] < errors[1] && stand_in < errors[2], "{errors:?} {stand_in}");
}

#[test]
fn the_pictures_for_a_report() {
    let stock = Fixture::new().load("train");
    let kind = &stock.cars[0].kind;
    let gauge = Gauge::new(kind);
    let [same, different] = [0, 3].map(|level| gauge.compare(&kind.levels[level]).unwrap());
    assert!(
        same.full == same.level
            && same.error_map.pixels.iter().all(|pixel| pixel.iter().all(|channel| *channel < 8))
    );
    assert!(
        different.full != different.level
            && different.error_map.pixels.iter().any(|pixel| pixel[0] > 60)
    );

    let classes = gauge.classes(400).unwrap();
    assert!((300..600).contains(&classes.size.x), "{}", classes.size.x);
    assert_eq!(CLASS_COLORS[4].0, "lamp");
    assert!(
        classes.pixels.iter().any(|&[red, _, blue]| red > blue.saturating_add(80)),
        "no lamp shows"
    );
    assert_eq!(
        image::load_from_memory(&to_png(&classes)).unwrap().into_rgb8().as_raw(),
        classes.pixels.as_flattened()
    );
}
