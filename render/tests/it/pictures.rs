//! Materials, fades and failures, read back from the GPU.

use std::path::Path;

use glam::{DVec3, UVec2, Vec3};
use railod_models::MemoryFiles;
use railod_render::mesh::srgb;
use railod_render::{
    Camera, Gpu, GpuError, Picture, Placement, Renderer, Role, Sky, World, tone_map,
};
use railod_tiers::Preset;

use crate::fixtures::*;

/// The light of the stored value halfway to white, since texels are filtered on stored values.
fn mid_grey() -> f32 {
    srgb::decode(Vec3::splat(0.5)).x
}

fn quarters() -> MemoryFiles {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 128]];
    MemoryFiles::new().with("t.png", png(30, 22, |x, y| colors[(x / 15 + y / 11 * 2) as usize]))
}

#[test]
fn a_texture_reads_the_right_way_round_and_repeats() {
    let once = shot(quarters(), panel(0.0, 1.0, "LoadTexture,t.png"));
    assert_color(once.at(16, 16), [0.5, 0.0, 0.0]);
    assert_color(once.at(48, 16), [0.0, 0.5, 0.0]);
    assert_color(once.at(16, 48), [0.0, 0.0, 0.5]);
    assert_color(
        shot(quarters(), panel(0.0, 2.0, "LoadTexture,t.png")).at(40, 16),
        [0.5, 0.0, 0.0],
    );
}

#[test]
fn a_repeating_texture_blends_across_its_seam() {
    let on_the_seam = "LoadTexture,t.png\nSetTextureCoordinates,0,2,0\nSetTextureCoordinates,3,2,1";
    let picture = shot(quarters(), panel(0.0, 2.0, on_the_seam));
    (4..60).for_each(|x| assert_color(picture.at(x, 16), Vec3::new(0.5, 0.5, 0.0) * mid_grey()));
}

#[test]
fn cut_outs_and_glass_show_what_is_behind_them_in_any_order() {
    let (front, back) = (
        panel(0.0, 1.0, "LoadTexture,t.png\nSetDecalTransparentColor,0,255,0"),
        panel(0.1, 1.0, "SetColor,255,0,0"),
    );
    for model in [front.clone() + &back, back + &front] {
        let picture = shot(quarters(), model);
        assert_color(picture.at(48, 16), [0.5, 0.0, 0.0]);
        assert_color(picture.at(16, 48), [0.0, 0.0, 0.5]);
        assert_color(
            picture.at(48, 48),
            srgb::decode(srgb::encode(Vec3::splat(0.5)) * Vec3::new(1.0, 0.5, 0.5)),
        );
    }
}

#[test]
fn only_a_two_sided_face_shows_from_behind() {
    let turned = panel(0.0, 1.0, "Rotate,0,1,0,180");
    assert_color(shot(MemoryFiles::new(), turned.clone()).at(32, 32), Vec3::ZERO);
    assert_color(
        shot(MemoryFiles::new(), turned.replace("AddFace", "AddFace2")).at(32, 32),
        Vec3::splat(0.5),
    );
}

#[test]
fn emissive_additive_and_glowing_faces_add_light() {
    let over_blue = |rest| {
        shot(MemoryFiles::new(), panel(0.1, 1.0, "SetColor,0,0,255") + &panel(0.0, 1.0, rest))
            .at(32, 32)
    };
    let dimmed = |share| srgb::decode(srgb::encode(Vec3::splat(0.5)) * Vec3::new(share, 0.0, 1.0));
    assert_color(over_blue("SetColor,0,0,0\nSetEmissiveColor,188,0,0"), [0.503, 0.0, 0.0]);
    assert_color(over_blue("SetColor,255,0,0\nSetBlendMode,Additive"), [0.5, 0.0, 0.5]);
    assert_color(
        over_blue("SetColor,255,0,0\nSetBlendMode,Additive,20,DivideExponent2"),
        dimmed(1.0 / 5.0),
    );
    assert_color(
        over_blue("SetColor,255,0,0\nSetBlendMode,Additive,20,DivideExponent4"),
        dimmed(1.0 / 17.0),
    );
}

#[test]
fn the_sun_shades_as_the_sky_says_and_night_swaps_textures() {
    let mut world = stand(MemoryFiles::new(), panel(0.0, 1.0, ""), Preset::Off);
    world.environment.sky =
        Sky { to_sun: Vec3::new(0.0, 0.6, -0.8), sun: Vec3::new(2.0, 1.0, 0.1), ..Sky::DAY };
    let expected = tone_map(world.environment.sky.light(Vec3::NEG_Z));
    assert_color(picture(world.frame(&facing(10.0), 0.0)).at(32, 32), expected);

    let files = quarters().with("n.png", png(1, 1, |_, _| [0, 188, 188, 255]));
    let mut world = stand(files, panel(0.0, 1.0, "LoadTexture,t.png,n.png"), Preset::Off);
    world.environment.sky = Sky::NIGHT;
    assert_color(picture(world.frame(&facing(10.0), 0.0)).at(16, 16), [0.0, 0.503, 0.503]);
}

#[test]
fn the_sky_runs_from_the_horizon_to_the_zenith_all_round() {
    let mut world = World::new(&Default::default());
    world.environment.ground = None;
    let mut toward = |x, y, z| {
        let camera = Camera::looking_at(DVec3::ZERO, DVec3::new(x, y, z), 1.0, UVec2::splat(33));
        picture(world.frame(&camera, 0.0)).at(16, 16)
    };
    for (x, z) in [(1.0, 0.0), (-1.0, 1.0), (0.3, -1.0), (-1.0, -1.0)] {
        assert_color(toward(x, 3.0, z), Sky::DAY.zenith);
        assert_color(toward(x, -0.2, z), Sky::DAY.horizon);
    }
}

fn stripes(size: u32, width: u32) -> MemoryFiles {
    MemoryFiles::new().with(
        "t.png",
        png(size, size.min(64), |x, _| {
            if (x / width).is_multiple_of(2) { [255; 4] } else { [0, 0, 0, 255] }
        }),
    )
}

fn contrast(picture: &Picture) -> f32 {
    let row = || (8..56).map(|x| srgb::to_linear(picture.at(x, 32)[0]));
    row().fold(0.0, f32::max) - row().fold(1.0, f32::min)
}

#[test]
fn fine_stripes_blend_to_grey_and_far_ones_sooner_with_a_mip_bias() {
    let textured = || panel(0.0, 1.0, "LoadTexture,t.png");
    let fine = shot(stripes(500, 1), textured());
    assert!(contrast(&fine) < 0.12);
    assert_color(
        fine.at(32, 32).map(|_| {
            srgb::to_byte((0..64).map(|x| srgb::to_linear(fine.at(x, 32)[0])).sum::<f32>() / 64.0)
        }),
        Vec3::splat(0.5 * mid_grey()),
    );

    let at = |preset, distance| {
        contrast(&picture(stand(stripes(64, 1), textured(), preset).frame(&facing(distance), 0.0)))
    };
    assert!(
        at(Preset::LowEnd, 20.0) > 0.4
            && at(Preset::Balanced, 60.0) > 0.4
            && at(Preset::LowEnd, 60.0) < 0.05
    );
}

#[test]
fn a_capped_or_oversized_texture_is_halved_and_keeps_its_layout() {
    let bytes = |preset, size| {
        let mut world =
            stand(stripes(size, size / 2), panel(0.0, 1.0, "LoadTexture,t.png"), preset);
        let list = world.frame(&facing(10.0), 0.0);
        let picture = picture(list);
        assert_color(picture.at(8, 32), Vec3::splat(0.5));
        assert_color(picture.at(56, 32), Vec3::ZERO);
        list.library.texture_bytes() as f32
    };
    assert!((bytes(Preset::Balanced, 4096) / bytes(Preset::LowEnd, 4096) - 4.0).abs() < 0.01);
    bytes(Preset::Off, 16384);
}

#[test]
fn a_fade_has_no_holes_and_no_doubled_pixels() {
    // Additive faces show doubling, which solid ones would hide behind each other.
    let glowing =
        |color| cube("1.4,1.8,10", "0,1.8,0", &format!("SetColor,{color}\nSetBlendMode,Additive"));
    let cfg = "[Default]\nKeepLights = false\nLevel = 70, red.csv\nLevel = 90, green.csv";
    let files = files()
        .with("train/lod.cfg", cfg)
        .with("train/red.csv", glowing("255,0,0"))
        .with("train/green.csv", glowing("0,255,0"));
    let (mut world, train) = one_car(files, Preset::Balanced);
    world.environment.sky = STUDIO;
    let side = |distance| {
        Camera::looking_at(
            CENTRE + DVec3::X * distance,
            CENTRE,
            45_f32.to_radians(),
            UVec2::splat(720),
        )
    };
    world.frame(&side(80.0), 0.0);
    world.frame(&side(95.0), 1.0);
    let picture = picture(world.frame(&side(95.0), 0.14));

    let pixels: Vec<_> = (296..424)
        .flat_map(|x| (352..368).map(move |y| (x, y)))
        .map(|(x, y)| picture.at(x, y))
        .collect();
    assert!(
        pixels
            .iter()
            .all(|&[red, green, _]| (red > 180 && green == 0) || (green > 180 && red == 0))
    );
    let green = pixels.iter().filter(|pixel| pixel[1] > 0).count() as f32 / pixels.len() as f32;
    assert!((green - world.level(train, 0).fade).abs() < 0.02 && (0.3..0.5).contains(&green));
}

#[test]
fn a_distant_lamp_is_steady_as_the_camera_creeps_and_hides_behind_a_wall() {
    let (mut world, _) = one_car(files(), Preset::Balanced);
    world.environment = railod_render::Environment { sky: Sky::NIGHT, ..Default::default() };
    let light = |world: &mut World, step: f64| {
        let camera = Camera {
            position: head_on(1500.0).position + DVec3::new(0.3, 0.17, -1.0) * step,
            ..head_on(1500.0)
        };
        let picture = picture(world.frame(&camera, FRAME));
        (636..644)
            .flat_map(|x| (356..365).map(move |y| (x, y)))
            .map(|(x, y)| (srgb::to_linear(picture.at(x, y)[0]) - 0.01).max(0.0))
            .sum()
    };
    let sums: Vec<f32> = (0..6).map(|step| light(&mut world, step.into())).collect();
    assert!(sums.iter().all(|&sum| sum > 0.8 && (sum / sums[0] - 1.0).abs() < 0.15), "{sums:?}");

    let mut depot = depot(
        MemoryFiles::new().with("wall.csv", cube("20,20,1", "0,0,100", "")),
        Preset::Balanced,
    );
    world.add_object(
        &depot.prop(Path::new("wall.csv")).unwrap(),
        Placement::default(),
        Role::default(),
    );
    assert!(light(&mut world, 0.0) < 0.2);
}

#[test]
fn a_lost_device_and_an_impossible_size_are_errors() {
    let gpu = Gpu::headless().unwrap();
    let (mut renderer, (mut world, _)) = (Renderer::headless(&gpu), one_car(files(), Preset::Off));
    let huge = Camera { size: UVec2::new(100_000, 10), ..facing(10.0) };
    assert!(matches!(renderer.picture(world.frame(&huge, 0.0)), Err(GpuError::PictureSize(_))));
    assert!(renderer.picture(world.frame(&facing(10.0), 0.0)).is_ok());

    gpu.device.destroy();
    assert!(matches!(renderer.picture(world.list()), Err(GpuError::Lost(_))));
    assert!(matches!(Renderer::headless(&gpu).picture(world.list()), Err(GpuError::Lost(_))));
}
