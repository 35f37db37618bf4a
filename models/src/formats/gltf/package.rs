//! A file with all that it refers to, for a writer that keeps what we do not draw.

use std::path::Path;

use serde_json::{Value, json};

use super::buffers::{Buffers, COMPRESSIONS, Target};
use super::document::{Document, items};
use super::images::target;
use crate::{Diagnostic, Loader, normalize};

/// Every component of an accessor is then aligned.
const ALIGNMENT: usize = 4;
/// The extensions that glTF gives to a buffer's file.
const BUFFER_FILES: [&str; 3] = ["bin", "glbin", "glbuf"];

impl Loader {
    /// A glTF file's JSON and the one buffer that it then needs, as a `.glb` would hold them.
    ///
    /// Views are decompressed, images are taken in, and `scene` is always given. `buffers` is for
    /// the caller to write. Every other value and index stays as it is. An image that cannot be had
    /// becomes `placeholder`, which is a PNG file. A buffer's file must be named as one, such as `.bin`.
    pub fn gltf_package(
        &self,
        path: &Path,
        placeholder: &[u8],
    ) -> Result<(Value, Vec<u8>), Diagnostic> {
        let document = Document::open(self, &normalize(path))?;
        let text = document.source.text.trim_end_matches('\0');
        let mut json: Value = serde_json::from_str(text).map_err(|cause| document.error(cause))?;
        let (buffers, mut binary) = (Buffers::new(&document), Vec::new());
        vet_buffers(&buffers)?;
        let mut place = |view: &mut Value, bytes: &[u8]| {
            buffers.hold(bytes.len())?;
            binary.resize(binary.len().next_multiple_of(ALIGNMENT), 0);
            let at = [("buffer", 0), ("byteOffset", binary.len()), ("byteLength", bytes.len())];
            let view = object(&document, view)?;
            view.extend(at.map(|(key, value)| (key.into(), value.into())));
            if let Some(extensions) = view.get_mut("extensions").and_then(Value::as_object_mut) {
                extensions.retain(|name, _| !COMPRESSIONS.contains(&&**name));
            }
            view.retain(|_, value| *value != json!({}));
            binary.extend(bytes);
            Ok::<_, Diagnostic>(())
        };

        let mut views: Vec<Value> = items(&mut json, "bufferViews").map(Value::take).collect();
        for (index, view) in views.iter_mut().enumerate() {
            place(view, buffers.view(index)?.0)?;
        }
        for (index, image) in items(&mut json, "images").enumerate() {
            let image = object(&document, image)?;
            if !image.get("uri").is_some_and(Value::is_string) {
                continue;
            }
            let bytes = target(&buffers, index).and_then(|target| match target {
                Target::Bytes(bytes) => Ok(bytes),
                Target::File(file) => self.bytes(&file),
            });
            // What is no image must not be carried into a file that will be shared.
            let known = bytes.as_deref().ok().and_then(|it| Some((it, media_type(it)?)));
            let (bytes, media_type) = known.unwrap_or((placeholder, "image/png"));
            image.remove("uri");
            image.insert("bufferView".into(), views.len().into());
            image.insert("mimeType".into(), media_type.into());
            let mut view = json!({});
            place(&mut view, bytes)?;
            views.push(view);
        }
        for list in ["extensionsUsed", "extensionsRequired"] {
            if let Some(names) = json.get_mut(list).and_then(Value::as_array_mut) {
                names.retain(|name| !COMPRESSIONS.iter().any(|gone| name == gone));
            }
        }
        let top = object(&document, &mut json)?;
        top.remove("buffers");
        top.insert("bufferViews".into(), views.into());
        top.insert("scene".into(), document.scene()?.0.into());
        Ok((json, binary))
    }
}

/// Any file at all will do as a buffer, and would then be carried into one that is shared.
fn vet_buffers(buffers: &Buffers) -> Result<(), Diagnostic> {
    let uris = buffers.document.root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    for uri in uris {
        let Ok(Target::File(file)) = buffers.follow(uri) else { continue };
        let extension = file.extension().unwrap_or_default();
        if !BUFFER_FILES.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            let message = format!("`{uri}` is not named as a buffer, so it is not copied");
            let help = "if it is the model's own data, give it the extension .bin".to_owned();
            return Err(buffers.document.error(message).with_help(help));
        }
    }
    Ok(())
}

/// The crate also takes a list where glTF has an object.
fn object<'a>(
    document: &Document,
    value: &'a mut Value,
) -> Result<&'a mut serde_json::Map<String, Value>, Diagnostic> {
    value.as_object_mut().ok_or_else(|| document.error("not valid glTF: an object is expected"))
}

fn media_type(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'D', b'D', b'S', b' ', ..] => "image/vnd-ms.dds",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', b'f', ..] => "image/avif",
        _ => return None,
    })
}
