//! A train's text files, edited as bytes so that whatever is not understood is kept.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use railod_models::Loader;

const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Text in an encoding that keeps ASCII as it is.
pub(super) struct Text {
    /// Without any byte-order mark.
    pub(super) bytes: Vec<u8>,
    encoding: &'static Encoding,
    is_marked: bool,
}

impl Text {
    /// A byte-order mark overrides `encoding`. UTF-16 becomes UTF-8.
    pub(super) fn new(bytes: &[u8], encoding: &'static Encoding) -> Self {
        match Encoding::for_bom(bytes) {
            Some((marked, length)) if marked == UTF_8 => Self::marked(bytes[length..].to_vec()),
            None if encoding.is_ascii_compatible() => {
                Self { bytes: bytes.to_vec(), encoding, is_marked: false }
            }
            _ => Self::marked(encoding.decode(bytes).0.into_owned().into()),
        }
    }

    pub(super) fn marked(utf8: Vec<u8>) -> Self {
        Self { bytes: utf8, encoding: UTF_8, is_marked: true }
    }

    /// Other text in the same encoding.
    pub(super) fn with(&self, bytes: Vec<u8>) -> Self {
        Self { bytes, ..*self }
    }

    /// The file that some of this text names, from `folder`.
    pub(super) fn find(&self, disk: &Loader, folder: &Path, written: &[u8]) -> Option<PathBuf> {
        disk.resolve(folder, &self.encoding.decode_without_bom_handling(written).0)
            .filter(|path| path.is_file())
    }

    pub(super) fn encode<'a>(&self, name: &'a str) -> Cow<'a, [u8]> {
        self.encoding.encode(name).0
    }

    pub(super) fn into_file(self) -> Vec<u8> {
        if self.is_marked { [UTF_8_MARK, &self.bytes].concat() } else { self.bytes }
    }
}
