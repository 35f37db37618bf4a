use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railod_models::{Alpha, Texture};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const RGB: u32 = 0x40;
const RGBA: u32 = 0x41;
/// Two 5:6:5 end colours, and every pixel on the first.
const RED_BLOCK: [u8; 8] = [0, 0xf8, 0, 0, 0, 0, 0, 0];

/// `format` is the flags, the code, the bits in a pixel, and the four masks.
fn file([width, height]: [u32; 2], format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let mut header = [0u32; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, height, width]);
    header[19] = 32;
    header[20..27].copy_from_slice(&format);
    [header.map(u32::to_le_bytes).as_flattened(), data].concat()
}

fn coded(size: [u32; 2], code: &[u8; 4], data: &[u8]) -> Vec<u8> {
    file(size, [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0], data)
}

fn decode(file: Vec<u8>) -> Result<Arc<Texture>, String> {
    loader(&[("a.dds", file)]).texture(Path::new("a.dds")).map_err(|error| error.to_string())
}

fn only_pixel(code: &[u8; 4], data: &[u8]) -> [u8; 4] {
    decode(coded([1, 1], code, data)).unwrap().pixels[0]
}

/// A block of one channel whose pixels all have this value.
fn level(value: u8) -> [u8; 8] {
    [value, 0, 0, 0, 0, 0, 0, 0]
}

#[test]
fn uncompressed_pixels_follow_their_masks() {
    let cases: [([u32; 7], &[u8], [u8; 4]); 12] = [
        ([RGBA, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000], &[1, 2, 3, 4], [3, 2, 1, 4]),
        ([RGBA, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000], &[1, 2, 3, 4], [1, 2, 3, 4]),
        // An alpha mask counts only with its flag.
        ([RGB, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000], &[1, 2, 3, 0], [3, 2, 1, 255]),
        ([RGBA, 0, 32, 0x3ff00000, 0xffc00, 0x3ff, 3 << 30], &[255, 3, 0, 64], [0, 0, 255, 85]),
        ([RGB, 0, 24, 0xff0000, 0xff00, 0xff, 0], &[1, 2, 3], [3, 2, 1, 255]),
        ([RGB, 0, 16, 0xf800, 0x7e0, 0x1f, 0], &[0xe0, 0xff], [255, 255, 0, 255]),
        ([RGB, 0, 16, 0x7c00, 0x3e0, 0x1f, 0], &[0, 0x7c], RED),
        ([RGBA, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000], &[0, 0x7c], [255, 0, 0, 0]),
        ([RGBA, 0, 16, 0xf00, 0xf0, 0xf, 0xf000], &[0x21, 0x43], [51, 34, 17, 68]),
        ([RGB, 0, 8, 0xe0, 0x1c, 3, 0], &[0xe1], [255, 0, 85, 255]),
        ([0x20000, 0, 8, 0xff, 0, 0, 0], &[9], [9, 9, 9, 255]),
        ([0x20001, 0, 16, 0xff, 0, 0, 0xff00], &[9, 70], [9, 9, 9, 70]),
    ];
    for (format, data, expected) in cases {
        let texture = decode(file([3, 2], format, &data.repeat(6))).unwrap();
        assert_eq!(texture.pixels, [expected; 6], "{format:x?}");
    }
}

#[test]
fn blocks_overhang_an_odd_size() {
    let blue = [0x1f, 0, 0, 0, 0, 0, 0, 0];
    let blocks = [RED_BLOCK, blue, blue, RED_BLOCK];
    let texture = decode(coded([6, 5], b"DXT1", blocks.as_flattened())).unwrap();
    let is_red: Vec<_> = texture.pixels.iter().map(|&pixel| pixel == RED).collect();
    let expected: Vec<_> = (0..30).map(|at| (at % 6 < 4) == (at / 6 < 4)).collect();
    assert_eq!(is_red, expected);
}

#[test]
fn a_dxt1_cut_out_is_clear_and_leaves_no_fringe() {
    let texture = decode(coded([2, 1], b"DXT1", &[0, 0xf8, 0, 0xf8, 0b1100, 0, 0, 0])).unwrap();
    assert_eq!((&texture.pixels[..], texture.alpha), (&[RED, [255, 0, 0, 0]][..], Alpha::CutOut));
}

#[test]
fn every_compressed_form_loads() {
    let half_red = [0, 0x80, 0, 0, 0, 0, 0, 0];
    let cases = [
        (b"DXT3", [[0x88; 8], half_red], [132, 0, 0, 136]),
        (b"DXT2", [[0x88; 8], half_red], [248, 0, 0, 136]),
        (b"DXT5", [level(132), half_red], [132, 0, 0, 132]),
        (b"DXT4", [level(132), half_red], [255, 0, 0, 132]),
        // Only DXT1 has a three-colour mode, whatever the order of the end colours.
        (b"DXT5", [level(255), [0, 0, 0, 0xf8, 3, 0, 0, 0]], [170, 0, 0, 255]),
        (b"RXGB", [level(77), [0x1f, 0, 0, 0, 0, 0, 0, 0]], [77, 0, 255, 255]),
        (b"ATI1", [level(77), level(0)], [77, 77, 77, 255]),
        (b"ATI2", [level(204), level(128)], [204, 128, 229, 255]),
    ];
    for (code, block, expected) in cases {
        assert_eq!(only_pixel(code, block.as_flattened()), expected, "{}", code.escape_ascii());
    }
}

#[test]
fn wide_and_floating_samples_are_clamped_to_bytes() {
    let halves = [0x3800u16, 0, 0x4000, 0x3400].map(u16::to_le_bytes).concat();
    let floats = [0.5f32, -1.0, 2.0, 0.25].map(f32::to_le_bytes).concat();
    let words = [0x8080u16, 0, 0xffff, 0x4040].map(u16::to_le_bytes).concat();
    let by_count = [[128, 255, 255, 255], [128, 0, 255, 255], [128, 0, 255, 64]];
    for (first, data) in [(111, halves), (114, floats)] {
        assert_eq!([0, 1, 2].map(|n| only_pixel(&[first + n, 0, 0, 0], &data)), by_count);
    }
    assert_eq!(only_pixel(&[36, 0, 0, 0], &words), by_count[2]);
}

#[test]
fn a_dx10_header_names_the_format() {
    let pixel = |number: u32, data: &[u8]| {
        let header = [number, 3, 0, 1, 0].map(u32::to_le_bytes);
        only_pixel(b"DX10", &[header.as_flattened(), data].concat())
    };
    assert_eq!(pixel(71, &RED_BLOCK), RED);
    assert_eq!([28, 87].map(|number| pixel(number, &[1, 2, 3, 4])), [[1, 2, 3, 4], [3, 2, 1, 4]]);
    // BC7 mode 6, with every bit of both end colours set.
    assert_eq!(pixel(98, &(u128::MAX << 6).to_le_bytes()), [255; 4]);
}

#[test]
fn a_fault_is_named() {
    let cases = [
        (coded([8, 4], b"DXT1", &RED_BLOCK), "cut short"),
        (coded([8192, 8192], &[116, 0, 0, 0], &[]), "cut short"),
        (b"DDS |".to_vec(), "cut short"),
        (coded([4, 4], b"UYV\x1b", &[0; 64]), r"format `UYV\x1b` are not supported"),
        (file([1, 1], [0x20, 0, 8, 0, 0, 0, 0], &[0; 1025]), "a palette"),
        (coded([1 << 20, 4], b"DXT1", &[]), "over the limit"),
        (coded([0, 4], b"DXT1", &[]), "no pixels"),
    ];
    for (file, expected) in cases {
        let error = decode(file).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_whole_file_gives_all_its_pixels(
        size in [1..9u32, 1..9u32],
        code in prop::sample::select(&[b"DXT1", b"DXT2", b"DXT4", b"ATI1", b"ATI2", b"RXGB", b"q\0\0\0", b"t\0\0\0"]),
        masks in any::<[u32; 4]>(),
        bytes in 1..=4u32,
        data in prop::collection::vec(any::<u8>(), 1024),
    ) {
        let [r, g, b, a] = masks;
        let masked = file(size, [RGBA, 0, 8 * bytes, r | 1, g, b, a], &data);
        let bc7 = coded(size, b"DX10", &[&[98, 0, 0, 0], &data[..]].concat());
        for file in [coded(size, code, &data), masked, bc7] {
            prop_assert_eq!(decode(file).unwrap().pixels.len() as u32, size[0] * size[1]);
        }
    }
}
