//! Any glTF file and buffer give a sound model or an error, and a package whose views lie in its buffer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A file's first bytes say whether it is a .glb.
    let names = ["a.gltf", "a.bin"];
    railod_fuzz::load_and_check(&names, data);
    let package = railod_fuzz::loader(&names, data).gltf_package(names[0].as_ref(), &[]);
    let Ok((json, binary)) = package else { return };
    for view in json["bufferViews"].as_array().unwrap() {
        let end = view["byteOffset"].as_u64().unwrap() + view["byteLength"].as_u64().unwrap();
        assert!(end <= binary.len() as u64, "{view}");
    }
});
