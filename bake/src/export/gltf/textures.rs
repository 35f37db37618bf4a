//! Textures as images in the file, some of them changed to suit glTF's materials.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::ExtendedColorType;
use railod_mesh::{Alpha, Texture, srgb};
use serde_json::{Value, json};

use super::glb::Glb;
use crate::png::png;

const REPEAT: u32 = 10497;
const CLAMP: u32 = 33071;
const LINEAR: u32 = 9729;
const TRILINEAR: u32 = 9987;

/// What an image is made from.
#[derive(Clone)]
pub(super) enum Picture {
    Plain(Arc<Texture>),
    /// One that was added to what lies behind it. glTF can only blend, so its darkness becomes clear.
    Glow(Arc<Texture>),
    /// What daylight adds to a surface that has a night texture: each texture with its factor.
    DayLessNight(Option<Arc<Texture>>, Vec3, Arc<Texture>, Vec3),
}

/// The images that a file has so far. It holds their textures, so an address stands for one.
#[derive(Default)]
pub(super) struct Textures(HashMap<[usize; 9], (Picture, usize)>);

impl Textures {
    /// A material's reference to a picture.
    pub(super) fn slot(&mut self, glb: &mut Glb, picture: Picture, repeat: [bool; 2]) -> Value {
        let &mut (_, source) = self.0.entry(picture.key()).or_insert_with(|| {
            let view = glb.view(&picture.png(), None);
            (picture, glb.push("images", json!({ "bufferView": view, "mimeType": "image/png" })))
        });
        let [s, t] = repeat.map(|repeats| if repeats { REPEAT } else { CLAMP });
        let sampler =
            json!({ "wrapS": s, "wrapT": t, "magFilter": LINEAR, "minFilter": TRILINEAR });
        let sampler = glb.share("samplers", sampler);
        json!({ "index": glb.share("textures", json!({ "source": source, "sampler": sampler })) })
    }
}

impl Picture {
    fn key(&self) -> [usize; 9] {
        let address = |texture: &Arc<Texture>| Arc::as_ptr(texture).addr();
        let bits = |factor: &Vec3| factor.to_array().map(|it| it.to_bits() as usize);
        let (kind, first, second, [[a, b, c], [d, e, f]]) = match self {
            Self::Plain(texture) => (0, address(texture), 0, Default::default()),
            Self::Glow(texture) => (1, address(texture), 0, Default::default()),
            Self::DayLessNight(day, by_day, night, by_night) => {
                (2, day.as_ref().map_or(0, address), address(night), [by_day, by_night].map(bits))
            }
        };
        [kind, first, second, a, b, c, d, e, f]
    }

    fn png(&self) -> Vec<u8> {
        match self {
            Self::Plain(texture) => encoded(texture),
            Self::Glow(texture) => {
                let pixels = texture.pixels.iter().map(|&[r, g, b, a]| {
                    let most = u32::from(r.max(g).max(b));
                    let [r, g, b] = [r, g, b].map(|it| (u32::from(it) * 255).checked_div(most));
                    [r, g, b, Some((u32::from(a) * most + 127) / 255)]
                        .map(|it| it.unwrap_or(255) as u8)
                });
                encoded(&Texture::new(texture.width, texture.height, pixels.collect()))
            }
            Self::DayLessNight(day, by_day, night, by_night) => {
                let &Texture { width, height, .. } = day.as_deref().unwrap_or(night);
                let texel = |at: u32| {
                    let uv = Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
                    let uv = uv / Vec2::new(width as f32, height as f32);
                    let light = day.as_ref().map_or(glam::Vec4::ONE, |it| it.texel(uv, [false; 2]));
                    let dark = srgb::decode(night.texel(uv, [false; 2]).truncate()) * by_night;
                    let added = (srgb::decode(light.truncate()) * by_day - dark).max(Vec3::ZERO);
                    srgb::encode(added).extend(light.w)
                };
                encoded(&Texture::from_stored(width, height, (0..width * height).map(texel)))
            }
        }
    }
}

pub(super) fn encoded(texture: &Texture) -> Vec<u8> {
    let size = [texture.width, texture.height];
    if texture.alpha != Alpha::Opaque {
        return png(texture.pixels.as_flattened(), size, ExtendedColorType::Rgba8);
    }
    let colors: Vec<u8> = texture.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    png(&colors, size, ExtendedColorType::Rgb8)
}
