//! Glass, glows and cut-outs, beside OpenBVE's figures and the rasteriser.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3};
use railod_models::MemoryFiles;
use railod_render::mesh::{Material, Mesh, Texture, Vertex, VertexColor, srgb};
use railod_render::{Camera, Lens, Picture, Placement, Renderer, Role, Sky, wgpu};
use railod_tiers::Preset;

use crate::fixtures::*;

#[test]
fn glass_and_glows_blend_on_stored_values_as_in_openbve() {
    let black_glass = ("SetColor,0,0,0,128", 255, 127);
    let glow = ("SetColor,0,0,0\nSetEmissiveColor,100,100,100\nSetBlendMode,Additive", 128, 228);
    for (commands, background, expected) in [black_glass, glow] {
        let mut world = stand(MemoryFiles::new(), panel(0.0, 1.0, commands), Preset::Off);
        world.environment.background = Some(Vec3::splat(srgb::to_linear(background)));
        for format in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb] {
            let picture = Renderer::new(&GPU, format).picture(world.frame(&facing(10.0), 0.0));
            let pixel = picture.unwrap().at(32, 32);
            assert!(
                pixel.iter().all(|byte| byte.abs_diff(expected) <= 1),
                "{pixel:?} in {format:?}"
            );
        }
    }
}

fn two_sided_pane(z: f32, color: &str) -> String {
    panel(z, 1.0, &format!("SetColor,{color},128")).replace("AddFace", "AddFace2")
}

#[test]
fn the_nearer_pane_is_on_top_from_either_side_and_any_distance() {
    let (red, blue) = (two_sided_pane(0.0, "255,0,0"), two_sided_pane(1.0, "0,0,255"));
    let together = |model| stand(MemoryFiles::new(), model, Preset::Off);
    let mut apart = together(red.clone());
    let other =
        depot(MemoryFiles::new().with("b.csv", blue.clone()), Preset::Off).prop("b.csv".as_ref());
    apart.add_object(&other.unwrap(), Placement::default(), Role::default());

    for mut world in [together(red.clone() + &blue), together(blue + &red), apart] {
        let mut renderer = Renderer::headless(&GPU);
        for z in [-5.0, 6.0, -40.0, 41.0_f64] {
            let camera = Camera::looking_at(DVec3::Z * z, DVec3::ZERO, 0.8, UVec2::splat(64));
            let list = world.frame(&camera, 0.0);
            assert_eq!(list.panes.is_empty(), z.abs() > 10.0);
            let [red, _, blue] = renderer.picture(list).unwrap().at(32, 32).map(f32::from);
            let (near, far) = if z < 0.0 { (red, blue) } else { (blue, red) };
            assert!((near / far - 2.0).abs() < 0.1, "{near} over {far} from {z}");
        }
    }
}

/// A rectangle from its top left, top right and bottom left corners.
fn sheet(mesh: &mut Mesh, material: Material, corners: [[f32; 3]; 3], repeats: f32) {
    let [a, b, c] = corners.map(Vec3::from);
    let normal = (b - a).cross(c - a).normalize();
    let at = |u: f32, v: f32| Vertex {
        position: a + (b - a) * u + (c - a) * v,
        normal,
        uv: Vec2::new(u, v) * repeats,
    };
    let halves = [[at(0., 0.), at(1., 0.), at(1., 1.)], [at(0., 0.), at(1., 1.), at(0., 1.)]];
    mesh.add(material, halves);
}

fn textured(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Material {
    let texels = (0..side * side).map(|at| texel(at % side, at / side)).collect();
    let day = Some(Arc::new(Texture::new(side, side, texels)));
    Material { day, repeat: [true; 2], ..Material::default() }
}

/// Three texels in sixteen are solid: 19%.
fn railing() -> Material {
    textured(128, |x, _| if x % 16 < 3 { [255; 4] } else { [0; 4] })
}

/// The GPU's picture, and the rasteriser's.
fn both(mesh: &Mesh, sky: Sky, camera: &Camera) -> [Picture; 2] {
    let mut world = void(&depot(MemoryFiles::new(), Preset::Off));
    world.environment.sky = sky;
    add_mesh(&mut world, mesh.clone(), Placement::default());
    [picture(world.frame(camera, 0.0)), sky.render(mesh, camera).over(Vec3::ZERO)]
}

/// The mean of a square of pixels, in stored steps.
fn mean(picture: &Picture, corner: UVec2, side: u32) -> Vec3 {
    let pixels = (0..side * side).map(|at| picture.at(corner.x + at % side, corner.y + at / side));
    pixels.map(|pixel| Vec3::from(pixel.map(f32::from))).sum::<Vec3>() / (side * side) as f32
}

#[test]
fn a_thin_cut_out_keeps_its_cover_at_any_distance() {
    let white = f32::from(srgb::to_byte(0.5));
    // From a texel in each pixel to all of them. No spacing beats with the dither's eight pixels.
    for repeats in [0.5, 0.875, 1.625, 3.375, 7.125, 64.0] {
        let mut mesh = Mesh::default();
        sheet(&mut mesh, railing(), [[-1., 1., 0.], [1., 1., 0.], [-1., -1., 0.]], repeats);
        for picture in both(&mesh, STUDIO, &facing(400.0)) {
            let cover = mean(&picture, UVec2::ZERO, 64).x / white;
            assert!((cover - 0.1875).abs() < 0.02, "{cover} with {repeats} repeats");
        }
    }
}

#[test]
fn the_gpu_and_the_rasteriser_agree_on_alpha_textures_and_mip_maps() {
    let bricks = textured(96, |x, y| {
        if (x / 6 + y / 3) % 2 == 0 { [230, 60, 20, 255] } else { [20, 90, 200, 255] }
    });
    let window = textured(64, |x, y| {
        if x < 12 || y < 12 { [240, 240, 60, 255] } else { [40, 220, 120, 3 * x as u8] }
    });
    let glow =
        Material { additive: true, ..textured(32, |x, y| [8 * x as u8, 0, 120, 8 * y as u8]) };
    let mut mesh = Mesh::default();
    sheet(&mut mesh, window, [[-2., 2., 0.], [1., 2., 0.], [-2., -1., 0.]], 1.0);
    sheet(&mut mesh, glow, [[-1., 1., -1.], [2., 1., -1.], [-1., -2., -1.]], 1.0);
    sheet(&mut mesh, railing(), [[-3., 0., 1.], [3., 0., 1.], [-3., -3., 1.]], 4.0);
    sheet(&mut mesh, bricks, [[-30., 30., 2.], [30., 30., 2.], [-30., -30., 2.]], 30.0);

    let from = |position: [f64; 3]| Camera::looking_at(position, DVec3::ZERO, 0.8, [128, 128]);
    let aslant = from([4.0, 2.0, -7.0]);
    let flat = Camera { lens: Lens::Orthographic(11.0), ..aslant };
    let shifted = Camera { shift: Vec2::new(30.0, -20.0), ..aslant };
    for camera in [from([0.0, 0.0, -6.0]), from([-5.0, 3.0, -20.0]), aslant, flat, shifted] {
        let [gpu, raster] = both(&mesh, Sky::DAY, &camera);
        // They dither and smooth edges differently, so squares of the dither's size are compared.
        let squares = (0..256).map(|at| UVec2::new(at % 16, at / 16) * 8);
        let errors: Vec<f32> = squares
            .map(|at| (mean(&gpu, at, 8) - mean(&raster, at, 8)).abs().max_element())
            .collect();
        let (typical, worst) =
            (errors.iter().sum::<f32>() / 256.0, errors.into_iter().fold(0.0, f32::max));
        assert!(typical < 4.5 && worst < 18.0, "{typical} and {worst} for {camera:?}");
    }
}

#[test]
fn they_agree_on_a_stand_ins_own_colours_by_day_and_night() {
    let mut mesh = Mesh::default();
    sheet(&mut mesh, Material::default(), [[-1., 1., 0.], [1., 1., 0.], [-1., -1., 0.]], 1.0);
    let (color, emissive) = (Vec3::new(0.1, 0.2, 0.6), Vec3::new(0.6, 0.3, 0.0));
    mesh.colors = vec![VertexColor { color, emissive, by_day: 0.25 }; mesh.vertices.len()];
    for sky in [Sky::DAY, Sky::NIGHT] {
        let glow = emissive * if sky.night { 1.0 } else { 0.25 };
        for picture in both(&mesh, sky, &facing(10.0)) {
            assert_color(picture.at(20, 30), color * sky.light(Vec3::NEG_Z) + glow);
        }
    }
}
