use glam::Vec3;
use railod_lights::*;

use crate::assert_near;

#[test]
fn the_brightest_light_is_1_607_suns_and_0_643_at_40_percent_of_its_radius() {
    for flux in [200_000.0, 1e9] {
        let light = Light::new(Shape::Point, Vec3::ZERO, 1000.0, flux);
        assert_near(light.prepared().brightness(Vec3::ZERO), 1.607, 5e-4);
        assert_near(light.prepared().brightness(Vec3::NEG_Y * 400.0), 0.643, 5e-4);
        assert_eq!((light.capped_flux(), light.is_capped()), (200_000.0, flux > 200_000.0));
    }
}

#[test]
fn nothing_is_lit_inside_the_inner_radius_or_beyond_the_radius() {
    let lit = [1.9, 2.0, 9.9, 10.0, f32::NAN].map(|distance| falloff(distance, 2.0, 10.0) > 0.0);
    assert_eq!(lit, [false, true, true, false, false]);
}

#[test]
fn sources_and_temperatures_have_their_figures() {
    let names = [
        "Edison",
        "fluorescent",
        "halogen",
        "LED",
        "mercury-vapor",
        "metal-halide",
        "sodium-high",
        "sodium-low",
    ];
    let flux = names.map(|name| Source::from_name(name).unwrap().flux(2.0));
    assert_eq!(flux, [35.0, 150.0, 48.0, 200.0, 130.0, 190.0, 400.0, 260.0]);
    let kelvin = Temperature::ALL.map(|t| Temperature::from_name(t.name()).unwrap().kelvin());
    assert_eq!(kelvin, [1500.0, 2800.0, 3700.0, 5000.0, 5500.0, 6500.0, 7500.0]);
}

/// The table integrates Planck's law against the CIE 1931 observer, at 1 nm.
#[test]
fn colours_agree_with_plancks_law() {
    let mut worst = 0f32;
    for line in include_str!("blackbody.csv").lines().skip(1) {
        let row: Vec<f32> = line.split(',').map(|field| field.parse().unwrap()).collect();
        worst = worst.max((blackbody(row[0]) - Vec3::from_slice(&row[1..])).abs().max_element());
    }
    assert!(worst > 0.0 && worst < 0.005, "{worst}");
    assert_eq!([f32::NAN, 0.0, 1e9].map(blackbody), [1000.0, 1000.0, 12_000.0].map(blackbody));
}

#[test]
fn the_cone_follows_gltf_and_narrow_beams_stay_whole() {
    let cone = Cone::from_degrees(20.0, 40.0);
    for (degrees, share) in [(19f32, 1.0), (25.0, 0.652_451), (35.0, 0.093_535), (41.0, 0.0)] {
        assert_near(cone.factor(degrees.to_radians()), share, 1e-5);
    }
    assert_eq!(Cone::from_degrees(0.5, 1.0).factor(0.0), 1.0);
}

#[test]
fn lumens_candela_and_lux_convert() {
    let beam = Cone::from_degrees(20.0, 40.0).solid_angle();
    assert_near(lumens_from_candela(100.0, beam), 74.261, 1e-3);
    assert_near(candela_from_lumens(1256.637, Cone::ALL_ROUND.solid_angle()), 100.0, 1e-3);
    assert_eq!((lux_from_candela(100.0, 5.0), candela_from_lux(4.0, 5.0)), (4.0, 100.0));
}
