//! Any image gives a whole texture or an error, and a colour key keeps its size.
#![no_main]

use railod_fuzz::{check_diagnostics, check_model, check_texture};
use railod_models::{Loader, MemoryFiles};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Content decides the format, and the name lets anything else be tried as TGA.
    let keyed = "Cube,1\nLoadTexture,a.tga\nSetDecalTransparentColor,0,0,255";
    let loader = Loader::new(MemoryFiles::new().with("a.tga", data).with("a.csv", keyed));
    let (texture, model) =
        (loader.texture("a.tga".as_ref()), loader.model("a.csv".as_ref()).unwrap());
    texture.iter().for_each(|texture| check_texture(texture));
    check_model(&model);
    let (mesh, _) = model.at_rest().next().unwrap();
    let keyed_width = mesh.surfaces[0].material.day.as_ref().map(|keyed| keyed.width);
    assert_eq!(keyed_width, texture.as_ref().ok().map(|plain| plain.width));
    check_diagnostics(&loader, texture.err());
});
