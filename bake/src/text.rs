//! Changing a person's text file, and keeping every other byte of it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use railod_models::output::Seal;

/// Bytes of the decoded text, and what takes their place.
pub(crate) type Edit = (Range<usize>, String);

pub(crate) struct Text {
    bytes: Vec<u8>,
    /// The length of its byte-order mark.
    mark: usize,
    encoding: &'static Encoding,
    decoded: String,
}

impl Text {
    /// A byte-order mark overrides `encoding`.
    pub(crate) fn new(bytes: Vec<u8>, encoding: &'static Encoding) -> Self {
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((encoding, 0));
        let decoded = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
        Self { bytes, mark, encoding, decoded }
    }

    /// A new file: plain ASCII where that will do, or else UTF-8 with a mark.
    pub(crate) fn of(text: &str) -> Self {
        let mark = if text.is_ascii() { "" } else { "\u{feff}" };
        Self::new(format!("{mark}{text}").into(), UTF_8)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.decoded
    }

    /// Whether any name may be added without mixing encodings.
    pub(crate) fn takes_any_name(&self) -> bool {
        self.mark > 0 || self.bytes.is_ascii()
    }

    /// The text after some edits, which are in order. Their `\n` becomes the file's own line ending.
    ///
    /// `None` if they overlap, or if the encoding cannot hold them.
    pub(crate) fn edited(&self, edits: &[Edit]) -> Option<Self> {
        let ending = if self.decoded.contains("\r\n") { "\r\n" } else { "\n" };
        let mut offsets = Offsets::of(self);
        let (mut bytes, mut expected) = (Vec::new(), String::new());
        let (mut copied_bytes, mut copied_text) = (0, 0);
        for (range, new) in edits {
            let new = new.replace('\n', ending);
            expected.extend([self.decoded.get(copied_text..range.start)?, &new]);
            bytes.extend(self.bytes.get(copied_bytes..offsets.byte_at(range.start)?)?);
            bytes.extend(self.encode(&new)?);
            (copied_bytes, copied_text) = (offsets.byte_at(range.end)?, range.end);
        }
        bytes.extend(self.bytes.get(copied_bytes..)?);
        expected += self.decoded.get(copied_text..)?;
        // A stray lead byte could join with what now follows it.
        Some(Self::new(bytes, self.encoding)).filter(|edited| edited.decoded == expected)
    }

    /// The same text with a mark, if it is plain ASCII and so reads the same either way.
    pub(crate) fn marked_if_ascii(&self) -> Self {
        let mark = if self.bytes.is_ascii() { "\u{feff}" } else { "" };
        Self::new([mark.as_bytes(), &self.bytes].concat(), self.encoding)
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The file with a [`Seal`], if its encoding leaves room for one.
    pub(crate) fn into_sealed_bytes(mut self) -> Vec<u8> {
        if !self.encoding.is_ascii_compatible() {
            return self.bytes;
        } else if !self.decoded.is_empty() && !self.decoded.ends_with(['\r', '\n']) {
            self.bytes.push(b'\n');
        }
        Seal::Comment.apply(self.bytes)
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        // `encoding_rs` reads UTF-16 but does not write it.
        for (encoding, unit) in
            [(UTF_16LE, u16::to_le_bytes as fn(_) -> _), (UTF_16BE, u16::to_be_bytes)]
        {
            if self.encoding == encoding {
                return Some(text.encode_utf16().flat_map(unit).collect());
            }
        }
        let (bytes, _, is_lossy) = self.encoding.encode(text);
        (!is_lossy).then(|| bytes.into())
    }
}

/// Where the line starts that holds a byte of a text.
pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text.get(..at).and_then(|before| before.rfind(['\r', '\n'])).map_or(0, |end| end + 1)
}

/// Finds the places in a file's bytes of rising places in its decoded text.
struct Offsets<'a> {
    text: &'a Text,
    decoder: encoding_rs::Decoder,
    read: usize,
    written: usize,
}

impl<'a> Offsets<'a> {
    fn of(text: &'a Text) -> Self {
        Self {
            text,
            decoder: text.encoding.new_decoder_without_bom_handling(),
            read: text.mark,
            written: 0,
        }
    }

    fn byte_at(&mut self, offset: usize) -> Option<usize> {
        let Text { bytes, decoded, .. } = self.text;
        while self.written < offset {
            let (next, is_last) = (bytes.get(self.read..=self.read)?, self.read + 1 == bytes.len());
            self.written += self.decoder.decode_to_utf8(next, &mut [0; 32], is_last).2;
            self.read += 1;
        }
        // A bad byte is known to be bad only once the next has come, which is then decoded with it.
        self.read.checked_sub(self.text.encode(decoded.get(offset..self.written)?)?.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(
        bytes: &[u8],
        encoding: &'static Encoding,
        old: &str,
        new: &str,
    ) -> Option<Vec<u8>> {
        let text = Text::new(bytes.into(), encoding);
        let start = text.as_str().find(old).unwrap();
        text.edited(&[(start..start + old.len(), new.into())]).map(Text::into_bytes)
    }

    #[test]
    fn every_other_byte_is_kept_even_one_that_did_not_decode() {
        let new = |bytes: &[u8], encoding| replaced(bytes, encoding, "a.csv", "b\nc").unwrap();
        assert_eq!(new(b"\xe8a.csv ; \x8e\xd4\r\n", UTF_8), b"\xe8b\r\nc ; \x8e\xd4\r\n");
        assert_eq!(
            new(b"\x87\x90\x8e\xd4a.csv\x81", encoding_rs::SHIFT_JIS),
            b"\x87\x90\x8e\xd4b\nc\x81"
        );
        assert_eq!(new(b"\xfe\xff\xd8\0\0a\0.\0c\0s\0v", UTF_8), b"\xfe\xff\xd8\0\0b\0\n\0c");
    }

    #[test]
    fn a_name_that_the_encoding_lacks_is_refused() {
        assert_eq!(replaced(b"a", encoding_rs::WINDOWS_1252, "a", "é"), Some(vec![0xe9]));
        assert_eq!(replaced(b"a", encoding_rs::WINDOWS_1252, "a", "車"), None);
    }
}
