//! Versions of `.animated` files whose parts vanish at a distance.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use railod_models::Formula;

use super::copy::{TrainCopy, folder_of};
use super::formula;
use super::text::Text;
use crate::Error;
use crate::levels::PREFIX;

/// Rewrites the files of one car's exterior.
pub(super) struct Hider<'a> {
    pub(super) copy: &'a mut TrainCopy,
    pub(super) car: usize,
    pub(super) distance: f32,
    /// Mesh files that stay in sight, as canonical paths.
    pub(super) lamps: HashSet<PathBuf>,
    /// Each file that has a new version or a plainer name, and where that is.
    pub(super) versions: HashMap<PathBuf, PathBuf>,
    pub(super) waiting: Vec<PathBuf>,
}

fn content(line: &[u8]) -> &[u8] {
    line.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii()
}

/// Names are read without regard to case or spaces.
fn word(bytes: &[u8]) -> String {
    bytes
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect()
}

fn header(line: &[u8]) -> Option<String> {
    let name = word(content(line).strip_prefix(b"[")?.strip_suffix(b"]")?);
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit()).into())
}

fn key_and_value(line: &[u8]) -> Option<(String, &[u8])> {
    let line = content(line);
    let equals = line.iter().position(|&byte| byte == b'=')?;
    Some((word(&line[..equals]), line[equals + 1..].trim_ascii()))
}

/// The first line with a key, which is the one that counts: its index and its value.
fn find<'a>(lines: &[&'a [u8]], key: &str) -> Option<(usize, &'a [u8])> {
    lines.iter().enumerate().find_map(|(index, line)| {
        key_and_value(line).filter(|pair| pair.0 == key).map(|pair| (index, pair.1))
    })
}

impl Hider<'_> {
    /// The sections that bring in `file` from a text in `folder`, hidden beyond the distance.
    pub(super) fn include(
        &mut self,
        text: &Text,
        folder: &Path,
        file: &Path,
        position: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let is_animated =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("animated"));
        let is_awkward =
            file.file_name().is_some_and(|name| name.to_string_lossy().contains([',', ';', '=']));
        if (is_animated || is_awkward) && !self.versions.contains_key(file) {
            let extension = file.extension().unwrap_or_default().to_string_lossy();
            let version = file.with_file_name(format!(
                "{PREFIX}{}_{}.{extension}",
                self.car,
                self.versions.len()
            ));
            if is_animated {
                self.waiting.push(file.into());
            } else {
                self.copy.add_as(file, &version)?;
            }
            self.versions.insert(file.into(), version);
        }
        let name = match self.versions.get(file) {
            Some(version) => self.copy.route(folder, version),
            None => railod_render::part_path(folder, file),
        };
        let name = text.encode(&name);
        // A list of states cannot name a folder with a comma in it, so such a file stays in sight.
        let section = if is_animated || self.is_lamp(file) || name.contains(&b',') {
            [b"[Include]\n", &*name, b"\n"].concat()
        } else {
            [
                b"[Object]\nStates = ",
                &*name,
                b"\nStateFunction = ",
                formula::fixed(0, self.distance).as_bytes(),
                b"\n",
            ]
            .concat()
        };
        Ok([&section, position, b"\n"].concat())
    }

    /// Writes the new version of every `.animated` file met so far, and of those that they include.
    pub(super) fn finish(mut self) -> Result<(), Error> {
        while let Some(file) = self.waiting.pop() {
            let text = self.copy.read(&file)?;
            let lines: Vec<&[u8]> =
                text.bytes.split_inclusive(|byte| b"\r\n".contains(byte)).collect();
            let mut version = Vec::new();
            for section in lines.chunk_by(|_, next| header(next).is_none()) {
                version.extend(match header(section[0]).as_deref() {
                    Some("include") => {
                        self.include_section(&text, folder_of(&file), &section[1..])?
                    }
                    Some("object") => self.object_section(&text, folder_of(&file), section),
                    _ => section.concat(),
                });
            }
            self.copy.add_text(&self.versions[&file], text.with(version))?;
        }
        Ok(())
    }

    fn is_lamp(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.lamps.contains(&file))
    }

    fn include_section(
        &mut self,
        text: &Text,
        folder: &Path,
        lines: &[&[u8]],
    ) -> Result<Vec<u8>, Error> {
        let position = find(lines, "position")
            .map(|(_, value)| [b"Position = ", value, b"\n"].concat())
            .unwrap_or_default();
        let names = lines
            .iter()
            .map(|line| content(line))
            .filter(|name| !name.is_empty() && !name.contains(&b'='));
        let files: Vec<PathBuf> =
            names.filter_map(|name| text.find(&self.copy.disk, folder, name)).collect();
        let sections = files.iter().map(|file| self.include(text, folder, file, &position));
        Ok(sections.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn object_section(&self, text: &Text, folder: &Path, lines: &[&[u8]]) -> Vec<u8> {
        let Some((_, states)) = find(lines, "states") else { return lines.concat() };
        let states: Vec<&[u8]> =
            states.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).collect();
        // A formula that does not compile counts as absent.
        let compiled = |key: &str, parse: fn(&str) -> Result<Formula, _>| {
            find(lines, key)
                .map(|(_, formula)| String::from_utf8_lossy(formula))
                .filter(|formula| parse(formula).is_ok())
        };
        let is_lamp = states
            .iter()
            .filter_map(|name| text.find(&self.copy.disk, folder, name))
            .any(|file| self.is_lamp(&file));
        let function = if is_lamp {
            return lines.concat();
        } else if let Some(own) = compiled("statefunction", Formula::parse) {
            format!("StateFunction = {}", formula::infix(&own, self.distance))
        } else if let Some(own) = compiled("statefunctionrpn", Formula::parse_postfix) {
            format!("StateFunctionRPN = {}", formula::postfix(&own, self.distance))
        } else if find(lines, "statescript").is_some() {
            // A function would override the script.
            return lines.concat();
        } else {
            format!("StateFunction = {}", formula::fixed(states.len() - 1, self.distance))
        };
        let others = lines[1..].iter().filter(|line| {
            key_and_value(line).is_none_or(|(key, _)| !key.starts_with("statefunction"))
        });
        [b"[Object]\n", function.as_bytes(), b"\n"]
            .into_iter()
            .chain(others.copied())
            .flatten()
            .copied()
            .collect()
    }
}
