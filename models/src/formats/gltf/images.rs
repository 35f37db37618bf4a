//! A file's images, decoded in parallel.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use rayon::prelude::*;

use super::buffers::{Buffers, Target};
use super::document::{Document, extension, index};
use super::material::{Mapping, Slot};
use crate::reader::UNTEXTURED;
use crate::texture::AlphaUse;
use crate::{Alpha, Diagnostic, Severity, Texture, limits};

/// Where a texture may name its image, after its own `source`. Only the first can be decoded.
const OTHER_SOURCES: [&str; 4] =
    ["MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif"];

pub(super) struct Images {
    /// Those that loaded, by their indices.
    decoded: BTreeMap<usize, Arc<Texture>>,
    /// What [`changed`] made of them.
    changed: HashMap<(usize, [u32; 2], AlphaUse), Arc<Texture>>,
}

/// A texture, ready for a material that can only clamp or repeat.
pub(super) struct Sampled {
    pub(super) texture: Arc<Texture>,
    pub(super) mapping: Mapping,
    pub(super) repeat: [bool; 2],
}

impl Images {
    /// Loads those of some textures. One that fails gets a warning.
    pub(super) fn load(
        buffers: &Buffers,
        textures: impl Iterator<Item = usize>,
    ) -> Result<Self, Diagnostic> {
        let (document, mut targets) = (buffers.document, BTreeMap::new());
        for texture in textures {
            if let Some(image) = image_of(document, texture)? {
                targets.entry(image).or_insert_with(|| target(buffers, image));
            }
        }
        let (loader, path) = (document.loader, document.path());
        let decode = |(image, target): (usize, Result<Target, Diagnostic>)| {
            // One that is there, and that we cannot read, would show in another program.
            let is_there = target.is_ok();
            let decoded = target.and_then(|target| match target {
                Target::File(file) => loader.texture(&file),
                Target::Bytes(bytes) => loader.embedded_texture(path, bytes.into()),
            });
            let failed = |mut cause: Diagnostic| {
                let help = cause.help.take();
                let cause = if cause.file == path { cause.message } else { cause.to_string() };
                let message = format!("image {image}: {cause}; {UNTEXTURED}");
                let warning = Diagnostic::new(Severity::Warning, path, message).with_help(help);
                if is_there { loader.report_loss(warning) } else { loader.report(warning) }
            };
            Some((image, decoded.map_err(failed).ok()?))
        };
        let decoded = targets.into_par_iter().filter_map(decode).collect();
        Ok(Self { decoded, changed: HashMap::new() })
    }

    /// `None` if the slot's image did not load.
    pub(super) fn sampled(
        &mut self,
        document: &Document,
        slot: Slot,
        alpha: AlphaUse,
    ) -> Result<Option<Sampled>, Diagnostic> {
        let image = image_of(document, slot.texture)?;
        let Some((&image, own)) = image.and_then(|it| self.decoded.get_key_value(&it)) else {
            return Ok(None);
        };
        let sampler = document.root.textures[slot.texture].sampler;
        let wraps = sampler.and_then(|it| document.root.get(it)).map(|it| [it.wrap_s, it.wrap_t]);
        let is =
            |mode| wraps.map_or([false; 2], |wraps| wraps.map(|it| it == Checked::Valid(mode)));
        let size = own.whole_size();
        let fits = 2 * size.max_element() <= limits::IMAGE_SIDE
            && 4 * u64::from(size.element_product()) <= limits::IMAGE_PIXELS;
        let copies = is(WrappingMode::MirroredRepeat).map(|mirrors| 1 + u32::from(mirrors && fits));
        let texture = match self.changed.entry((image, copies, alpha)) {
            Entry::Occupied(known) => Arc::clone(known.get()),
            Entry::Vacant(place) => {
                Arc::clone(place.insert(changed(document, own, copies, alpha)?))
            }
        };
        let shrink = Affine2::from_scale(Vec2::from(copies.map(|it| 1.0 / it as f32)));
        let mapping = Mapping { transform: shrink * slot.mapping.transform, ..slot.mapping };
        Ok(Some(Sampled { texture, mapping, repeat: is(WrappingMode::ClampToEdge).map(|it| !it) }))
    }
}

/// An image with its alpha tested, and beside its own reflection along each axis with two `copies`.
fn changed(
    document: &Document,
    image: &Arc<Texture>,
    copies: [u32; 2],
    alpha: AlphaUse,
) -> Result<Arc<Texture>, Diagnostic> {
    let threshold = alpha.threshold().filter(|_| image.alpha != Alpha::Opaque);
    if copies == [1, 1] && threshold.is_none() {
        return Ok(Arc::clone(image));
    }
    let [width, height] = image.whole_size().to_array();
    let back = |at: u32, side: u32| at.min(2 * side - 1 - at);
    document.made_texture([width * copies[0], height * copies[1]], [image], move |[image], x, y| {
        let [r, g, b, a] = image.pixels[(back(y, height) * width + back(x, width)) as usize];
        [r, g, b, threshold.map_or(a, |least| if a >= least { u8::MAX } else { 0 })]
    })
}

fn image_of(document: &Document, texture: usize) -> Result<Option<usize>, Diagnostic> {
    let texture = document.item(&document.root.textures, texture, "texture")?;
    // The crate's word for a texture with no source.
    let own = Some(texture.source.value()).filter(|&image| image != u32::MAX as usize);
    let others = OTHER_SOURCES.map(|name| index(&extension!(texture, name)["source"]));
    Ok(own.or(others.into_iter().flatten().next()))
}

pub(super) fn target(buffers: &Buffers, image: usize) -> Result<Target, Diagnostic> {
    let document = buffers.document;
    let image = document.item(&document.root.images, image, "image")?;
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => buffers.follow(uri),
        (None, Some(view)) => {
            let bytes = buffers.view(view.value())?.0;
            buffers.hold(bytes.len()).map(|()| Target::Bytes(bytes.into()))
        }
        (None, None) => Err(document.error("it has neither a `uri` nor a buffer view")),
    }
}
