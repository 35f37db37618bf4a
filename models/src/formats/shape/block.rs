//! The blocks of a shape, read the same way in text and in binary.

use std::borrow::Cow;

use crate::bytes::Bytes;
use crate::text::{look_up, strict_number, trim};

macro_rules! kinds {
    ($($variant:ident $name:literal $token:literal),+ $(,)?) => {
        /// The blocks that a static reader needs.
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Kind { $($variant),+, Other }

        const NAMES: &[(&str, Kind)] = &[$(($name, Kind::$variant)),+];

        impl Kind {
            fn of_token(token: u16) -> Self {
                match token { $($token => Self::$variant,)+ _ => Self::Other }
            }
        }
    };
}

kinds! {
    Vertex "vertex" 48, VertexUvs "vertex_uvs" 49, Point "point" 2, Vector "vector" 3,
    UvPoint "uv_point" 8, Shape "shape" 71, ShaderNames "shader_names" 72,
    NamedShader "named_shader" 129, Points "points" 7, UvPoints "uv_points" 9, Normals "normals" 5,
    Matrices "matrices" 66, Matrix "matrix" 65, Images "images" 14, Image "image" 13,
    Textures "textures" 16, Texture "texture" 15, LightConfigs "light_model_cfgs" 79,
    LightConfig "light_model_cfg" 80, UvOps "uv_ops" 81, VertexStates "vtx_states" 47,
    VertexState "vtx_state" 46, PrimitiveStates "prim_states" 55, PrimitiveState "prim_state" 54,
    TextureIndices "tex_idxs" 61, LodControls "lod_controls" 31, LodControl "lod_control" 32,
    Levels "distance_levels" 36, Level "distance_level" 37, LevelHeader "distance_level_header" 34,
    Selection "dlevel_selection" 35, Hierarchy "hierarchy" 67, SubObjects "sub_objects" 38,
    SubObject "sub_object" 39, Vertices "vertices" 50, Primitives "primitives" 53,
    StateIndex "prim_state_idx" 56, TriangleList "indexed_trilist" 60,
    VertexIndices "vertex_idxs" 63,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        NAMES.get(self as usize).map_or("block", |(name, _)| name)
    }
}

/// What is left of a block's body.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Text(&'a str),
    Binary(Bytes<'a>),
}

impl<'a> Body<'a> {
    /// Its place in a text file.
    pub(super) fn at(self) -> &'a str {
        match self {
            Self::Text(text) => text,
            Self::Binary(_) => "",
        }
    }

    pub(super) fn integer(&mut self) -> Option<i32> {
        match self {
            Self::Text(text) => word(text)?.parse().ok(),
            Self::Binary(bytes) => bytes.array().map(i32::from_le_bytes),
        }
    }

    pub(super) fn index(&mut self) -> Option<usize> {
        self.integer()?.try_into().ok()
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = match self {
                Self::Text(text) => strict_number(word(text)?)? as f32,
                Self::Binary(bytes) => f32::from_le_bytes(bytes.array()?),
            };
        }
        Some(floats)
    }

    /// Passes over numbers of any type.
    pub(super) fn skip(mut self, count: usize) -> Option<Self> {
        match &mut self {
            Self::Text(text) => (0..count).try_for_each(|_| word(text).map(drop))?,
            Self::Binary(bytes) => _ = bytes.take(4 * count)?,
        }
        Some(self)
    }

    pub(super) fn string(&mut self) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) => word(text).map(|word| word.trim_matches('"').into()),
            Self::Binary(bytes) => {
                let length = usize::from(bytes.u16()?);
                Some(encoding_rs::UTF_16LE.decode_without_bom_handling(bytes.take(2 * length)?).0)
            }
        }
    }

    /// The next child block. One that is cut short takes what is left.
    pub(super) fn block(&mut self) -> Option<(Kind, Self)> {
        self.labelled_block().map(|(kind, _, body)| (kind, body))
    }

    /// The label of each child of one kind in a list.
    pub(super) fn labels(self, wanted: Kind) -> impl Iterator<Item = Cow<'a, str>> {
        let mut list = self.skip(1);
        let blocks = std::iter::from_fn(move || list.as_mut()?.labelled_block());
        blocks.filter(move |(kind, ..)| *kind == wanted).map(|(_, label, _)| match label {
            Self::Text(text) => text.trim_matches('"').into(),
            Self::Binary(bytes) => encoding_rs::UTF_16LE.decode_without_bom_handling(bytes.0).0,
        })
    }

    fn labelled_block(&mut self) -> Option<(Kind, Self, Self)> {
        match self {
            Self::Text(text) => loop {
                let (header, rest) = text.split_once('(')?;
                let (body, after) = rest.split_at(closing_bracket(rest));
                *text = after.get(1..).unwrap_or(after);
                // The last word is the type or a label; any before the type are stray.
                let mut words = header.split_whitespace().rev();
                let (last, before) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
                if !is_comment(last) {
                    let (kind, label) = match look_up(NAMES, before) {
                        Some(kind) => (kind, last),
                        None => (look_up(NAMES, last).unwrap_or(Kind::Other), ""),
                    };
                    return Some((kind, Self::Text(label), Self::Text(body)));
                }
            },
            Self::Binary(bytes) => {
                let (token, _, length) = (bytes.u16()?, bytes.u16()?, bytes.u32()? as usize);
                let mut body = Bytes(bytes.take(length.min(bytes.0.len()))?);
                let [label] = body.array()?;
                let label = Bytes(body.take(2 * usize::from(label))?);
                Some((Kind::of_token(token), Self::Binary(label), Self::Binary(body)))
            }
        }
    }

    pub(super) fn blocks(mut self) -> impl Iterator<Item = (Kind, Self)> {
        std::iter::from_fn(move || self.block())
    }

    /// Moves on past the next child of a kind.
    pub(super) fn find(&mut self, wanted: Kind) -> Option<Self> {
        std::iter::from_fn(|| self.block()).find(|(kind, _)| *kind == wanted).map(|(_, body)| body)
    }

    /// The children of one kind in a list, whose leading count is not trusted.
    pub(super) fn items(self, wanted: Kind) -> impl Iterator<Item = Self> {
        self.skip(1)
            .into_iter()
            .flat_map(Self::blocks)
            .filter(move |(kind, _)| *kind == wanted)
            .map(|(_, body)| body)
    }

    /// The numbers in a list, as far as its count and its length both go.
    pub(super) fn integers(mut self) -> impl Iterator<Item = i32> {
        let count = self.index().unwrap_or(0);
        std::iter::from_fn(move || self.integer()).take(count)
    }
}

fn is_comment(word: &str) -> bool {
    word.eq_ignore_ascii_case("comment") || word.eq_ignore_ascii_case("skip")
}

/// The next bare or quoted word.
fn word<'a>(text: &mut &'a str) -> Option<&'a str> {
    loop {
        let start = text.trim_start();
        let end = match start.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map(|end| end + 2),
            None => start.find(|c: char| c.is_whitespace() || c == '(' || c == ')'),
        };
        let (word, rest) = start.split_at(end.unwrap_or(start.len()));
        match rest.trim_start().strip_prefix('(').filter(|_| is_comment(word)) {
            Some(comment) => *text = comment.get(closing_bracket(comment) + 1..).unwrap_or(""),
            None => {
                *text = rest;
                return Some(trim(word)).filter(|word| !word.is_empty());
            }
        }
    }
}

/// Where the bracket closes that was open before `text`, or its length.
fn closing_bracket(text: &str) -> usize {
    let (mut depth, mut quoted) = (0usize, false);
    for at in memchr::memchr3_iter(b'(', b')', b'"', text.as_bytes()) {
        match (text.as_bytes()[at], quoted, depth) {
            (b'"', ..) => quoted = !quoted,
            (_, true, _) => {}
            (b'(', ..) => depth += 1,
            (_, _, 0) => return at,
            _ => depth -= 1,
        }
    }
    text.len()
}
