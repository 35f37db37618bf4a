//! The places where one file names another.

use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::Encoding;

/// A name that a reader followed to a file. Comments and unknown keys give none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The file that holds the name.
    pub from: PathBuf,
    /// The folder from which the name starts.
    pub folder: PathBuf,
    /// The name, with any escapes undone. Empty where the reader made it up from another.
    pub name: String,
    /// Where the name stands, unless the file is binary.
    pub spelling: Option<Spelling>,
    /// The file that it leads to.
    pub file: PathBuf,
    /// What that file is wanted as.
    pub role: Role,
}

/// A name as it stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// Its bytes in the decoded text.
    pub range: Range<usize>,
    /// What those hold.
    pub text: String,
    /// What the file was decoded from.
    pub encoding: &'static Encoding,
    /// Whether `&` and `<` are written as entities.
    pub is_xml: bool,
}

/// What a named file is wanted as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A car's own object.
    Exterior,
    /// Any other object.
    Model,
    /// A picture.
    Texture,
    /// A Wavefront `.mtl` file.
    Materials,
    /// More of a train's description, such as a car's XML file or a cab's panel.
    Settings,
    /// A sound.
    Sound,
    /// A table of motor sounds.
    SoundTable,
    /// C# source that OpenBVE runs.
    Script,
    /// A train's plugin.
    Plugin,
}
