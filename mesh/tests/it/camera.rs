use glam::{Vec2, Vec3};
use proptest::prelude::*;
use railod_mesh::{Bounds, Camera, Lens};

use crate::shapes::vectors;

fn cameras() -> impl Strategy<Value = Camera> {
    let lens = prop_oneof![
        (0.3_f32..2.0).prop_map(Lens::Perspective),
        (5.0_f32..50.0).prop_map(Lens::Orthographic)
    ];
    (vectors(20.0), vectors(1.0), lens, [50_usize..400, 50_usize..400], vectors(20.0)).prop_map(
        |(position, forward, lens, size, shift)| Camera {
            shift: shift.truncate(),
            ..Camera::new(position, forward, lens, size)
        },
    )
}

/// The point that a pixel shows at some distance.
fn point(camera: &Camera, pixel: Vec2, distance: f32) -> Vec3 {
    let (start, along) = camera.ray(pixel);
    camera.position.as_vec3() + start + along * distance
}

#[test]
fn right_is_right_and_up_is_up() {
    let camera = Camera::looking_at([0.0; 3], [0.0, 0.0, 1.0], 90_f32.to_radians(), [200, 100]);
    let at = camera.projector()(Vec3::new(1.0, 1.0, 2.0));
    assert!(at.abs_diff_eq(Vec3::new(125.0, 25.0, 2.0), 1e-3), "{at}");
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn rays_projections_and_the_volume_agree(camera in cameras(), place in vectors(1.5), distance in 5.0_f32..100.0) {
        let screen = place.truncate();
        let pixel = (screen * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * camera.size.as_vec2();
        let point = point(&camera, pixel, distance);
        prop_assert!(camera.projector()(point).truncate().abs_diff_eq(pixel, 0.05));

        let (volume, relative) = (camera.volume(), camera.relative(point.as_dvec3()));
        prop_assert!(volume.project(relative).0.abs_diff_eq(screen, 1e-3));
        prop_assert!(volume.to_clip(1.0, 0.0).project_point3(relative).truncate().abs_diff_eq(screen, 1e-3));
        let outmost = screen.abs().max_element();
        prop_assert!((outmost - 1.0).abs() < 1e-3 || volume.sees(relative, 0.0) == (outmost < 1.0));
    }

    #[test]
    fn a_crop_shows_its_box_on_the_same_grid_of_pixels(camera in cameras(), distance in 10.0_f32..60.0) {
        let centre = point(&camera, camera.size.as_vec2() * 0.4, distance);
        let crop = camera.cropped(Bounds { min: centre - 0.3, max: centre + 0.3 }, 1);
        let [whole, part] = [camera, crop].map(|camera| camera.projector()(centre).truncate());
        prop_assert!(crop.pixel(part).is_some());
        prop_assert!((whole - part).abs_diff_eq((whole - part).round(), 0.02));
        prop_assert!(crop.enlarged(3).projector()(centre).truncate().abs_diff_eq(part * 3.0, 0.05));
    }
}
