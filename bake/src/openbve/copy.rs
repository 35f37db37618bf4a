//! A copy of a train that stands alone: its folder, and whatever its files name outside it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use railod_models::{Disk, Loader};
use railod_render::part_path;

use super::text::Text;
use crate::Error;
use crate::output::Content;

const MOST_FILES: usize = 100_000;
/// Files from outside the train folder go in here.
const OUTSIDE: &str = "Outside";
/// Files that say which object each car has.
const CONSISTS: [&str; 2] = ["cfg", "xml"];
/// Other files that name files.
const OBJECTS: [&str; 7] = ["animated", "csv", "b3d", "x", "obj", "mtl", "l3dobj"];

/// The rest of what trains are made of.
const ASSETS: [&str; 17] = [
    "bmp", "png", "gif", "jpg", "jpeg", "tif", "tiff", "tga", "dds", "ace", "s", "mdl", "wav",
    "flac", "mp3", "ogg", "cs",
];

enum Source {
    File(PathBuf),
    Text(Text),
    Bytes(Vec<u8>),
}

/// Files are known by the absolute paths that they have, or would have, in the original.
pub(super) struct TrainCopy {
    pub(super) disk: Loader,
    root: PathBuf,
    encoding: &'static Encoding,
    known: HashSet<PathBuf>,
    waiting: Vec<(PathBuf, Source)>,
    /// By the canonical path of an exterior: the file that replaces it, and whether anything names it.
    exteriors: HashMap<PathBuf, (PathBuf, bool)>,
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| {
        extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

/// Spares the disk the millions of numbers in a model.
fn ends_like_a_file(name: &[u8]) -> bool {
    let extension = name.iter().rposition(|&byte| byte == b'.').map(|dot| &name[dot + 1..]);
    extension.is_some_and(|end| {
        end.first().is_some_and(u8::is_ascii_alphabetic)
            && end.iter().all(u8::is_ascii_alphanumeric)
    })
}

impl TrainCopy {
    /// Starts with every plain file in the canonical folder `root`. Links to folders are not followed.
    pub(super) fn of(root: PathBuf, encoding: &'static Encoding) -> Result<Self, Error> {
        let mut folders = vec![root.clone()];
        let mut copy = Self {
            disk: Loader::new(Disk),
            root,
            encoding,
            known: HashSet::new(),
            waiting: Vec::new(),
            exteriors: HashMap::new(),
        };
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(&folder).map_err(Error::at(&folder))? {
                let entry = entry.map_err(Error::at(&folder))?;
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(entry.path());
                } else if entry.path().is_file() && copy.may_take(&entry.path()) {
                    copy.add_as(&entry.path(), &entry.path())?;
                }
            }
        }
        Ok(copy)
    }

    /// A copy is made to be shared, so a stranger's train must not pull just any file into it, by a
    /// name or by a link. From outside its folder, only what trains are made of is taken.
    fn may_take(&self, file: &Path) -> bool {
        let Ok(real) = file.canonicalize() else { return false };
        let is_openbve_xml = || {
            has_extension(&real, &["xml"])
                && self
                    .read(&real)
                    .is_ok_and(|text| text.bytes.windows(8).any(|word| word == b"<openBVE"))
        };
        real.starts_with(&self.root)
            || has_extension(&real, &OBJECTS)
            || has_extension(&real, &ASSETS)
            || is_openbve_xml()
    }

    pub(super) fn read(&self, file: &Path) -> Result<Text, Error> {
        Ok(Text::new(&self.disk.read(file).map_err(Error::at(file))?, self.encoding))
    }

    pub(super) fn add_as(&mut self, file: &Path, path: &Path) -> Result<(), Error> {
        self.add(path, Source::File(file.into()))
    }

    pub(super) fn add_text(&mut self, path: &Path, text: Text) -> Result<(), Error> {
        self.add(path, Source::Text(text))
    }

    pub(super) fn add_bytes(&mut self, path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
        self.add(path, Source::Bytes(bytes))
    }

    fn add(&mut self, path: &Path, source: Source) -> Result<(), Error> {
        if !self.known.insert(path.into()) {
            return Err(Error::BakedAlready(path.into()));
        } else if self.known.len() > MOST_FILES {
            return Err(Error::TooManyFiles(MOST_FILES));
        }
        self.waiting.push((path.into(), source));
        Ok(())
    }

    /// Has the train's files name `by` wherever they name the canonical path `exterior`.
    pub(super) fn replace_exterior(&mut self, exterior: PathBuf, by: PathBuf) {
        self.exteriors.insert(exterior, (by, false));
    }

    /// Where a file or folder lies in the copy.
    fn place(&self, path: &Path) -> PathBuf {
        let inside = self
            .root
            .ancestors()
            .enumerate()
            .find_map(|(ups, above)| Some((ups, path.strip_prefix(above).ok()?)));
        match inside.unwrap_or((1, Path::new(path.file_name().unwrap_or_default()))) {
            (0, rest) => rest.into(),
            (1, rest) => Path::new(OUTSIDE).join(rest),
            (ups, rest) => Path::new(&format!("{OUTSIDE}{ups}")).join(rest),
        }
    }

    /// The way from a folder to a file, in the copy.
    pub(super) fn route(&self, folder: &Path, file: &Path) -> String {
        part_path(&self.place(folder), &self.place(file))
    }

    /// Every file of the copy, by its path there.
    pub(super) fn finish(mut self) -> Result<Vec<(PathBuf, Content)>, Error> {
        let mut files = BTreeMap::new();
        while let Some((path, source)) = self.waiting.pop() {
            let content = match source {
                Source::Bytes(bytes) => Content::Bytes(bytes),
                Source::Text(text) => Content::Bytes(self.relinked(&path, &text)?.into_file()),
                Source::File(file)
                    if has_extension(&file, &CONSISTS) || has_extension(&file, &OBJECTS) =>
                {
                    let text = self.read(&file)?;
                    // A binary model holds lengths, which a longer name would break.
                    match (!text.bytes.contains(&0))
                        .then(|| self.relinked(&path, &text))
                        .transpose()?
                    {
                        Some(relinked) if relinked.bytes != text.bytes => {
                            Content::Bytes(relinked.into_file())
                        }
                        _ => Content::CopyOf(file),
                    }
                }
                Source::File(file) => Content::CopyOf(file),
            };
            if files.insert(self.place(&path), content).is_some() {
                return Err(Error::BakedAlready(path));
            }
        }
        match self
            .exteriors
            .into_iter()
            .filter(|(_, (_, is_named))| !is_named)
            .map(|(exterior, _)| exterior)
            .min()
        {
            Some(exterior) => Err(Error::NotNamed(exterior)),
            None => Ok(files.into_iter().collect()),
        }
    }

    /// A text whose names all work in the copy. The files that it names are added.
    fn relinked(&mut self, path: &Path, text: &Text) -> Result<Text, Error> {
        let mut bytes = Vec::with_capacity(text.bytes.len());
        self.relink(path, text, &text.bytes, &[b"=<>\"\r\n", b";", b","], &mut bytes)?;
        Ok(text.with(bytes))
    }

    /// Splits `span` at the first set of marks, and each piece that names no file at the next. Formats
    /// differ in whether a name may hold a semicolon or a comma, and only the disk can tell.
    fn relink(
        &mut self,
        path: &Path,
        text: &Text,
        span: &[u8],
        marks: &[&[u8]],
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let Some((&ends, finer)) = marks.split_first() else {
            out.extend(span);
            return Ok(());
        };
        for piece in span.split_inclusive(|byte| ends.contains(byte)) {
            let name =
                piece.split(|byte| ends.contains(byte)).next().unwrap_or_default().trim_ascii_end();
            // `Load a.png` and `mtllib a.mtl` start with a word.
            let mut words = name.trim_ascii_start().splitn(2, u8::is_ascii_whitespace);
            let is_command = words.next().is_some_and(|word| {
                word.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
            });
            let after_word = words.next().filter(|_| is_command).unwrap_or_default();
            let mut names = [name, after_word]
                .map(<[u8]>::trim_ascii_start)
                .into_iter()
                .filter(|name| ends_like_a_file(name));
            match names.find_map(|written| {
                Some((written, text.find(&self.disk, folder_of(path), written)?))
            }) {
                Some((written, file)) => {
                    let renamed = self.link(path, &file)?;
                    out.extend(&piece[..name.len() - written.len()]);
                    out.extend(
                        &*renamed.as_deref().map_or(written.into(), |name| text.encode(name)),
                    );
                    out.extend(&piece[name.len()..]);
                }
                None => self.relink(path, text, piece, finer, out)?,
            }
        }
        Ok(())
    }

    /// Adds a file that `from` names, and gives its new name if the old one would not work.
    fn link(&mut self, from: &Path, file: &Path) -> Result<Option<String>, Error> {
        if !self.known.contains(file) {
            if !self.may_take(file) {
                return Ok(None);
            }
            self.add_as(file, file)?;
        }
        let canonical = has_extension(from, &CONSISTS).then(|| file.canonicalize().ok()).flatten();
        if let Some((by, is_named)) = canonical.and_then(|file| self.exteriors.get_mut(&file)) {
            *is_named = true;
            let by = by.clone();
            return Ok(Some(self.route(folder_of(from), &by)));
        }
        Ok(Some(self.route(folder_of(from), file))
            .filter(|route| *route != part_path(folder_of(from), file)))
    }
}
