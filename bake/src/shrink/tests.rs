use std::io::Cursor;

use image::codecs::bmp::BmpEncoder;
use image::{DynamicImage, ExtendedColorType, ImageFormat, Rgba, RgbaImage};
use railod_mesh::Alpha;
use railod_models::MemoryFiles;

use super::*;

const SIDE: u32 = 128;
const BLUE: [u8; 4] = [0, 0, 255, 255];
const KEY: &str = "Transparent 0, 0, 255";

type Files = Vec<(String, Vec<u8>)>;

fn picture(format: ImageFormat, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let image = RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba(texel(x, y)));
    let is_opaque = image.pixels().all(|texel| texel[3] == 255);
    let (image, mut file) = (DynamicImage::from(image), Cursor::new(Vec::new()));
    let image = if is_opaque { image.into_rgb8().into() } else { image };
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A model with a square for each picture: its name, its bytes, the square's side and more commands.
fn squares(pictures: &[(&str, Vec<u8>, f32, &str)]) -> Files {
    let square = |(name, _, side, more): &(&str, _, f32, &str)| {
        format!(
            "[MeshBuilder]\nVertex 0, 0, 0\nVertex 0, {side}, 0\nVertex {side}, {side}, 0\n\
             Vertex {side}, 0, 0\nFace 0, 1, 2, 3\nCoordinates 0, 0, 1\nCoordinates 1, 0, 0\n\
             Coordinates 2, 1, 0\nCoordinates 3, 1, 1\nLoad {name}\n{more}\n"
        )
    };
    let model = ("car.b3d".into(), pictures.iter().map(square).collect::<String>().into());
    pictures
        .iter()
        .map(|(name, bytes, ..)| ((*name).into(), bytes.clone()))
        .chain([model])
        .collect()
}

fn load(files: &Files) -> (Loader, Train) {
    let loader =
        Loader::new(files.iter().map(|(name, bytes)| (name, &bytes[..])).collect::<MemoryFiles>());
    let train = Train::of_model(loader.model("car.b3d".as_ref()).unwrap());
    assert_eq!(loader.take_diagnostics(), []);
    (loader, train)
}

fn textures(mesh: &Mesh) -> Vec<Arc<Texture>> {
    mesh.surfaces.iter().map(|surface| surface.material.day.clone().unwrap()).collect()
}

/// What was done, and each square's texture as a reader gets it from the new files.
fn shrink(files: &Files, budget: u64) -> (Shrinking, Vec<Arc<Texture>>) {
    let (loader, train) = load(files);
    let done = Shrinking::new(&loader, &train, budget, 0, &HashSet::new()).unwrap();
    let new = |(name, bytes): &(String, Vec<u8>)| {
        (name.clone(), done.files.get(Path::new(name)).unwrap_or(bytes).clone())
    };
    let (_, train) = load(&files.iter().map(new).collect());
    let textures = textures(meshes(&train.cars[0]).next().unwrap());
    (done, textures)
}

fn alphas(texture: &Texture) -> Vec<u8> {
    texture.pixels.iter().map(|texel| texel[3]).collect()
}

/// Whether it is 32 texels a side, and clear in its top left quarter and nowhere else.
fn has_its_hole(texture: &Texture) -> bool {
    alphas(texture)
        .into_iter()
        .eq((0..32 * 32).map(|at| 255 * u8::from(at % 32 >= 16 || at / 32 >= 16)))
}

/// It reaches a texel past the middle, so that its edges fall within blocks.
fn is_hole(x: u32, y: u32) -> bool {
    x.max(y) <= SIDE / 2
}

fn greys() -> Files {
    let grey = |level: u8| picture(ImageFormat::Png, move |_, _| [level, level, level, 255]);
    squares(&[
        ("wall.png", grey(1), 8.0, ""),
        ("door.png", grey(2), 1.5, ""),
        ("sign.png", grey(3), 1.0, ""),
    ])
}

#[test]
fn the_densest_is_halved_first_and_no_more_than_the_budget_needs() {
    let whole = 3 * Texture::new(SIDE, SIDE, vec![BLUE; 128 * 128]).bytes(0);
    for (budget, expected) in [
        (whole, [128, 128, 128]),
        (whole - 1, [128, 128, 64]),
        (whole * 6 / 10, [128, 64, 64]),
        (whole * 4 / 10, [128, 32, 32]),
    ] {
        let (done, textures) = shrink(&greys(), budget);
        assert_eq!(textures.iter().map(|it| it.width).collect::<Vec<_>>(), expected);
        let after: u64 = textures.iter().map(|it| it.bytes(0)).sum();
        assert_eq!((done.summary.before, done.summary.after), (whole, after));
        assert!(after <= budget);
    }
}

#[test]
fn baked_textures_count_and_kept_files_do_not_change() {
    let (loader, train) = load(&greys());
    let kept = HashSet::from(["sign.png".into()]);
    let done = Shrinking::new(&loader, &train, 1_000_000, 1_000_000, &kept).unwrap().summary;
    let shrunk: Vec<_> = done.shrunk.iter().map(|it| (it.file.to_str().unwrap(), it.to)).collect();
    assert_eq!(shrunk, [("door.png", [32, 32]), ("wall.png", [32, 32])]);
    assert!(done.after > done.budget);
}

#[test]
fn a_key_survives_in_each_format_and_leaves_no_fringe() {
    use ImageFormat::{Bmp, Png, Tga, Tiff};
    for (name, format) in [("a.png", Png), ("a.bmp", Bmp), ("a.tga", Tga), ("a.tif", Tiff)] {
        let bytes = picture(format, |x, y| if is_hole(x, y) { BLUE } else { [200, 0, 0, 255] });
        let files = squares(&[(name, bytes.clone(), 1.0, KEY), (name, bytes, 1.0, "")]);
        let (done, found) = shrink(&files, 0);
        assert!(has_its_hole(&found[0]), "{name}");
        assert!(found[1].pixels.iter().all(|&it| it == BLUE || it == [200, 0, 0, 255]), "{name}");

        // The error is measured on the same holes, in a mesh from another loader.
        let (_, train) = load(&files);
        let measured = textures(&done.applied_to(meshes(&train.cars[0]).next().unwrap()).unwrap());
        assert!(has_its_hole(&measured[0]) && measured[1] == found[1], "{name}");
    }
}

#[test]
fn a_mean_that_falls_on_the_key_opens_no_hole() {
    let stripes = picture(ImageFormat::Png, |x, _| [0, 0, [90, 110][x as usize % 2], 255]);
    let (_, found) = shrink(&squares(&[("a.png", stripes, 1.0, "Transparent 0, 0, 100")]), 0);
    assert_eq!((found[0].width, found[0].alpha), (32, Alpha::Opaque));
}

#[test]
fn a_paletted_bmp_keeps_a_key_that_is_only_near_an_entry() {
    // The mean of the stripes is nearest to the key's entry.
    let palette = [[0, 0, 130], [0, 0, 0], [0, 120, 255]];
    let index = |at: u32| if is_hole(at % SIDE, at / SIDE) { 0 } else { 1 + at as u8 % 2 };
    let (indices, mut bytes): (Vec<u8>, _) = ((0..SIDE * SIDE).map(index).collect(), Vec::new());
    BmpEncoder::new(&mut bytes)
        .encode_with_palette(&indices, SIDE, SIDE, ExtendedColorType::L8, Some(&palette))
        .unwrap();
    let (_, found) = shrink(&squares(&[("a.bmp", bytes, 1.0, "Transparent 0, 0, 140")]), 0);
    assert!(has_its_hole(&found[0]));
}

#[test]
fn each_kind_of_alpha_stays_what_it_was() {
    let holed = |alpha: u8| {
        picture(ImageFormat::Png, |x, y| [50, 60, 70, if is_hole(x, y) { alpha } else { 255 }])
    };
    let photo = picture(ImageFormat::Jpeg, |x, y| [x as u8, y as u8, 0, 255]);
    let files = squares(&[
        ("cut.png", holed(0), 1.0, ""),
        ("glass.png", holed(90), 1.0, ""),
        ("a.jpg", photo, 1.0, ""),
    ]);
    let (done, found) = shrink(&files, 0);
    assert!(has_its_hole(&found[0]));
    assert_eq!((found[1].pixels[0], found[1].pixels[31]), ([50, 60, 70, 90], [50, 60, 70, 255]));
    assert_eq!((found[2].width, found[2].alpha), (32, Alpha::Opaque));
    assert_eq!(image::guess_format(&done.files[Path::new("a.jpg")]).unwrap(), ImageFormat::Jpeg);
}
