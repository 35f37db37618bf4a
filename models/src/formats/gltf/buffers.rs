//! The bytes that a file refers to: its buffers, their views, and whatever a URI names.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::document::{Document, extension, index};
use super::meshopt::Compressed;
use crate::{Diagnostic, limits};

pub(super) const COMPRESSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// Of all a file's buffers and decompressed views. A thousand buffers may name one file.
const MOST_BYTES: usize = 4 * limits::FILE_BYTES;

/// What a URI leads to.
pub(super) enum Target {
    Bytes(Vec<u8>),
    File(PathBuf),
}

/// Reads each buffer and decompresses each view when it is first needed.
pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document<'a>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    views: Vec<OnceCell<Vec<u8>>>,
    held: Cell<usize>,
    /// Numbers read from accessors so far.
    pub(super) numbers: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            buffers: vec![OnceCell::new(); document.root.buffers.len()],
            views: vec![OnceCell::new(); document.root.buffer_views.len()],
            held: Cell::new(0),
            numbers: Cell::new(0),
        }
    }

    /// A view's bytes, and its stride if it gives one.
    pub(super) fn view(&self, number: usize) -> Result<(&[u8], Option<usize>), Diagnostic> {
        let view = self.document.item(&self.document.root.buffer_views, number, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        let compressions = COMPRESSIONS.map(|name| extension!(view, name));
        let bytes = match compressions.into_iter().find(|it| it.is_object()) {
            Some(how) => cached(&self.views[number], || self.decompressed(number, how))?,
            None => {
                let start = view.byte_offset.map_or(0, |offset| offset.0);
                self.slice(number, view.buffer.value(), start, view.byte_length.0)?
            }
        };
        Ok((bytes, stride))
    }

    /// Only `data:` and relative paths lead anywhere.
    pub(super) fn follow(&self, uri: &str) -> Result<Target, Diagnostic> {
        let Document { loader, source, .. } = self.document;
        if let Ok(data) = DataUrl::process(uri) {
            let damaged = |_| self.document.error("a `data:` URI is not valid base64");
            return Ok(Target::Bytes(data.decode_to_vec().map_err(damaged)?.0));
        }
        let (folder, name) = (source.folder(), percent_decode_str(uri).decode_utf8_lossy());
        if name.contains("://") || name.starts_with("//") {
            let message = format!("`{uri}` is an address, and nothing is ever fetched");
            let help = "put the file beside the model, and give its relative path".to_owned();
            return Err(self.document.error(message).with_help(help));
        }
        // Some writers leave a `%` in a name as it is.
        let found = loader.resolve(folder, &name).or_else(|| loader.resolve(folder, uri));
        found.map(Target::File).ok_or_else(|| {
            let error = self.document.error(format_args!("`{name}` is not found"));
            error.with_help(loader.why_missing(folder, &name))
        })
    }

    pub(super) fn read(&self, uri: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = match self.follow(uri)? {
            Target::Bytes(bytes) => bytes,
            Target::File(path) => self.document.loader.bytes(&path)?,
        };
        self.hold(bytes.len()).map(|()| bytes)
    }

    pub(super) fn hold(&self, bytes: usize) -> Result<(), Diagnostic> {
        self.held.set(self.held.get().saturating_add(bytes));
        self.document.within(self.held.get(), MOST_BYTES, "bytes of buffers and images")
    }

    fn buffer(&self, number: usize) -> Result<&[u8], Diagnostic> {
        let buffer = self.document.item(&self.document.root.buffers, number, "buffer")?;
        let missing = |cause: Diagnostic| {
            let message = format!("buffer {number} is missing: {}", cause.message);
            self.document.error(message).with_help(cause.help)
        };
        match (&buffer.uri, &self.document.binary) {
            (Some(uri), _) => cached(&self.buffers[number], || self.read(uri).map_err(missing)),
            (None, Some(binary)) if number == 0 => Ok(binary),
            _ => Err(missing(self.document.error("it has no `uri`, and no binary chunk"))),
        }
    }

    fn slice(
        &self,
        view: usize,
        buffer: usize,
        start: u64,
        length: u64,
    ) -> Result<&[u8], Diagnostic> {
        let (bytes, end) = (self.buffer(buffer)?, start.saturating_add(length));
        if end <= bytes.len() as u64 {
            return Ok(&bytes[start as usize..end as usize]);
        }
        Err(self.document.error(format_args!(
            "buffer view {view} ends at byte {end}, past the {} bytes of buffer {buffer}",
            bytes.len()
        )))
    }

    fn decompressed(&self, view: usize, how: &Value) -> Result<Vec<u8>, Diagnostic> {
        let fault = |why: &str| {
            self.document.error(format_args!("compressed buffer view {view} is damaged: {why}"))
        };
        let field = |name| index(&how[name]).ok_or_else(|| fault(&format!("it has no `{name}`")));
        let (start, length) = (how["byteOffset"].as_u64().unwrap_or(0), field("byteLength")?);
        let compressed = Compressed {
            bytes: self.slice(view, field("buffer")?, start, length as u64)?,
            count: field("count")?,
            stride: field("byteStride")?,
            mode: how["mode"].as_str().unwrap_or_default(),
            filter: how["filter"].as_str().unwrap_or("NONE"),
        };
        let size = compressed.count.saturating_mul(compressed.stride);
        self.document.within(size, limits::FILE_BYTES, "inflated bytes")?;
        self.hold(size)?;
        compressed.decode().map_err(fault)
    }
}

fn cached(
    cell: &OnceCell<Vec<u8>>,
    make: impl FnOnce() -> Result<Vec<u8>, Diagnostic>,
) -> Result<&[u8], Diagnostic> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| &**cell.get_or_init(|| bytes)),
    }
}
