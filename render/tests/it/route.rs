//! A route is shaded as OpenBVE shades it.

use std::f32::consts::FRAC_PI_4;
use std::path::Path;

use railod_models::MemoryFiles;
use railod_models::route::Chance;
use railod_render::{Picture, World};
use railod_tiers::Preset;

use crate::fixtures::*;

/// The sun is straight behind the camera.
const SUN: &str = "Route.LightDirection 0;0";

/// The driver's view of a model that stands some way ahead, at the height of the eyes.
fn view(settings: &str, track: &str, model: &str, distance: u32) -> Picture {
    let text = format!(
        "{SUN}\n{settings}\nStructure.FreeObj(0) a.csv\nTexture.Background(0) sky.png\nWith Track\n0, .Height 0{track}\n\
         {distance}, .FreeObj 0;0;0;2.8\n"
    );
    let files = MemoryFiles::new()
        .with("Railway/Route/a.csv", text)
        .with("Railway/Object/a.csv", format!("{model}\nScaleAll,{0},{0},1", distance / 10))
        .with(
            "Railway/Object/sky.png",
            png(2, 64, |_, y| if y < 48 { [0, 0, 200, 255] } else { [0, 100, 0, 255] }),
        );
    let depot = depot(files, Preset::Off);
    let route = depot.route(Path::new("Railway/Route/a.csv"), Chance::First).unwrap();
    assert_eq!(depot.loader().take_diagnostics(), []);
    let mut world = World::new(depot.options());
    world.set_route(Some(&route));
    picture(world.frame(&route.camera(0.0, FRAC_PI_4, [64, 64]), 0.0))
}

#[track_caller]
fn assert_pixel(picture: &Picture, row: usize, expected: [u8; 3]) {
    let pixel = picture.pixels[row * 64 + 32];
    assert!(
        pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
        "{pixel:?}, not {expected:?}"
    );
}

#[test]
fn light_is_summed_on_stored_values_and_clamped_after_the_colour() {
    // Ambient and sun come to 1.4.
    assert_pixel(&view("", "", &panel(0.0, 1.0, "SetColor,100,200,255"), 10), 32, [140, 255, 255]);
}

#[test]
fn the_dark_dims_all_but_what_is_emissive() {
    let dusk = "Route.AmbientLight 80;80;80\nRoute.DirectionalLight 0;0;0";
    assert_pixel(&view(dusk, "", &panel(0.0, 1.0, ""), 10), 32, [52; 3]);
    assert_pixel(
        &view(dusk, "", &panel(0.0, 1.0, "SetEmissiveColor,100,0,0"), 10),
        32,
        [180, 80, 80],
    );
}

#[test]
fn fog_mixes_stored_values_and_hides_the_background() {
    let picture = view("", ", .Fog 0;200;200;0;0", &panel(0.0, 1.0, "SetColor,0,0,0"), 100);
    assert_pixel(&picture, 32, [100, 0, 0]);
    assert_pixel(&picture, 10, [200, 0, 0]);
}

#[test]
fn the_background_lies_behind_what_is_within_the_viewing_distance_and_the_rest_is_cut_off() {
    let white = panel(0.0, 1.0, "");
    assert_pixel(&view("", "", &white, 590), 28, [255; 3]);
    let beyond = view("", "", &white, 610);
    assert_pixel(&beyond, 28, [0, 0, 200]);
    assert_pixel(&beyond, 36, [0, 100, 0]);
}

#[test]
fn near_glass_in_a_cell_is_blended_from_the_farthest_whatever_its_order() {
    let (near, far) =
        (panel(0.0, 1.0, "SetColor,255,0,0,128"), panel(1.0, 1.0, "SetColor,0,255,0,128"));
    for model in [format!("{near}{far}"), format!("{far}{near}")] {
        assert_pixel(&view("", "", &model, 10), 29, [128, 64, 50]);
    }
}
