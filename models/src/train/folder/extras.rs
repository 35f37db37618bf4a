//! What a train needs besides its exterior: its cab, its sounds and its plugin.
//!
//! Nothing here is drawn. These files are read only for the names in them.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use roxmltree::Node;

use crate::files::normalize;
use crate::reader::Reader;
use crate::text::{lines, look_up, trim, uncommented};
use crate::{Diagnostic, Loader, Role, Severity, ini, xml};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    AtsCfg,
    SoundCfg,
    SoundXml,
    PanelCfg,
    PanelXml,
    TrainXml,
    Model,
}

const FILES: [(&str, Kind); 9] = [
    ("train.xml", Kind::TrainXml),
    ("ats.cfg", Kind::AtsCfg),
    ("sound.xml", Kind::SoundXml),
    ("sound.cfg", Kind::SoundCfg),
    ("panel.xml", Kind::PanelXml),
    ("panel.animated.xml", Kind::PanelXml),
    ("panel.animated", Kind::Model),
    ("panel2.cfg", Kind::PanelCfg),
    ("panel.cfg", Kind::PanelCfg),
];

/// The keys and elements of every kind of panel that name a picture.
#[rustfmt::skip]
const PICTURES: [&str; 10] = [
    "daytimeimage", "nighttimeimage", "cursor", "background", "cover", "atc", "number", "turnon", "turnoff", "image",
];
/// Those that name several.
const PICTURE_LISTS: [&str; 4] =
    ["daytimedrops", "nighttimedrops", "daytimeflakes", "nighttimeflakes"];

const TRAIN_ELEMENTS: [(&str, Role); 7] = [
    ("Plugin", Role::Plugin),
    ("File", Role::Plugin),
    ("Texture", Role::Texture),
    ("PowerFreq", Role::SoundTable),
    ("PowerVol", Role::SoundTable),
    ("BrakeFreq", Role::SoundTable),
    ("BrakeVol", Role::SoundTable),
];

impl Loader {
    /// Follows the names in a train's cab, sound and plugin files, so that a
    /// [recording](Self::recording) loader's references are all that OpenBVE needs.
    pub fn follow_train_extras(&self, folder: &Path) {
        let folder = normalize(folder);
        let found = FILES.map(|(name, kind)| Some((self.resolve(&folder, name)?, kind)));
        let mut extras = Extras { train: &folder, waiting: found.into_iter().flatten().collect() };
        let mut seen = HashSet::new();
        while let Some((file, kind)) = extras.waiting.pop() {
            if seen.insert((file.clone(), kind))
                && let Err(cause) = extras.read(self, &file, kind)
            {
                self.report(cause.with_severity(Severity::Warning));
            }
        }
    }
}

struct Extras<'a> {
    train: &'a Path,
    waiting: Vec<(PathBuf, Kind)>,
}

impl Extras<'_> {
    fn read(&mut self, loader: &Loader, file: &Path, kind: Kind) -> Result<(), Diagnostic> {
        let source = match kind {
            Kind::Model => return loader.model(file).map(drop),
            Kind::AtsCfg | Kind::SoundCfg | Kind::PanelCfg => loader.settings(file)?,
            _ => xml::decode(loader, file, &loader.settings_bytes(file)?),
        };
        let (reader, folder) = (Reader::new(loader, &source), source.folder());
        let pairs = || ini::quiet_sections(&reader).flat_map(|section| section.pairs());
        match kind {
            Kind::AtsCfg => {
                let code = || lines(&source.text).map(|line| uncommented(line, b';'));
                reader.check_decoding(code());
                if let Some(name) = code().find(|line| !line.is_empty()) {
                    reader.needs(folder, name, name, Role::Plugin);
                }
            }
            Kind::SoundCfg => {
                pairs().for_each(|(_, name)| _ = reader.needs(folder, name, name, Role::Sound))
            }
            Kind::PanelCfg => {
                pairs().for_each(|(key, value)| pictures(&reader, folder, value, &key, value))
            }
            _ => {
                let document = xml::parse(&reader)?;
                let is_leaf =
                    |node: &Node| node.is_element() && node.first_element_child().is_none();
                if xml::is(document.root_element(), "openBVE") {
                    document
                        .descendants()
                        .filter(is_leaf)
                        .for_each(|node| self.element(&reader, node, kind));
                }
            }
        }
        Ok(())
    }

    fn element(&mut self, reader: &Reader, node: Node, kind: Kind) {
        let (at, name, folder) = (xml::place(node), xml::text(node), reader.source.folder());
        let key = node.tag_name().name().to_ascii_lowercase();
        let ends_with = |ending| name.to_ascii_lowercase().ends_with(ending);
        let (folder, role, next) = match (kind, &*key) {
            (Kind::TrainXml, "interiorview") if ends_with(".xml") => {
                (folder, Role::Settings, Some(Kind::PanelXml))
            }
            (Kind::TrainXml, "interiorview") if ends_with(".cfg") => {
                (folder, Role::Settings, Some(Kind::PanelCfg))
            }
            (Kind::TrainXml, "interiorview") => (folder, Role::Model, Some(Kind::Model)),
            // Any section may stand in a file of its own.
            _ if ends_with(".xml") => (folder, Role::Settings, Some(kind)),
            (Kind::SoundXml, "filename") => (folder, Role::Sound, None),
            (Kind::PanelXml, "filename")
                if node.parent().is_some_and(|parent| xml::is(parent, "Include")) =>
            {
                (self.train, Role::Model, Some(Kind::Model))
            }
            (Kind::PanelXml, _) => return pictures(reader, self.train, at, &key, name),
            _ => match look_up(&TRAIN_ELEMENTS, &key).filter(|_| kind == Kind::TrainXml) {
                Some(role) => (folder, role, None),
                None => return,
            },
        };
        self.waiting.extend(reader.needs(folder, at, name, role).zip(next));
    }
}

fn pictures(reader: &Reader, folder: &Path, at: &str, key: &str, value: &str) {
    let is_list = PICTURE_LISTS.contains(&key);
    if !is_list && !PICTURES.contains(&key) {
        return;
    }
    for name in value.split(|c| is_list && c == ',').map(trim).filter(|name| !name.is_empty()) {
        // A panel may leave out `.bmp`.
        reader.needs_with_ending(folder, at, name, ".bmp", Role::Texture);
    }
}
