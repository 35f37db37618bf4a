//! The lists that all of a shape's levels share.

use std::borrow::Cow;

use glam::{Affine3A, Vec2, Vec3};

use super::block::{Body, Kind};
use crate::formats::Paint;
use crate::reader::{Mention, Reader};
use crate::texture::AlphaUse;
use crate::{Diagnostic, limits};

const FULL_BRIGHTNESS: i32 = -8;
const CUT_OUT_BELOW: u8 = 200;

pub(super) struct Tables {
    pub(super) points: Vec<Vec3>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    pub(super) matrices: Vec<Affine3A>,
    /// The labels of the first so many matrices.
    pub(super) names: Vec<String>,
    /// Each `prim_state`'s look, and its matrix.
    pub(super) states: Vec<(Paint, Option<usize>)>,
}

struct VertexState {
    matrix: Option<usize>,
    unlit: bool,
    repeats: bool,
}

/// The children of the `shape` block.
pub(super) struct Lists<'a> {
    reader: &'a Reader<'a>,
    blocks: Vec<(Kind, Body<'a>)>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(reader: &'a Reader<'a>, shape: Body<'a>) -> Self {
        let mut blocks: Vec<(Kind, Body)> = Vec::new();
        for (kind, body) in shape.blocks() {
            if blocks.iter().all(|(known, _)| *known != kind) {
                blocks.push((kind, body));
            }
        }
        Self { reader, blocks }
    }

    pub(super) fn get(&self, wanted: Kind) -> Option<Body<'a>> {
        self.blocks.iter().find(|(kind, _)| *kind == wanted).map(|&(_, body)| body)
    }

    /// Everything else indexes these lists, so a faulty item spoils the file.
    fn read<T>(
        &self,
        list: Kind,
        item: Kind,
        read: impl Fn(Body<'a>) -> Option<T>,
    ) -> Result<Vec<T>, Diagnostic> {
        let limit = if matches!(item, Kind::Point | Kind::UvPoint | Kind::Vector) {
            limits::VERTICES
        } else {
            limits::PIECES
        };
        let items = self.get(list).into_iter().flat_map(|list| list.items(item)).enumerate();
        let checked = items.map(|(index, body)| {
            self.reader.within(body.at(), index + 1, limit, list.name())?;
            read(body).ok_or_else(|| {
                self.reader.error(
                    body.at(),
                    format_args!("`{}` {index} is cut short or damaged", item.name()),
                )
            })
        });
        checked.collect()
    }

    pub(super) fn tables(&self) -> Result<Tables, Diagnostic> {
        Ok(Tables {
            points: self
                .read(Kind::Points, Kind::Point, |mut body| body.floats().map(Vec3::from))?,
            uvs: self
                .read(Kind::UvPoints, Kind::UvPoint, |mut body| body.floats().map(Vec2::from))?,
            normals: self
                .read(Kind::Normals, Kind::Vector, |mut body| body.floats().map(Vec3::from))?,
            matrices: self.read(Kind::Matrices, Kind::Matrix, |mut body| {
                body.floats().map(|m| Affine3A::from_cols_array(&m))
            })?,
            names: (self.get(Kind::Matrices).into_iter())
                .flat_map(|list| list.labels(Kind::Matrix).take(limits::PARTS).map(String::from))
                .collect(),
            states: self.states()?,
        })
    }

    fn states(&self) -> Result<Vec<(Paint, Option<usize>)>, Diagnostic> {
        let shaders = self.read(Kind::ShaderNames, Kind::NamedShader, |mut body| {
            let name = body.string()?.to_ascii_lowercase();
            Some((name.starts_with("blenda"), name.starts_with("adda"), name.ends_with("tex")))
        })?;
        let images = self.read(Kind::Images, Kind::Image, |mut body| {
            Some(self.image(body.at(), body.string()?))
        })?;
        let textures = self.read(Kind::Textures, Kind::Texture, |mut body| {
            Some(images.get(body.index()?)?.clone())
        })?;
        let vertex_states = self.vertex_states()?;

        self.read(Kind::PrimitiveStates, Kind::PrimitiveState, |body| {
            let mut body = body.skip(1)?;
            let (blends, additive, bright) =
                shaders.get(body.index()?).copied().unwrap_or_default();
            let texture = body.find(Kind::TextureIndices)?.integers().next();
            let mut body = body.skip(1)?;
            let vertex_state = vertex_states.get(body.index()?)?;

            let day = texture.and_then(|index| textures.get(usize::try_from(index).ok()?)?.clone());
            let mut paint =
                Paint { day, repeat: Some([vertex_state.repeats; 2]), ..Paint::default() };
            paint.material.additive = additive;
            paint.material.unlit = bright || vertex_state.unlit;
            paint.transparency.alpha = match body.integer() {
                _ if blends || additive => AlphaUse::Blend,
                Some(1) => AlphaUse::Test(CUT_OUT_BELOW),
                _ => AlphaUse::Ignore,
            };
            Some((paint, vertex_state.matrix))
        })
    }

    fn vertex_states(&self) -> Result<Vec<VertexState>, Diagnostic> {
        let address_modes = self.read(Kind::LightConfigs, Kind::LightConfig, |body| {
            Some(
                body.skip(1)?.find(Kind::UvOps).and_then(|list| list.skip(1)?.block()?.1.integer()),
            )
        })?;
        self.read(Kind::VertexStates, Kind::VertexState, |body| {
            let mut body = body.skip(1)?;
            let (matrix, lighting, config) = (body.integer()?, body.integer()?, body.index()?);
            let clamps = matches!(address_modes.get(config), Some(Some(3 | 4)));
            Some(VertexState {
                matrix: matrix.try_into().ok(),
                unlit: lighting == FULL_BRIGHTNESS,
                repeats: !clamps,
            })
        })
    }

    /// Beside the shape, in a route's texture folder, or converted between ACE and DDS.
    fn image(&self, at: &str, name: Cow<str>) -> Option<Mention> {
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let names = [name.to_string(), format!("{stem}.dds"), format!("{stem}.ace")];
        let places = names.map(|name| format!("{name} ?? ../textures/{name}")).join(" ?? ");
        match self.reader.loader.resolve(self.reader.source.folder(), &places) {
            Some(path) => Some(self.reader.mention(at, path)),
            None => self.reader.texture(at, &name),
        }
    }
}
