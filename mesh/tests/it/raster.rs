use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec3, vec4};
use railod_standin::{Blend, Camera, Frame, Glow, Lens, Material, Scene, Texture, Vertex, render};

use crate::cars::*;

/// Adds a square that faces -Z, with the texture upright.
fn square(scene: &mut Scene<'static>, material: Material<'static>, half: f32, z: f32) {
    let corner = |uv: Vec2| Vertex {
        position: vec3((uv.x * 2.0 - 1.0) * half, (1.0 - uv.y * 2.0) * half, z),
        normal: Vec3::NEG_Z,
        uv,
    };
    let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
    scene.add(material, [[a, b, c], [a, c, d]]);
}

fn squares<const N: usize>(layers: [(Material<'static>, f32); N]) -> Scene<'static> {
    let mut scene = Scene::default();
    layers.into_iter().for_each(|(material, z)| square(&mut scene, material, 1.0, z));
    scene
}

fn draw(scene: &Scene, lens: Lens, side: usize) -> Frame<Vec3> {
    render(scene, &Camera::new(Vec3::ZERO, Vec3::Z, lens, [side; 2]), |fragment| {
        fragment.lit_by(Vec3::ONE)
    })
}

fn textured(width: usize, pixels: Vec<[u8; 4]>, blend: Blend) -> Material<'static> {
    Material {
        texture: Texture::new(width, pixels).map(|texture| Arc::new(texture.with_mips())),
        blend,
        ..paint(Vec3::ONE)
    }
}

#[test]
fn size_falls_with_distance_and_back_faces_are_culled() {
    let covered =
        |scene: &Scene| draw(scene, Lens::Perspective(40.0), 32).coverage.iter().sum::<f32>();
    assert_eq!([5.0, 10.0, -5.0].map(|z| covered(&squares([(paint(RED), z)]))), [256.0, 64.0, 0.0]);

    let mut turned = squares([(paint(RED), 5.0)]);
    turned.triangles.iter_mut().for_each(|triangle| triangle.corners.reverse());
    assert_eq!(covered(&turned), 0.0);
    turned.materials[0].two_sided = true;
    assert_eq!(covered(&turned), 256.0);
}

#[test]
fn a_floor_that_passes_behind_the_camera_fills_the_lower_half() {
    let mut scene = Scene::default();
    scene.add_box(paint(RED), vec3(-1e3, -2.0, -1e3), vec3(1e3, -1.0, 1e3));
    let frame = draw(&scene, Lens::Perspective(4.0), 8);
    assert_eq!(frame.coverage, [[0.0; 32], [1.0; 32]].concat());
    assert!((frame.depth[63] - 4.0 / 3.5).abs() < 1e-4);
}

#[test]
fn a_texture_is_upright_and_its_holes_show_what_is_behind() {
    let pixels = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let frame = draw(
        &squares([(textured(2, pixels, Blend::CutOut), 1.0), (paint(SLATE), 2.0)]),
        Lens::Orthographic(1.0),
        2,
    );
    assert_eq!(frame.values, [Vec3::X, Vec3::Y, Vec3::Z, SLATE]);
    assert_eq!(frame.depth, [1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn distant_texels_average_in_linear_light() {
    let stripes =
        (0..64).map(|index| if index % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let frame =
        draw(&squares([(textured(8, stripes, Blend::Opaque), 1.0)]), Lens::Orthographic(0.5), 1);
    assert!(frame.values[0].abs_diff_eq(Vec3::splat(0.25), 0.01), "{}", frame.values[0]);
}

#[test]
fn glass_mixes_from_the_back_and_additive_faces_add() {
    let glass = |color: Vec3| Material::plain(color.extend(0.5));
    let glow = Material { blend: Blend::Additive, ..paint(Vec3::Z) };
    let frame = draw(
        &squares([(glow, 1.0), (glass(Vec3::X), 2.0), (glass(Vec3::Y), 3.0)]),
        Lens::Orthographic(2.0),
        4,
    );
    // The diagonal, which passes through these pixels' middles, is not blended twice.
    assert_eq!(frame.values, [vec3(0.5, 0.25, 1.0); 16]);
    assert_eq!((frame.coverage[0], frame.depth[0]), (0.75, 2.0));
}

#[test]
fn a_glow_is_half_bright_at_its_half_distance() {
    let glow = Some(Glow { half_distance: 100.0, exponent: 4 });
    let material = Material { blend: Blend::Additive, glow, ..Material::plain(Vec4::ONE) };
    let at = |z| draw(&squares([(material.clone(), z)]), Lens::Perspective(1e3), 1).values[0].x;
    assert!((at(100.0) - 0.5).abs() < 1e-3 && (at(50.0) - 1.0 / 17.0).abs() < 1e-3);
}

#[test]
fn only_what_shows_is_seen_and_the_later_of_two_in_a_plane_wins() {
    let glass = Material::plain(vec4(1.0, 1.0, 1.0, 0.2));
    let scene =
        squares([(paint(RED), 3.0), (paint(CREAM), 3.0), (paint(SLATE), 4.0), (glass, 1.0)]);
    let seen = draw(&scene, Lens::Perspective(3.0), 2).seen;
    assert_eq!(
        seen.chunks(2).map(|square| square[0] + square[1]).collect::<Vec<_>>(),
        [0, 4, 0, 4]
    );
}

#[test]
fn supersampling_and_cropping_keep_the_area() {
    let mut scene = Scene::default();
    square(&mut scene, paint(RED), 1.25, 10.0);
    let camera = Camera::new(Vec3::ZERO, Vec3::Z, Lens::Perspective(10.0), [100; 2]);
    let camera = camera.cropped(vec3(-1.25, -1.25, 10.0), vec3(1.25, 1.25, 10.0), 1);
    let frame = render(&scene, &camera.enlarged(4), |_| 1.0).shrunk(4);
    assert_eq!((frame.size, frame.values.iter().sum::<f32>()), ([6, 6], 6.25));
}

#[test]
fn a_texture_needs_whole_rows() {
    assert!(
        [(0, 0), (0, 2), (2, 0), (2, 3)].iter().all(|&(width, count)| Texture::new(
            width,
            vec![[0; 4]; count]
        )
        .is_none())
    );
}
