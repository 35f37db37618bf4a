use glam::{Vec2, Vec3};
use railod_lights::{
    Caution, Cone, Light, LightError, LightKind, LightSpec, Power, Shape, Source, Tone, blackbody,
};

fn spec(kind: LightKind) -> LightSpec {
    LightSpec::new(kind, 40.0, Power::Lumens(1000.0))
}

fn spot(change: impl FnOnce(&mut LightSpec)) -> Result<Light, LightError> {
    let mut spec = spec(LightKind::Spot);
    change(&mut spec);
    spec.build([1.0, 2.0, 3.0])
}

#[test]
fn what_is_left_out_takes_its_default() {
    assert_eq!(spot(|_| {}), Ok(Light::new(Shape::Spot, [1.0, 2.0, 3.0], 40.0, 1000.0)));
    let shapes = [LightKind::Line, LightKind::Area, LightKind::Circle]
        .map(|kind| spec(kind).build(Vec3::ZERO).unwrap().shape);
    assert_eq!(
        shapes,
        [
            Shape::Line { length: 1.0 },
            Shape::Area { size: Vec2::ONE },
            Shape::Circle { radius: 0.5 }
        ]
    );
    assert_eq!(
        spot(|it| it.inner_angle = Some(1.2)).unwrap().cone,
        Cone { inner: 1.2, outer: 1.2 }
    );
}

#[test]
fn watts_and_tones_become_flux_and_colour() {
    assert_eq!(
        spot(|it| it.power = Power::Watts(20.0, None)).unwrap().flux,
        Source::Led.flux(20.0)
    );
    let color = |tone| spot(|it| it.tone = Some(tone)).unwrap().color;
    assert_eq!(color(Tone::Rgb(Vec3::new(0.5, 0.25, 0.0))), Vec3::new(1.0, 0.5, 0.0));
    assert_eq!(color(Tone::Kelvin(2700.0)), blackbody(2700.0));
}

#[test]
fn wrong_figures_are_errors() {
    assert_eq!(spot(|it| it.tone = Some(Tone::Kelvin(f32::NAN))), Err(LightError::Kelvin));
    assert_eq!(spot(|it| it.tone = Some(Tone::Rgb(Vec3::NEG_ONE))), Err(LightError::Color));
    assert_eq!(spot(|it| it.power = Power::Watts(-1.0, None)), Err(LightError::Flux));
    assert_eq!(spot(|it| it.inner_radius = Some(50.0)), Err(LightError::InnerRadius));
    assert_eq!(spot(|it| it.outer_angle = Some(4.0)), Err(LightError::Angle));
}

#[test]
fn likely_slips_are_cautions() {
    let cautions = |spec: LightSpec| Vec::from_iter(spec.cautions());
    assert_eq!(cautions(spec(LightKind::Spot)), [Caution::PointsAtSky]);
    assert_eq!(cautions(LightSpec { pitch: Some(0.0), ..spec(LightKind::Spot) }), []);
    let point =
        LightSpec { length: Some(2.0), power: Power::Lumens(1e9), ..spec(LightKind::Point) };
    assert_eq!(cautions(point), [Caution::Capped(1e9), Caution::Unused("length")]);
}
