//! The shader beside railod-lights, by reading pixels back.

use std::f32::consts::PI;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3};
use railod_lights::{Budget, Cone, Light, Shape, built_in_flare};
use railod_models::MemoryFiles;
use railod_render::mesh::Texture;
use railod_render::{Camera, LightAsset, Placement, Role, Sky, World, tone_map};
use railod_tiers::Preset;

use crate::fixtures::*;

const SIZE: Vec2 = Vec2::new(3.0, 1.5);
const SHAPES: [Shape; 6] = [
    Shape::Point,
    Shape::Spot,
    Shape::Line { length: 4.0 },
    Shape::Area { size: SIZE },
    Shape::Circle { radius: 1.5 },
    Shape::Projected { size: SIZE },
];

/// A white floor at y = 0 in complete darkness.
fn floor() -> World {
    let mut depot =
        depot(MemoryFiles::new().with("floor.csv", cube("3000,1,3000", "0,-1,0", "")), Preset::Off);
    let mut world = void(&depot);
    world.environment.sky =
        Sky { sun: Vec3::ZERO, above: Vec3::ZERO, below: Vec3::ZERO, ..Sky::NIGHT };
    world.budget = Budget::MAX;
    world.add_object(
        &depot.prop(Path::new("floor.csv")).unwrap(),
        Placement::default(),
        Role::default(),
    );
    world
}

/// Red on the left and green on the right.
fn slide() -> Arc<Texture> {
    Arc::new(Texture::new(
        64,
        1,
        (0..64).map(|x| if x < 32 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }).collect(),
    ))
}

#[test]
fn the_shader_agrees_with_the_crate_for_every_shape() {
    let camera =
        Camera::looking_at(DVec3::new(3.0, 14.0, -9.0), DVec3::ZERO, 1.0, UVec2::splat(128));
    for shape in SHAPES {
        let plain = Light::new(shape, Vec3::new(0.5, 3.0, 1.0), 12.0, 150_000.0)
            .with_cone(Cone::from_degrees(20.0, 50.0));
        let light = Light { color: Vec3::new(1.0, 0.6, 0.3), ..plain.aimed(0.7, 2.8, 0.4) };
        let texture = matches!(shape, Shape::Projected { .. }).then(slide);
        let mut world = floor();
        world.add_light(DVec3::ZERO, LightAsset { texture: texture.clone(), ..light.into() });
        let (picture, light) = (picture(world.frame(&camera, 0.0)), light.prepared());

        let mut lit = 0;
        for (x, y) in (0..128).flat_map(|x| (0..128).map(move |y| (x, y))) {
            let ray = camera.ray(Vec2::new(x as f32, y as f32) + 0.5).1;
            let point = camera.position.as_vec3() - ray * camera.position.y as f32 / ray.y;
            let filter = match (&texture, light.texture_coordinates(point).x) {
                (None, _) => Vec3::ONE,
                (_, u) if (u - 0.5).abs() < 0.01 => continue,
                (_, u) => {
                    if u < 0.5 {
                        Vec3::X
                    } else {
                        Vec3::Y
                    }
                }
            };
            let strength =
                light.brightness(point) * (light.nearest_point(point) - point).normalize().y;
            assert_color(picture.at(x, y), tone_map(light.color * filter * strength));
            lit += usize::from(strength > 0.05);
        }
        assert!(lit > 300, "{shape:?} lit {lit} pixels");
    }
}

#[test]
fn nothing_is_lit_inside_the_inner_radius() {
    let mut world = floor();
    world.add_light(
        DVec3::Y,
        Light { inner_radius: 2.0, ..Light::new(Shape::Point, Vec3::ZERO, 20.0, 30_000.0) },
    );
    let picture = picture(
        world.frame(&Camera::looking_at(DVec3::Y * 10.0, DVec3::ZERO, 1.0, UVec2::splat(64)), 0.0),
    );
    assert!(picture.at(32, 32) == [0; 3] && picture.at(48, 32)[0] > 100);
}

/// `count` lights along a line, with the shapes in the proportions of the largest budget.
fn line_of_lights(count: usize, spacing: f64) -> World {
    let (mut world, slide) = (floor(), slide());
    let shapes: Vec<Shape> = SHAPES
        .into_iter()
        .flat_map(|shape| vec![shape; Budget::MAX.of(shape.kind()) / 64])
        .collect();
    for number in 0..count {
        let shape = shapes[number * 23 % shapes.len()];
        let light = Light::new(shape, Vec3::ZERO, 6.0, 40.0).aimed(number as f32, PI - 0.4, 0.0);
        let texture = matches!(shape, Shape::Projected { .. }).then(|| Arc::clone(&slide));
        let position =
            DVec3::new((number % 7) as f64 * 3.0 - 9.0, 2.5, 10.0 + number as f64 * spacing);
        world.add_light(position, LightAsset { texture, ..light.into() });
    }
    world
}

fn along_the_line() -> Camera {
    Camera::looking_at(DVec3::Y * 6.0, DVec3::Z * 40.0, 0.8, UVec2::new(96, 54))
}

#[test]
fn the_clustered_picture_equals_one_shaded_with_all_3648_lights() {
    // At the closer spacing, hundreds of lights crowd into each cluster.
    for spacing in [0.5, 0.005] {
        let mut world = line_of_lights(3648, spacing);
        let clustered = picture(world.frame(&along_the_line(), 0.0));
        assert_eq!(world.list().lighting.lights.len(), 3648);
        assert!(clustered.pixels.iter().filter(|pixel| pixel[0] > 30).count() > 200);
        world.clusters = [1; 3];
        assert!(clustered == picture(world.frame(&along_the_line(), 0.0)));
    }
}

#[test]
fn of_20000_lights_the_nearest_of_each_kind_are_drawn() {
    let mut world = line_of_lights(20_000, 0.5);
    let eye = along_the_line().position;
    assert!(picture(world.frame(&along_the_line(), 0.0)).pixels.iter().any(|pixel| pixel[0] > 30));
    for kind in SHAPES.map(Shape::kind) {
        let mut lights: Vec<_> =
            world.lights(eye).filter(|(light, ..)| light.shape.kind() == kind).collect();
        lights.sort_by(|a, b| a.0.position.length().total_cmp(&b.0.position.length()));
        assert!(
            lights
                .iter()
                .enumerate()
                .all(|(rank, &(.., chosen))| chosen == (rank < Budget::MAX.of(kind)))
        );
    }
}

#[test]
fn a_flare_is_hidden_behind_things_and_when_its_light_faces_away() {
    let camera =
        Camera::looking_at(DVec3::Y * 2.0, DVec3::new(0.0, 2.0, 30.0), 0.8, UVec2::splat(128));
    let centre = |yaw: f32, wall: bool| {
        let mut depot = depot(
            MemoryFiles::new().with("wall.csv", cube("1,1,0.1", "0,2,20", "SetColor,0,0,0")),
            Preset::Off,
        );
        let mut world = void(&depot);
        let light = Light::new(Shape::Spot, Vec3::ZERO, 90.0, 30_000.0).aimed(yaw, PI / 2.0, 0.0);
        world.add_light(
            DVec3::new(0.0, 2.0, 30.0),
            LightAsset { flare: built_in_flare("headlight").map(Arc::from), ..light.into() },
        );
        if wall {
            world.add_object(
                &depot.prop(Path::new("wall.csv")).unwrap(),
                Placement::default(),
                Role::default(),
            );
        }
        picture(world.frame(&camera, 0.0)).at(64, 64)[0]
    };
    assert!(centre(PI, false) > 128);
    assert_eq!((centre(PI, true), centre(0.0, false)), (0, 0));
}

#[test]
fn extreme_lights_leave_the_rest_of_the_picture_alone() {
    let camera = Camera::looking_at(DVec3::Y * 10.0, DVec3::ZERO, 1.0, UVec2::splat(33));
    let mut world = floor();
    world.environment.sky.above = Vec3::splat(0.25);
    let nothing = Vec2::ZERO;
    for shape in [
        Shape::Point,
        Shape::Line { length: 0.0 },
        Shape::Circle { radius: 0.0 },
        Shape::Projected { size: nothing },
    ] {
        for (radius, flux) in [(1e-30, 1e30), (1e6, 0.0), (f32::NAN, 1.0), (1.0, f32::INFINITY)] {
            let light = Light::new(shape, Vec3::ZERO, radius, flux)
                .with_cone(Cone { inner: 0.3, outer: 0.3 });
            world.add_light(DVec3::ZERO, LightAsset { texture: Some(slide()), ..light.into() });
        }
    }
    picture(world.frame(&camera, 0.0))
        .pixels
        .into_iter()
        .for_each(|pixel| assert_color(pixel, Vec3::splat(0.25)));
}
