//! A file's JSON and binary chunk, and a way to complain of them.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use gltf::json::{Index, Root};
use railod_mesh::Mip;
use serde_json::Value;

use crate::diagnostic::within;
use crate::source::Source;
use crate::{Diagnostic, Loader, Severity, Texture, limits};

/// The extensions that a file may require.
const READ: [&str; 17] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "EXT_lights_image_based",
    "MSFT_lod",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
];
/// And these, after `KHR_materials_`. Most only shade in ways that we do not draw.
const SHADING: [&str; 14] = [
    "anisotropy",
    "clearcoat",
    "diffuse_transmission",
    "dispersion",
    "emissive_strength",
    "ior",
    "iridescence",
    "pbrSpecularGlossiness",
    "sheen",
    "specular",
    "transmission",
    "unlit",
    "variants",
    "volume",
];
const GLB_HEADER: usize = 12;

/// One of an object's extensions, or null.
macro_rules! extension {
    ($object:expr, $name:expr) => {
        ($object.extensions.as_ref().and_then(|all| all.others.get($name)))
            .unwrap_or(&serde_json::Value::Null)
    };
}
pub(super) use extension;

pub(super) struct Document<'a> {
    pub(super) loader: &'a Loader,
    /// The JSON as it was written.
    pub(super) source: Source,
    /// Not validated, since the crate's own check panics on a bad index. Use [`Self::item`].
    pub(super) root: Root,
    pub(super) binary: Option<Vec<u8>>,
    /// Of the textures made so far.
    texels: Cell<u64>,
}

impl<'a> Document<'a> {
    pub(super) fn open(loader: &'a Loader, path: &Path) -> Result<Self, Diagnostic> {
        let bytes = loader.bytes(path)?;
        let (json, binary) = match bytes.starts_with(b"glTF") {
            true => chunks(&bytes).map_err(|why| Diagnostic::error(path, why))?,
            false => (Cow::from(&bytes[..]), None),
        };
        let source = Source::decode(path, &json, loader.encoding());
        source.undecoded([&*source.text].into_iter()).take(1).for_each(|line| {
            loader.report(source.bad_bytes(line).with_help(loader.encoding_help()));
        });
        // Parsed JSON is up to a hundred times the size of its text.
        let count = |byte| memchr::memchr_iter(byte, source.text.as_bytes()).count();
        within(path, count(b'{'), limits::PIECES, "JSON objects")?;
        within(path, count(b',') + count(b'['), limits::VERTICES, "JSON values")?;
        let document = Self {
            loader,
            root: parse(&source, binary.is_none())?,
            source,
            binary,
            texels: Cell::new(0),
        };
        document.check_support()?;
        Ok(document)
    }

    pub(super) fn path(&self) -> &Path {
        &self.source.path
    }

    pub(super) fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::error(self.path(), message.to_string())
    }

    pub(super) fn say(&self, severity: Severity, message: impl Display) {
        self.loader.report(self.error(message).with_severity(severity));
    }

    pub(super) fn within(&self, count: usize, limit: usize, what: &str) -> Result<(), Diagnostic> {
        within(self.path(), count, limit, what)
    }

    /// Makes a texture from the file's own. The work counts even if an equal one is there already.
    pub(super) fn made_texture<const N: usize>(
        &self,
        [width, height]: [u32; 2],
        sources: [&Arc<Texture>; N],
        texel: impl Fn(&[Mip; N], u32, u32) -> [u8; 4] + Send + Sync + RefUnwindSafe + 'static,
    ) -> Result<Arc<Texture>, Diagnostic> {
        self.texels.set(self.texels.get() + u64::from(width) * u64::from(height));
        let [made, most] =
            [4 * self.texels.get(), limits::TEXTURE_BYTES].map(|it| (it >> 20) as usize);
        self.within(made, most, "MiB of textures made for materials")?;
        let sources = sources.map(Arc::clone);
        let make = move || {
            let whole = sources.each_ref().map(|source| source.level(0));
            let texels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            Texture::new(width, height, texels.map(|(x, y)| texel(&whole, x, y)).collect())
        };
        self.loader.made_texture(self.path(), make)
    }

    /// An item of one of the file's lists. `what` names it in the error.
    pub(super) fn item<'list, T>(
        &self,
        list: &'list [T],
        index: usize,
        what: &str,
    ) -> Result<&'list T, Diagnostic> {
        let missing = || format!("there is no {what} {index}: the file has {}", list.len());
        list.get(index).ok_or_else(|| self.error(missing()))
    }

    /// The place and top nodes of the default scene, or else of the first.
    pub(super) fn scene(&self) -> Result<(usize, Vec<usize>), Diagnostic> {
        if self.root.scenes.is_empty() {
            return Err(self.error("the file has no scene, so there is nothing to draw"));
        }
        let place = self.root.scene.map_or(0, |scene| scene.value());
        let scene = self.item(&self.root.scenes, place, "scene")?;
        Ok((place, scene.nodes.iter().map(Index::value).collect()))
    }

    fn check_support(&self) -> Result<(), Diagnostic> {
        let version = &self.root.asset.version;
        if !version.starts_with("2.") {
            return Err(self.error(format_args!("this is glTF {version}, and only 2 is read")));
        }
        let is_read = |name: &str| match name.strip_prefix("KHR_materials_") {
            Some(shading) => SHADING.contains(&shading),
            None => READ.contains(&name),
        };
        match self.root.extensions_required.iter().find(|name| !is_read(name)) {
            None => Ok(()),
            Some(name) => Err(self
                .error(format_args!("the file requires the extension `{name}`, which is not read"))
                .with_help("export it again without that extension".to_owned())),
        }
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Vec<u8>>);

fn chunks(file: &[u8]) -> Result<Chunks<'_>, String> {
    // The crate overflows on a length that is less than its own header.
    let length = crate::bytes::Bytes(file).u32_at(8).unwrap_or(0) as usize;
    let whole = file.get(..length).filter(|_| length >= GLB_HEADER);
    let glb = gltf::Glb::from_slice(whole.ok_or("the file is cut short")?);
    let glb = glb.map_err(|why| format!("not a sound .glb file: {why}"))?;
    Ok((glb.json, glb.bin.map(Cow::into_owned)))
}

fn parse(source: &Source, has_lines: bool) -> Result<Root, Diagnostic> {
    let fault = |cause: serde_json::Error| {
        let error = Diagnostic::error(&source.path, format!("not valid glTF: {cause}"));
        let line = u32::try_from(cause.line()).ok().filter(|&line| has_lines && line > 0);
        Diagnostic { line, ..error }
    };
    // Some writers pad a .glb's text with zeros.
    let text = source.text.trim_end_matches('\0');
    Root::from_str(text).or_else(|cause| {
        let mut json: Value = serde_json::from_str(text).map_err(fault)?;
        if let Some(version) = json["asset"]["version"].as_str().filter(|it| it.starts_with('1')) {
            let message = format!("this is glTF {version}, and only 2 is read");
            return Err(Diagnostic::error(&source.path, message));
        }
        if mend(&mut json) { serde_json::from_value(json) } else { Err(cause) }.map_err(fault)
    })
}

/// Takes out what glTF allows and the crate does not: a scene with no nodes, and a channel that
/// moves no node. Says whether there was any.
fn mend(json: &mut Value) -> bool {
    let mut is_mended = false;
    for scene in items(json, "scenes").filter_map(Value::as_object_mut) {
        is_mended |= !scene.contains_key("nodes");
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    let channels = items(json, "animations").filter_map(|it| it.get_mut("channels"));
    for channels in channels.filter_map(Value::as_array_mut) {
        let count = channels.len();
        channels.retain(|channel| !channel["target"]["node"].is_null());
        is_mended |= channels.len() < count;
    }
    is_mended
}

pub(super) fn items<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub(super) fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

pub(super) fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// An object's `extras`, or null.
pub(super) fn extras(raw: &gltf::json::Extras) -> Value {
    raw.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}
