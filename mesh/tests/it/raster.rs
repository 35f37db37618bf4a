use glam::{Vec3, vec3, vec4};
use proptest::prelude::*;
use railod_mesh::{
    Bounds, Camera, Fragment, Glow, Lens, Material, Mesh, RenderOptions, Surface, Vertex, render,
    render_supersampled, srgb,
};

use crate::shapes::*;

#[test]
fn size_falls_with_distance_and_back_faces_are_culled() {
    let covered = |mesh: &Mesh| draw(mesh, focal(40.0, 32), 32).coverage.iter().sum::<f32>();
    assert_eq!([5.0, 10.0, -5.0].map(|z| covered(&squares([(paint(RED), z)]))), [256.0, 64.0, 0.0]);

    let mut turned = squares([(paint(RED), 5.0)]);
    turned.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    assert_eq!(covered(&turned), 0.0);
    turned.surfaces[0].material.two_sided = true;
    assert_eq!(covered(&turned), 256.0);
}

#[test]
fn a_floor_that_passes_behind_the_camera_fills_the_lower_half() {
    let mut mesh = Mesh::default();
    mesh.add_box(paint(RED), vec3(-1e3, -2.0, -1e3), vec3(1e3, -1.0, 1e3));
    let frame = draw(&mesh, focal(4.0, 8), 8);
    assert_eq!(frame.coverage, [[0.0; 32], [1.0; 32]].concat());
    assert!((frame.depth[63] - 4.0 / 3.5).abs() < 1e-4);
}

#[test]
fn a_texture_is_upright_and_its_holes_show_what_is_behind() {
    let pixels = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let frame = draw(
        &squares([(textured(2, pixels), 1.0), (paint(SLATE), 2.0)]),
        Lens::Orthographic(1.0),
        2,
    );
    assert_eq!(frame.values, [Vec3::X, Vec3::Y, Vec3::Z, SLATE]);
    assert_eq!(frame.depth, [1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn distant_texels_average_on_stored_values() {
    let stripes =
        (0..64).map(|index| if index % 4 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let frame = draw(&squares([(textured(8, stripes), 1.0)]), Lens::Orthographic(0.5), 1);
    assert!(
        srgb::encode(frame.values[0]).abs_diff_eq(Vec3::splat(0.25), 0.01),
        "{}",
        frame.values[0]
    );
}

#[test]
fn glass_mixes_from_the_back_and_additive_faces_add() {
    let glass = |color: Vec3| Material::plain(color.extend(0.5));
    let glow = Material { additive: true, ..paint(Vec3::Z) };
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
    let material = Material { additive: true, glow, ..Material::default() };
    let at = |z| draw(&squares([(material.clone(), z)]), focal(1e3, 1), 1).values[0].x;
    assert!((at(100.0) - 0.5).abs() < 1e-3 && (at(50.0) - 1.0 / 17.0).abs() < 1e-3);
}

#[test]
fn only_what_shows_is_seen_and_the_later_of_two_in_a_plane_wins() {
    let glass = Material::plain(vec4(1.0, 1.0, 1.0, 0.2));
    let mesh = squares([(paint(RED), 3.0), (paint(CREAM), 3.0), (paint(SLATE), 4.0), (glass, 1.0)]);
    let seen = draw(&mesh, focal(3.0, 2), 2).seen;
    assert_eq!(
        seen.chunks(2).map(|square| square[0] + square[1]).collect::<Vec<_>>(),
        [0, 4, 0, 4]
    );
}

#[test]
fn in_one_plane_the_later_wins_whichever_has_holes() {
    let holed = || textured(2, vec![[255, 0, 0, 255], [0; 4]]);
    let row = |layers: [(Material, f32); 2]| {
        draw(&squares(layers), Lens::Orthographic(1.0), 2).values[..2].to_vec()
    };
    assert_eq!(row([(holed(), 3.0), (paint(SLATE), 3.0)]), [SLATE; 2]);
    assert_eq!(row([(paint(SLATE), 3.0), (holed(), 3.0)]), [Vec3::X, SLATE]);

    // Glass is blended over all that is solid in its plane.
    let framed = textured(2, vec![[255, 0, 0, 255], [0, 255, 0, 51]]);
    let [left, right] = row([(framed, 3.0), (paint(Vec3::Z), 3.0)])[..] else { panic!() };
    assert!(left == Vec3::Z && right.abs_diff_eq(vec3(0.0, 0.2, 0.8), 1e-5), "{left} {right}");
}

#[test]
fn supersampling_and_cropping_keep_the_area() {
    let mut mesh = Mesh::default();
    square(&mut mesh, paint(RED), 1.25, 10.0);
    let camera = Camera::new(Vec3::ZERO, Vec3::Z, focal(10.0, 100), [100; 2]);
    let camera =
        camera.cropped(Bounds { min: vec3(-1.25, -1.25, 10.0), max: vec3(1.25, 1.25, 10.0) }, 1);
    let frame = render(&mesh, &camera.enlarged(4), |_| 1.0).shrunk(4);
    assert_eq!((frame.size, frame.values.iter().sum::<f32>()), ([6, 6], 6.25));
}

fn odd_point() -> impl Strategy<Value = Vec3> {
    let absurd = prop::sample::select(vec![0.0, 1e-30, 9e4, f32::MAX, f32::INFINITY, f32::NAN]);
    prop::array::uniform3(prop_oneof![20 => -2.0_f32..2.0, 1 => absurd]).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn supersampling_gives_the_same_as_shrinking_a_large_picture(
        boxes in prop::collection::vec((vectors(2.0), vectors(1.0), 0..4_usize), 0..6),
        (width, height, factor) in (0..30_u32, 0..30_u32, 1..11_usize),
    ) {
        let texels = [[255, 0, 0, 255], [0; 4], [0, 200, 0, 255], [0, 0, 255, 90]];
        let glass = Material::plain(CREAM.extend(0.4));
        let materials = [paint(RED), glass, textured(3, texels[..3].to_vec()), textured(2, texels.to_vec())];
        let mut mesh = Mesh::default();
        for (middle, half, material) in boxes {
            mesh.add_box(materials[material].clone(), middle - half.abs(), middle + half.abs());
        }
        mesh.vertices.iter_mut().for_each(|vertex| vertex.uv = vertex.position.truncate());
        let camera = Camera::looking_at([3.0, 2.0, -6.0], [0.0; 3], 0.8, [width, height]);
        let shade = |at: &Fragment| at.lit_by(Vec3::ONE);
        prop_assert_eq!(
            render_supersampled(&mesh, &camera, factor, RenderOptions::default(), shade),
            render(&mesh, &camera.enlarged(factor), shade).shrunk(factor)
        );
    }

    #[test]
    fn a_closed_box_is_drawn_once_where_rays_meet_it(half in vectors(1.0), azimuth in 0.0_f32..6.3, elevation in -1.5_f32..1.5) {
        let (mut mesh, half) = (Mesh::default(), half.abs() + 0.5);
        mesh.add_box(Material::plain([1.0, 1.0, 1.0, 0.5]), -half, half);
        let toward = Camera::orbit(azimuth, elevation);
        let camera = Camera::new(toward * 5.0, -toward, Lens::Perspective(1.0), [24, 24]);
        let frame = render(&mesh, &camera, |_| 1.0);
        prop_assert!(frame.coverage.iter().all(|share| [0.0, 0.5].contains(share)));
        let misses = (0..24 * 24).filter(|&pixel| {
            let (_, along) = camera.ray(glam::vec2((pixel % 24) as f32, (pixel / 24) as f32) + 0.5);
            let hit = mesh.faces().find_map(|face| face.crossing(toward * 5.0, along));
            let depth = hit.map_or(f32::INFINITY, |(distance, _)| distance * along.dot(-toward));
            depth != frame.depth[pixel] && (depth - frame.depth[pixel]).abs() > 1e-3
        });
        // A ray along an edge may fall either way.
        prop_assert!(misses.count() <= 1 && frame.coverage[12 * 24 + 12] == 0.5);
    }

    #[test]
    fn no_mesh_spoils_the_wall_behind_it(
        vertices in prop::collection::vec([odd_point(), odd_point(), odd_point()], 10),
        triangles in prop::collection::vec(prop::array::uniform3(0_u32..11), 0..12),
        (pixels, two_sided, end) in (any::<[[u8; 4]; 6]>(), any::<bool>(), 0_usize..14),
    ) {
        let vertex = |[position, normal, uv]: [Vec3; 3]| Vertex { position, normal, uv: uv.truncate() };
        let material = Material { two_sided, ..textured(3, pixels.to_vec()) };
        let surfaces = vec![Surface { material, triangles: 0..end, faces: 1 }];
        let odd = Mesh { vertices: vertices.into_iter().map(vertex).collect(), triangles, surfaces, ..Mesh::default() };
        let mut mesh = Mesh::default();
        square(&mut mesh, paint(RED), 10.0, 3.0);
        mesh.append(&odd, glam::Affine3A::IDENTITY, glam::Vec2::ZERO);
        for lens in [Lens::Perspective(1.5), Lens::Orthographic(4.0)] {
            let frame = draw(&mesh, lens, 16);
            prop_assert_eq!(frame.coverage, [1.0; 256]);
            prop_assert!(frame.values.iter().all(|value| value.is_finite()));
        }
    }
}
