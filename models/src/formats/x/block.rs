//! The tree of blocks that both encodings of `.x` hold.

use std::borrow::Cow;

use crate::reader::Reader;
use crate::text::look_up;
use crate::{Diagnostic, limits};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    Frame,
    Matrix,
    Mesh,
    Normals,
    TextureCoords,
    MaterialList,
    Material,
    TextureFilename,
    VertexColors,
    DeclData,
    /// `{ name }`
    Reference,
    #[default]
    Skipped,
}

impl Kind {
    pub(super) fn named(name: &str) -> Self {
        let kinds = [
            ("Frame", Self::Frame),
            ("FrameTransformMatrix", Self::Matrix),
            ("Mesh", Self::Mesh),
            ("MeshNormals", Self::Normals),
            ("MeshTextureCoords", Self::TextureCoords),
            ("MeshMaterialList", Self::MaterialList),
            ("Material", Self::Material),
            ("TextureFilename", Self::TextureFilename),
            ("MeshVertexColors", Self::VertexColors),
            ("DeclData", Self::DeclData),
        ];
        look_up(&kinds, name).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Block<'a> {
    pub(super) kind: Kind,
    pub(super) name: Cow<'a, str>,
    /// Its place in a text file.
    pub(super) at: &'a str,
    /// Every number of a text block, or the integers of a binary one.
    pub(super) numbers: Vec<f64>,
    /// The floats of a binary block.
    pub(super) floats: Vec<f64>,
    pub(super) string: Option<Cow<'a, str>>,
    pub(super) children: Vec<Block<'a>>,
}

impl<'a> Block<'a> {
    pub(super) fn child(&self, kind: Kind) -> Option<&Self> {
        self.children.iter().find(|child| child.kind == kind)
    }

    pub(super) fn values(&self) -> Values<'_> {
        Values { numbers: &self.numbers, floats: (!self.floats.is_empty()).then_some(&self.floats) }
    }
}

/// A block's numbers, taken in order. Each method gives `None` when they run out.
pub(super) struct Values<'b> {
    numbers: &'b [f64],
    floats: Option<&'b [f64]>,
}

impl<'b> Values<'b> {
    pub(super) fn count(&mut self) -> Option<usize> {
        self.numbers.split_off_first().map(|&count| count as usize)
    }

    pub(super) fn integers(&mut self, count: usize) -> Option<&'b [f64]> {
        self.numbers.split_off(..count)
    }

    /// A count, then that many integers.
    pub(super) fn list(&mut self) -> Option<&'b [f64]> {
        let count = self.count()?;
        self.integers(count)
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Option<[f64; N]> {
        self.floats.as_mut().unwrap_or(&mut self.numbers).split_off(..N)?.try_into().ok()
    }

    /// A count, then that many groups of `N` floats.
    pub(super) fn vectors<const N: usize>(&mut self) -> Option<&'b [[f64; N]]> {
        let length = self.count()?.checked_mul(N)?;
        Some(self.floats.as_mut().unwrap_or(&mut self.numbers).split_off(..length)?.as_chunks().0)
    }
}

/// Assembles blocks as a tokenizer opens and closes them.
pub(super) struct Tree<'a, 'r> {
    reader: &'r Reader<'r>,
    pub(super) current: Block<'a>,
    enclosing: Vec<Block<'a>>,
    count: usize,
}

impl<'a, 'r> Tree<'a, 'r> {
    pub(super) fn new(reader: &'r Reader<'r>) -> Self {
        Self { reader, current: Block::default(), enclosing: Vec::new(), count: 0 }
    }

    pub(super) fn open(
        &mut self,
        kind: Kind,
        name: Cow<'a, str>,
        at: &'a str,
    ) -> Result<(), Diagnostic> {
        let block = Block { kind, name, at, ..Block::default() };
        self.enclosing.push(std::mem::replace(&mut self.current, block));
        self.count += 1;
        self.reader.within(at, self.enclosing.len(), limits::DEPTH, "nested blocks")?;
        self.reader.within(at, self.count, limits::PIECES, "blocks")
    }

    pub(super) fn close(&mut self, at: &str) {
        let Some(parent) = self.enclosing.pop() else {
            return self.reader.warn(at, "this `}` closes nothing");
        };
        let mut block = std::mem::replace(&mut self.current, parent);
        if block.kind != Kind::Skipped {
            block.children.shrink_to_fit();
            self.current.children.push(block);
        }
    }

    pub(super) fn finish(mut self) -> Block<'a> {
        if !self.enclosing.is_empty() {
            self.reader.warn(self.current.at, "the file ends inside this block");
        }
        while !self.enclosing.is_empty() {
            self.close("");
        }
        self.current
    }
}
