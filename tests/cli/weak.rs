//! Old graphics and little memory, on Mesa's software drivers.

use std::process::Command;

use image::{Rgb, RgbImage};

use crate::harness::*;

const NO_VULKAN: &str = "VK_ICD_FILENAMES=none VK_DRIVER_FILES=none LIBGL_ALWAYS_SOFTWARE=1";

#[test]
fn without_vulkan_opengl_draws_the_same_pictures_and_says_that_it_is_software() {
    let desk = Desk::new();
    for scene in ["night.toml", "route-day.toml"] {
        let line = format!("render {scene} --size 480x270 --budget min");
        let (usual, _) = desk.picture(&line);
        let (fallen_back, found) = desk.picture(&format!("{NO_VULKAN} {line}"));
        assert_eq!(found["software"], true);
        assert!(differing(&usual, &fallen_back) < 480 * 270 / 100, "{scene}");
    }
    let run = desk.run(&format!("{NO_VULKAN} render train --size 16x16 --out a.png"));
    run.assert_fails(0, &["on OpenGL is a software adapter"]);
}

#[test]
fn an_opengl_that_is_too_old_is_named_with_what_it_lacks() {
    let old =
        "MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_shader_storage_buffer_object";
    let run = Desk::new().run(&format!("{NO_VULKAN} {old} render train --out a.png"));
    run.assert_fails(1, &["on OpenGL", "storage buffers", "OpenGL 4.3"]);
}

#[test]
fn peak_memory_is_within_one_and_a_half_times_the_textures_and_250_mb() {
    const COUNT: u8 = 7;
    let desk = Desk::new();
    let mut model = String::new();
    let mut image = RgbImage::new(4096, 4096);
    for number in 0..COUNT {
        image.put_pixel(0, 0, Rgb([number; 3]));
        image.save(desk.path(&format!("{number}.png"))).unwrap();
        model += &format!("{CUBE}LoadTexture,{number}.png\n");
    }
    desk.write("a.csv", model);
    for (preset, side) in [("balanced", 4096.0), ("lowend", 2048.0)] {
        let mut timed = Command::new("/usr/bin/time");
        timed.args(["-f", "%M", env!("CARGO_BIN_EXE_railod"), "render", "a.csv", "--json"]);
        timed.args(["--out", "a.png", "--size", "64x64", "--preset", preset]);
        let output = timed.current_dir(desk.path("")).output();
        let run = Run::from(output.expect("this test needs GNU time, which scripts/test installs"));
        let peak = 1024.0 * run.stderr.lines().last().unwrap().parse::<f64>().unwrap();
        let textures = f64::from(COUNT) * side * side * 4.0 * 4.0 / 3.0;
        let atlas = number(&run.json_lines()[0]["texture_bytes"]);
        assert!((textures..1.2 * textures).contains(&atlas), "{preset}: {atlas}");
        assert!(peak < 1.5 * textures + 250e6, "{preset}: {peak}");
    }
}
