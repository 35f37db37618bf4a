//! What goes in a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// What goes in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// These bytes.
    Bytes(Vec<u8>),
    /// The bytes of this file, which counts as an input.
    CopyOf(PathBuf),
}

impl Content {
    /// The file that it is a copy of.
    pub fn source(&self) -> Option<&Path> {
        match self {
            Self::Bytes(_) => None,
            Self::CopyOf(source) => Some(source),
        }
    }

    pub(super) fn write_to(&self, file: &mut File) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => file.write_all(bytes),
            Self::CopyOf(source) => io::copy(&mut File::open(source)?, file).map(drop),
        }
    }

    /// Whether a file holds exactly this already.
    pub(super) fn is_in(&self, file: &Path) -> io::Result<bool> {
        let old = BufReader::new(File::open(file)?);
        match self {
            Self::Bytes(bytes) => are_equal(old, &bytes[..]),
            Self::CopyOf(source) => are_equal(old, BufReader::new(File::open(source)?)),
        }
    }
}

fn are_equal(mut a: impl BufRead, mut b: impl BufRead) -> io::Result<bool> {
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let shared = left.len().min(right.len());
        if shared == 0 || left[..shared] != right[..shared] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(shared);
        b.consume(shared);
    }
}
