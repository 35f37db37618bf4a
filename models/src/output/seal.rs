//! Telling a generated file from one that a person has since changed.

const WORDS: &str = "railod checksum ";
/// The chunk that ends every PNG file.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// A checksum at the end of a generated file, which readers of its format pass over.
///
/// While it holds, the file has nobody's work in it, and can be replaced with no backup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// A `;` comment, for text that ends with a line break and is not UTF-16.
    Comment,
    /// An HTML comment.
    Html,
    /// A text chunk.
    Png,
    /// The name of an empty frame, in a binary `.x` file.
    BinaryX,
}

impl Seal {
    /// The file with its seal.
    pub fn apply(self, mut file: Vec<u8>) -> Vec<u8> {
        if self == Self::Png && file.ends_with(PNG_END) {
            file.truncate(file.len() - PNG_END.len());
        }
        file.extend(self.ending(&file));
        file
    }

    /// Whether a file has a seal, and has not changed since it got it.
    pub fn is_unbroken(file: &[u8]) -> bool {
        [Self::Comment, Self::Html, Self::Png, Self::BinaryX].into_iter().any(|seal| {
            let length = file.len().saturating_sub(seal.ending(&[]).len());
            file[length..] == seal.ending(&file[..length])
        })
    }

    /// Whether a line of text is a [comment](Self::Comment) seal, broken or not.
    pub fn is_comment(line: &str) -> bool {
        let sum = line.trim_end().strip_prefix("; ").and_then(|rest| rest.strip_prefix(WORDS));
        sum.is_some_and(|sum| u32::from_str_radix(sum, 16).is_ok())
    }

    fn ending(self, body: &[u8]) -> Vec<u8> {
        let text = format!("{WORDS}{:08x}", crc32fast::hash(body));
        match self {
            Self::Comment => format!("; {text}\n").into(),
            Self::Html => format!("\n<!-- {text} -->\n").into(),
            Self::BinaryX => {
                let name = |it: &str| [&[1, 0, it.len() as u8, 0, 0, 0], it.as_bytes()].concat();
                [name("Frame"), name(&text.replace(' ', "_")), vec![10, 0, 11, 0]].concat()
            }
            Self::Png => {
                let data = format!("Comment\0{text}");
                let chunk = [b"tEXt", data.as_bytes()].concat();
                let (length, sum) = (data.len() as u32, crc32fast::hash(&chunk));
                [&length.to_be_bytes()[..], &chunk, &sum.to_be_bytes(), PNG_END].concat()
            }
        }
    }
}
