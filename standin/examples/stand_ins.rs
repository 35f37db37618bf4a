//! Makes both stand-ins for a car of boxes, and draws all three in the terminal.

use glam::{Vec3, vec3, vec4};
use railod_standin::{Camera, Car, Lens, Material, Scene, box_stand_in, far_model, render};

fn light(normal: Vec3) -> Vec3 {
    Vec3::splat(0.7 + 0.3 * normal.y)
}

fn print(name: &str, scene: &Scene) {
    let camera = Camera::new(vec3(0.0, 2.4, 0.0), Vec3::NEG_X, Lens::Orthographic(3.0), [66, 15]);
    let frame =
        render(scene, &camera.enlarged(4), |fragment| fragment.lit_by(light(fragment.normal)))
            .shrunk(4);
    println!("{name}: {} triangles", scene.triangles.len());
    for (colors, coverage) in frame.values.chunks(66).zip(frame.coverage.chunks(66)) {
        let shade = |(color, coverage): (&Vec3, &f32)| match color.max_element() {
            _ if *coverage < 0.5 => ' ',
            ..0.1 => '#',
            ..0.4 => '+',
            _ => '.',
        };
        println!("{}", colors.iter().zip(coverage).map(shade).collect::<String>());
    }
}

fn main() {
    let (min, max) = (vec3(-1.5, 1.0, -10.0), vec3(1.5, 3.8, 10.0));
    let grey = |level| Material::plain(vec4(level, level, level, 1.0));
    let mut scene = Scene::default();
    scene.add_box(grey(0.8), min, max);
    for z in [-8.0, -4.5, -1.0, 2.5, 6.0] {
        scene.add_box(grey(0.05), vec3(-1.51, 2.3, z), vec3(1.51, 3.3, z + 2.2));
    }
    for z in [-8.5, 6.0] {
        scene.add_box(grey(0.03), vec3(-1.0, 0.0, z), vec3(1.0, 1.0, z + 2.5));
    }

    let car = Car { scene: &scene, min, max, lamps: &[] };
    print("the car", &scene);
    print("the box", &box_stand_in(&car));
    print("the far model", &far_model(&car, light));
}
