use glam::{UVec2, Vec3};
use railod_bake::{CLASS_COLORS, Gauge};
use railod_models::linear_to_srgb;
use railod_render::{Camera, Gpu, Options, Placement, Renderer, Sky, World, tone_map};
use railod_standin::{self as standin, Lens, Scene};
use railod_tiers::{LevelKind, Preset};

use crate::train::Fixture;

#[test]
fn the_rasteriser_draws_what_the_gpu_draws() {
    let stock = Fixture::new().load("train");
    let mut world = World::new(&Options::new(Preset::Balanced));
    world.environment.background = Some(Sky::DAY.horizon);
    let train = world.add_train(&stock.cars[..1], Placement::new(Default::default(), 0.0));
    let origin = world.cars(train).next().unwrap().1.origin;
    let mut scene = Scene::default();
    stock.cars[0].kind.exterior().placed().add_to(&mut scene, |_| true, |_| None);
    let mut renderer = Renderer::headless(&Gpu::headless().expect("an adapter"));

    for (azimuth, elevation) in [(1.0, 0.3), (-2.2, 0.02)] {
        let (target, toward) = (Vec3::Y * 1.8, Camera::orbit_direction(azimuth, elevation));
        let position = target + toward * 9.0;
        let camera = Camera::looking_at(
            origin + position.as_dvec3(),
            origin + target.as_dvec3(),
            0.8,
            UVec2::new(320, 200),
        );
        let gpu = renderer.picture(world.frame(&camera, 0.0)).unwrap().pixels;

        let camera = standin::Camera::new(
            position,
            -toward,
            Lens::Perspective(camera.focal_length()),
            [320, 200],
        );
        let shade = |fragment: &standin::Fragment| {
            tone_map(fragment.lit_by(Sky::DAY.light(fragment.normal)))
        };
        let frame = standin::render(&scene, &camera.enlarged(4), shade).shrunk(4);
        let over_sky = |(color, coverage): (&Vec3, &f32)| {
            (color + Sky::DAY.horizon * (1.0 - coverage)).to_array().map(linear_to_srgb)
        };
        let ours: Vec<[u8; 3]> = frame.values.iter().zip(&frame.coverage).map(over_sky).collect();
        let apart = |a: [u8; 3], b: [u8; 3]| {
            (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
        };
        // Edges are anti-aliased differently, so they need only be roughly alike.
        let is_edge = |pixel: usize| {
            [pixel - 320, pixel - 1, pixel + 1, pixel + 320]
                .iter()
                .any(|&next| apart(ours[next], ours[pixel]) > 3)
        };
        let unlike = (320..ours.len() - 320)
            .filter(|&pixel| apart(ours[pixel], gpu[pixel]) > if is_edge(pixel) { 48 } else { 3 })
            .count();
        let covered = frame.coverage.iter().filter(|coverage| **coverage > 0.0).count();
        assert!(covered > 8000 && unlike * 100 < covered, "{unlike} of {covered} pixels differ");
    }
}

#[test]
fn error_grows_as_detail_goes_and_baked_models_beat_the_box() {
    let stock = Fixture::new().load("train");
    let kind = &stock.cars[0].kind;
    let gauge = Gauge::new(kind);
    let [full, tier1, stand_in] = [0, 1, 3].map(|level| gauge.error_at(&kind.levels[level], 200.0));
    let (middle, far) = (gauge.middle_model(), gauge.far_model());
    let errors = [&middle, &far, &Scene::default()].map(|model| gauge.model_error(model, 200.0));
    assert_eq!((full, kind.levels[3].rung.kind), (0.0, LevelKind::StandIn));
    assert!(
        [tier1, errors[0], errors[1]].iter().all(|&error| error < 0.2 && error < stand_in),
        "{tier1} {errors:?} {stand_in}"
    );
    assert!(errors[0] < errors[1] && stand_in < errors[2], "{errors:?} {stand_in}");
    assert!(middle.triangles.len() * 3 < gauge.replaced().triangles.len());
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
    assert!((300..600).contains(&classes.width), "{}", classes.width);
    assert_eq!(CLASS_COLORS[4].0, "lamp");
    assert!(
        classes.pixels.iter().any(|&[red, _, blue]| red > blue.saturating_add(80)),
        "no lamp shows"
    );
    assert_eq!(
        image::load_from_memory(&classes.to_png()).unwrap().into_rgb8().as_raw(),
        classes.pixels.as_flattened()
    );
}
