use std::sync::Arc;

use image::ImageFormat;
use railod_models::{Alpha, Disk, Loader, MemoryFiles, Texture, TextureFile};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn day(commands: &str, file: &[u8]) -> Arc<Texture> {
    let text = format!("{QUAD}LoadTexture,a.bmp\n{commands}");
    clean(&[("a.csv", text.as_bytes()), ("a.bmp", file)]).surfaces[0].material.day.clone().unwrap()
}

#[test]
fn formats_are_known_by_content() {
    use ImageFormat::*;
    for format in [Bmp, Png, Gif, Tiff] {
        assert_eq!(day("", &image(format, 1, &[RED, BLUE])).pixels, [RED, BLUE], "{format:?}");
    }
    assert!(day("", &image(Jpeg, 1, &[RED])).pixels[0][0] > 250);
}

#[test]
fn a_key_cuts_out_its_colour_and_leaves_no_fringe() {
    let texture = day("SetDecalTransparentColor,0,0,255", &png(2, &[RED, BLUE]));
    assert_eq!((&texture.pixels[..], texture.alpha), (&[RED, [255, 0, 0, 0]][..], Alpha::CutOut));
}

#[test]
fn only_a_paletted_bmp_takes_its_nearest_colour_as_the_key() {
    let near_blue = "SetDecalTransparentColor,0,0,250";
    let exact = [
        png(2, &[RED, BLUE]),
        image(ImageFormat::Bmp, 2, &[RED, BLUE]),
        image(ImageFormat::Gif, 2, &[RED, BLUE]),
        include_bytes!("../cases/paletted-grey.png").into(),
    ];
    for file in exact {
        assert_eq!(day(near_blue, &file).alpha, Alpha::Opaque);
    }
    let mut bmp = Vec::new();
    let palette = [[255, 0, 0], [0, 0, 255]];
    image::codecs::bmp::BmpEncoder::new(&mut bmp)
        .encode_with_palette(&[0, 1], 2, 1, image::ExtendedColorType::L8, Some(&palette))
        .unwrap();
    // OS/2's form: a 12-byte header, three bytes an entry, and here one bit a pixel.
    let os2 = b"BM\x24\0\0\0\0\0\0\0\x20\0\0\0\x0c\0\0\0\x02\0\x01\0\x01\0\x01\0\0\0\xff\xff\0\0\x40\0\0\0";
    for file in [bmp, os2.into()] {
        assert_eq!(day(near_blue, &file).pixels, [RED, [255, 0, 0, 0]]);
    }
}

#[test]
fn identical_textures_are_kept_once_and_a_pair_is_unlit() {
    let text = format!("{QUAD}LoadTexture,a.png,b.bmp");
    let mesh = clean(&[
        ("a.csv", text.into()),
        ("a.png", png(1, &[RED])),
        ("b.bmp", image(ImageFormat::Bmp, 1, &[RED])),
    ]);
    let material = &mesh.surfaces[0].material;
    assert!(Arc::ptr_eq(material.day.as_ref().unwrap(), material.night.as_ref().unwrap()));
    assert!(material.unlit && !material.is_lit());
}

#[test]
fn a_missing_or_broken_texture_is_reported_where_it_is_named() {
    let text = format!(
        "{QUAD}LoadTexture,sied.png\n{QUAD}LoadTexture,side.png\n{QUAD}LoadTexture,C:\\art\\roof.png"
    );
    let loaded = load(&[
        ("a.csv", text.into()),
        ("side.png", png(1, &[RED])[..40].into()),
        ("roof.png", png(1, &[RED])),
    ]);
    let textured: Vec<_> =
        loaded.mesh().surfaces.iter().map(|surface| surface.material.day.is_some()).collect();
    assert_eq!(textured, [false, false, true]);
    assert_says(
        &loaded.diagnostics,
        &[(7, "did you mean `side.png`?"), (14, "cannot be decoded"), (21, "absolute path")],
    );
}

#[test]
fn copies_of_a_file_share_a_texture_and_each_damaged_one_is_named() {
    for side in [None, Some(1)] {
        let (good, bad) = (png(2, &[RED, BLUE]), b"\x89PNG\r\n\x1a\n".to_vec());
        let files = [("a", &good), ("b", &good), ("c", &bad), ("d", &bad)];
        let loader = Loader::new(
            files.into_iter().map(|(name, it)| (name, &it[..])).collect::<MemoryFiles>(),
        );
        let loader = side.into_iter().fold(loader, Loader::holding_textures_within);
        let [a, b, c, d] = files.map(|(name, _)| loader.texture(name.as_ref()));
        assert!(Arc::ptr_eq(&a.unwrap(), &b.unwrap()));
        assert_eq!([c, d].map(|it| it.unwrap_err().file), ["c", "d"].map(std::path::PathBuf::from));
    }
}

#[test]
fn a_texture_that_is_held_small_reads_its_file_again_or_else_stretches_what_it_has() {
    let folder = tempfile::tempdir().unwrap();
    let loader = Loader::new(Disk).holding_textures_within(1);
    let [a, b] = [("a.png", [RED, BLUE]), ("b.png", [BLUE, RED])].map(|(name, pixels)| {
        std::fs::write(folder.path().join(name), png(2, &pixels)).unwrap();
        loader.texture(&folder.path().join(name)).unwrap()
    });
    let purple = [128, 0, 128, 255];
    assert!(a.pixels == [purple] && b.pixels == [purple] && a != b);
    assert_eq!((&a.level(0).pixels[..], a.bytes(0)), (&[RED, BLUE][..], 12));
    std::fs::write(folder.path().join("a.png"), png(1, &[RED])).unwrap();
    std::fs::remove_file(folder.path().join("b.png")).unwrap();
    assert!([a, b].iter().all(|texture| texture.level(0).pixels[..] == [purple; 2]));
}

#[test]
fn a_file_is_described_alike_whether_it_is_held_whole_or_small() {
    let pixels = [RED, BLUE, RED, RED].repeat(4);
    let quad = |image: &str, more: &str| format!("{QUAD}LoadTexture,{image}\n{more}\n");
    let keys = ["", "SetDecalTransparentColor,0,0,255", "SetDecalTransparentColor,0,255,0"];
    let model =
        keys.map(|key| quad("a.png", key)).concat() + &quad("b.bmp", "") + &quad("c.png", "");
    let files = (MemoryFiles::new().with("a.csv", model).with("a.png", png(4, &pixels)))
        .with("b.bmp", image(ImageFormat::Bmp, 4, &pixels))
        .with("c.png", png(2, &pixels));
    let described = |side: Option<u32>| {
        let loader =
            side.into_iter().fold(Loader::new(files.clone()), Loader::holding_textures_within);
        let model = loader.model("a.csv".as_ref()).unwrap();
        let mesh = &*model.parts[0].states[0].as_ref().unwrap().mesh;
        let describe = |file: TextureFile| {
            let uses = Vec::from_iter(file.uses.iter().map(|it| (it.key, it.texture.alpha)));
            ((file.size, file.same_as, uses), file.alpha, file.bytes(0), file.density, file.keys)
        };
        Vec::from_iter(loader.texture_files([mesh]).into_iter().map(describe))
    };
    let (whole, plain) = (described(None), (None, Alpha::Opaque));
    let expected = [
        ([4, 4], 0, vec![plain, (Some([0, 0, 255]), Alpha::CutOut)]),
        ([4, 4], 0, vec![plain]),
        ([2, 8], 2, vec![plain]),
    ];
    assert_eq!(Vec::from_iter(whole.iter().map(|it| it.0.clone())), expected);
    assert_eq!(described(Some(1)), whole);
}
