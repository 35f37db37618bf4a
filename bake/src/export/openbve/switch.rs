//! Versions of `.animated` files whose parts vanish at a distance.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use railod_models::{Listed, Loader, OutlineKind, OutlineSection};

use crate::Error;
use crate::copy::{FolderCopy, folder_of};
use crate::export::formula::Notation;
use crate::text::{Edit, Text};

/// Rewrites the files of one car's exterior. The new versions lie beside the old, which other cars may use.
pub(super) struct Switch<'a, 'c> {
    copy: &'a mut FolderCopy<'c>,
    loader: &'a Loader,
    /// Starts the names of new files.
    stem: &'a str,
    near: Range<f32>,
    always_shown: &'a HashSet<PathBuf>,
    /// For each file, the `.animated` file that shows it only within the distance.
    versions: HashMap<PathBuf, PathBuf>,
    waiting: Vec<PathBuf>,
    names_used: usize,
}

fn is_animated(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("animated"))
}

impl<'a, 'c> Switch<'a, 'c> {
    pub(super) fn new(
        copy: &'a mut FolderCopy<'c>,
        loader: &'a Loader,
        stem: &'a str,
        distance: f32,
        always_shown: &'a HashSet<PathBuf>,
    ) -> Self {
        Self {
            copy,
            loader,
            stem,
            near: 0.0..distance,
            always_shown,
            versions: HashMap::new(),
            waiting: Vec::new(),
            names_used: 0,
        }
    }

    /// A section that shows a model only within the distance, for a text in the model's folder.
    /// The files that it needs are added to the copy.
    pub(super) fn hide_beyond(mut self, model: &Path) -> Result<String, Error> {
        let section = self.section_beside(model)?;
        while let Some(file) = self.waiting.pop() {
            let version = self.versions[&file].clone();
            if is_animated(&file) {
                let (encoding, edits) = self.edits_for(&file)?;
                self.copy.add_version(&version, &file, Some((encoding, edits)))?;
            } else {
                let text = self.section_beside(&file)?;
                self.copy.add_new(&version, Text::of(&text).into_sealed_bytes())?;
            }
        }
        Ok(section)
    }

    fn section_beside(&mut self, file: &Path) -> Result<String, Error> {
        let name_of =
            |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut name = name_of(file);
        if is_animated(file) {
            name = name_of(&self.version_of(file));
        } else if name.contains([',', ';', '=']) || name.trim() != name {
            let alias =
                self.new_name(file, &file.extension().unwrap_or_default().to_string_lossy());
            self.copy.add_version(&alias, file, None)?;
            name = name_of(&alias);
        }
        Ok(self.section(&name, self.needs_formula(file), ""))
    }

    fn section(&self, name: &str, needs_formula: bool, position: &str) -> String {
        if !needs_formula {
            return format!("\n[Include]\n{name}\n{position}");
        }
        let function = Notation::Infix.fixed(0, &self.near);
        format!("\n[Object]\nStates = {name}\nStateFunction = {function}\n{position}")
    }

    fn needs_formula(&self, file: &Path) -> bool {
        !is_animated(file) && !self.always_shown.contains(file)
    }

    fn version_of(&mut self, file: &Path) -> PathBuf {
        if !self.versions.contains_key(file) {
            let version = self.new_name(file, "animated");
            self.versions.insert(file.into(), version);
            self.waiting.push(file.into());
        }
        self.versions[file].clone()
    }

    fn new_name(&mut self, beside: &Path, extension: &str) -> PathBuf {
        self.names_used += 1;
        beside.with_file_name(format!("{}_{}.{extension}", self.stem, self.names_used - 1))
    }

    fn edits_for(
        &mut self,
        file: &Path,
    ) -> Result<(&'static encoding_rs::Encoding, Vec<Edit>), Error> {
        let outline = self.loader.outline(file)?;
        let text = Text::new(self.loader.read(file).map_err(Error::at(file))?, outline.encoding);
        let mut edits = Vec::new();
        for section in &outline.sections {
            edits.extend(match section.kind {
                OutlineKind::Include => self.include(section, text.as_str(), folder_of(file)),
                OutlineKind::Object => self.object(section, text.as_str()),
            });
        }
        Ok((outline.encoding, edits))
    }

    /// A list cannot hold a formula, so from the first name that needs one, each moves to a section of its own.
    fn include(&mut self, section: &OutlineSection, text: &str, folder: &Path) -> Vec<Edit> {
        let position =
            section.value("Position").map(|value| format!("Position = {}\n", slice(text, &value)));
        let (mut edits, mut moved, mut names) = (Vec::new(), String::new(), section.files.iter());
        while let Some(Listed { name: at, file }) = names.next() {
            let written = slice(text, at);
            let Some(file) = file else {
                // OpenBVE stops at a missing file, so railod's own reader is stopped too. But OpenBVE
                // may read a name beyond ASCII in another encoding and find it, and must then go on.
                let rest = names.filter(|_| written.is_ascii());
                edits.extend(rest.map(|Listed { name, .. }| (name.start..name.start, "; ".into())));
                break;
            };
            let as_it_is = self.copy.name(folder, written, file, file);
            // A comma would divide a list of states.
            let needs_version =
                is_animated(file) || (self.needs_formula(file) && as_it_is.contains(','));
            let name = if needs_version {
                let version = self.version_of(file);
                self.copy.name(folder, written, file, &version)
            } else {
                as_it_is
            };
            let needs_formula = self.needs_formula(file) && !needs_version;
            if needs_formula || !moved.is_empty() {
                moved += &self.section(&name, needs_formula, position.as_deref().unwrap_or(""));
                edits.push((at.clone(), String::new()));
            } else {
                edits.push((at.clone(), name));
            }
        }
        edits.push((section.body.end..section.body.end, moved));
        edits
    }

    fn object(&self, section: &OutlineSection, text: &str) -> Vec<Edit> {
        let mut files = section.files.iter().filter_map(|state| state.file.as_ref()).peekable();
        let shows_timetable = section
            .value("TextureOverride")
            .is_some_and(|value| slice(text, &value).eq_ignore_ascii_case("timetable"));
        // OpenBVE tries only the first of these. A function of ours would displace a script.
        let own = ["StateFunction", "StateFunctionRPN", "StateScript"]
            .into_iter()
            .find_map(|key| Some((Notation::of_key(key), section.value(key)?)));
        if files.peek().is_none()
            || shows_timetable
            || files.any(|file| self.always_shown.contains(file))
        {
            return Vec::new();
        }

        let (last, end) = (section.files.len() - 1, section.body.end);
        let mut edits = vec![match own {
            None => (
                end..end,
                format!("\nStateFunction = {}\n", Notation::Infix.fixed(last, &self.near)),
            ),
            Some((None, _)) => return Vec::new(),
            Some((Some(notation), at)) if !notation.runs(slice(text, &at)) => {
                (at, notation.fixed(last, &self.near))
            }
            Some((Some(notation), at)) => {
                let hiding =
                    notation.hiding(&notation.paced(slice(text, &at), section.refresh), &self.near);
                if !notation.runs(&hiding) {
                    return Vec::new();
                }
                (at, hiding)
            }
        }];
        // `RefreshRate` would delay the switch, so the formulas keep their pace by themselves.
        for (key, at) in section.keys.iter().filter(|_| section.refresh > 0.0) {
            let formula = slice(text, at);
            match Notation::of_key(key)
                .filter(|notation| !key.starts_with("State") && notation.runs(formula))
            {
                Some(notation) => {
                    let paced = Some(notation.paced(formula, section.refresh))
                        .filter(|paced| notation.runs(paced));
                    edits.extend(paced.map(|paced| (at.clone(), paced)));
                }
                None if *key == "RefreshRate" => edits.push((at.clone(), "0".into())),
                None => {}
            }
        }
        edits
    }
}

/// Empty if the file has changed since it was outlined.
fn slice<'t>(text: &'t str, range: &Range<usize>) -> &'t str {
    text.get(range.clone()).unwrap_or("")
}
