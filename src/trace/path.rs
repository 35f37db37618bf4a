//! Camera path files.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs::Encoding;
use railod_models::{Diagnostic, Loader, Severity, did_you_mean, limits};

use crate::load::ENCODING_HELP;

const COLUMNS: [&str; 4] = ["time", "distance", "fov", "occupied"];

/// The camera in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub(super) time: f64,
    pub(super) distance: f32,
    /// Degrees.
    pub(super) fov: f32,
    pub(super) occupied: bool,
}

/// A message, and advice.
type Fault = (String, Option<String>);

struct Header {
    /// Where each of [`COLUMNS`] stands.
    places: [Option<usize>; 4],
    /// The columns that mean nothing here, and their names.
    others: Vec<(usize, String)>,
    /// Spreadsheets that divide cells with semicolons do so because they write 0,5.
    decimal_comma: bool,
    /// Whether this file does write that, so that a point in it may group thousands.
    has_commas: bool,
}

pub(super) fn read(
    loader: &Loader,
    path: &Path,
    encoding: &'static Encoding,
) -> Result<Vec<Sample>, Diagnostic> {
    let bytes = loader
        .read(path)
        .map_err(|cause| Diagnostic::error(path, format!("cannot be read: {cause}")))?;
    let (text, encoding, has_bad_bytes) = encoding.decode(&bytes);
    if let Some(start) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_bad_bytes) {
        let message = format!("this line is not valid {}, so it may be misread", encoding.name());
        let warning = Diagnostic::warning(path, message).with_help(ENCODING_HELP.to_owned());
        loader.report(warning.at(&text, start..start + char::REPLACEMENT_CHARACTER.len_utf8()));
    }
    parse(path, &text, |warning| loader.report(warning))
}

fn parse(path: &Path, text: &str, warn: impl Fn(Diagnostic)) -> Result<Vec<Sample>, Diagnostic> {
    // The header comes first, and has nothing else between its words.
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = ReaderBuilder::new();
    let mut reader = reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let (mut header, mut samples, mut row) = (None::<Header>, Vec::new(), StringRecord::new());
    while reader
        .read_record(&mut row)
        .map_err(|cause| Diagnostic::error(path, cause.to_string()))?
    {
        let here = |severity, (message, help): Fault| {
            let rest = text[row.position().map_or(0, |at| at.byte() as usize)..].trim_start();
            let (start, length) =
                (text.len() - rest.len(), rest.find(['\r', '\n']).unwrap_or(rest.len()));
            Diagnostic::new(severity, path, message).with_help(help).at(text, start..start + length)
        };
        let error = |fault| here(Severity::Error, fault);
        match &header {
            _ if row.iter().all(str::is_empty) => {}
            Some(header) => samples.push(header.sample(&row, samples.last()).map_err(error)?),
            None => {
                let others = &header
                    .insert(
                        Header::read(&row, delimiter == b';', text.contains(',')).map_err(error)?,
                    )
                    .others;
                for (_, name) in others.iter().take(limits::DIAGNOSTICS) {
                    warn(here(
                        Severity::Warning,
                        (format!("the `{name}` column is ignored"), did_you_mean(name, COLUMNS)),
                    ));
                }
            }
        }
    }
    header
        .map(|_| samples)
        .ok_or_else(|| Diagnostic::error(path, "is empty: it should start with `time,distance`"))
}

impl Header {
    fn read(row: &StringRecord, decimal_comma: bool, has_commas: bool) -> Result<Self, Fault> {
        let (mut places, mut others) = ([None; 4], Vec::new());
        for (place, word) in row.iter().enumerate().filter(|(_, word)| !word.is_empty()) {
            match COLUMNS.iter().position(|name| name.eq_ignore_ascii_case(word)) {
                None => others.push((place, word.to_owned())),
                Some(column) if places[column].is_none() => places[column] = Some(place),
                Some(_) => return Err((format!("there are two `{word}` columns"), None)),
            }
        }
        let Some(missing) = places[..2].iter().position(Option::is_none) else {
            return Ok(Self { places, others, decimal_comma, has_commas });
        };
        let advice = "the first line is `time,distance`, and may add `fov` and `occupied`";
        Err((format!("there is no `{}` column", COLUMNS[missing]), Some(advice.into())))
    }

    fn has_column(&self, place: usize) -> bool {
        self.places.contains(&Some(place))
            || self.others.binary_search_by_key(&place, |other| other.0).is_ok()
    }

    fn sample(&self, row: &StringRecord, last: Option<&Sample>) -> Result<Sample, Fault> {
        let decimal_point =
            || Some("write decimals with a point, and no unit or thousands separator".to_owned());
        if let Some((_, stray)) = row
            .iter()
            .enumerate()
            .find(|&(place, cell)| !cell.is_empty() && !self.has_column(place))
        {
            return Err((format!("`{stray}` is under no column"), decimal_point()));
        }
        let cell = |column: usize, default: Option<f64>, valid: fn(f64) -> bool, expected: &str| {
            let (name, text) = (
                COLUMNS[column],
                self.places[column].and_then(|place| row.get(place)).unwrap_or(""),
            );
            let number =
                if self.decimal_comma { text.replace(',', ".").parse() } else { text.parse() };
            match (number, default) {
                (_, Some(default)) if text.is_empty() => Ok(default),
                _ if text.is_empty() => Err((format!("the {name} is missing"), None)),
                _ if self.decimal_comma && self.has_commas && may_group_thousands(text) => Err((
                    format!("{name} is `{text}`, whose point may mark thousands or decimals"),
                    Some("write every decimal the same way, with no thousands separator".into()),
                )),
                (Ok(value), _) if valid(value) => Ok(value),
                (Ok(_), _) => Err((format!("{name} is `{text}`, but must be {expected}"), None)),
                (Err(_), _) => {
                    Err((format!("{name} is `{text}`, which is not a number"), decimal_point()))
                }
            }
        };
        let sample = Sample {
            time: cell(0, None, f64::is_finite, "finite")?,
            // A host may pass NaN or infinity, so a path may too.
            distance: cell(1, None, |distance| distance >= 0.0 || distance.is_nan(), "0 or more")?
                as f32,
            fov: cell(2, Some(45.0), |fov| fov > 0.0 && fov < 180.0, "between 0 and 180 degrees")?
                as f32,
            occupied: cell(3, Some(0.0), |flag| flag == 0.0 || flag == 1.0, "0 or 1")? == 1.0,
        };
        match last.filter(|last| sample.time < last.time) {
            Some(last) => {
                Err((format!("the time goes back, from {} to {}", last.time, sample.time), None))
            }
            None => Ok(sample),
        }
    }
}

fn may_group_thousands(number: &str) -> bool {
    number.split_once('.').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Vec<Sample>, (Option<u32>, String)> {
        parse(Path::new("path.csv"), text, drop).map_err(|fault| (fault.line, fault.message))
    }

    #[test]
    fn ordinary_ways_of_saving_read_the_same() {
        let clean = parsed("time,distance\n0,100\n0.5,130\n").unwrap();
        assert_eq!(clean[1], Sample { time: 0.5, distance: 130.0, fov: 45.0, occupied: false });
        for text in [
            "Time, Distance\r\n0, 100\r\n\r\n0.5, 130",
            "distance;time\n100;0\n130;0,5\n;\n",
            "time,note,distance\n0,start,100\n.5,,130",
            "time\tdistance\r0\t100\r0.5\t1.3e2\r",
            "\n\"time\",\"distance\",,\n\"0\",\"100\",,\n0.5,130\n,,,\n",
        ] {
            assert_eq!(parsed(text).as_ref(), Ok(&clean), "{text:?}");
        }
    }

    #[test]
    fn a_fault_names_its_line_and_cause() {
        for (text, line, cause) in [
            ("0,100\n", 1, "no `time` column"),
            ("time,fov\n", 1, "no `distance` column"),
            ("time,distance\r\n\r\n0,far\r\n", 3, "`far`, which is not a number"),
            ("time,distance\n0,5,100\n", 2, "`100` is under no column"),
            ("time,distance\n1,5\n0,5\n", 3, "goes back"),
            ("time,distance\n1,-5\n", 2, "0 or more"),
            ("time;distance\n0,5;100\n2;1.400\n", 3, "thousands or decimals"),
            ("time,distance\n1\n", 2, "distance is missing"),
        ] {
            let (at, message) = parsed(text).unwrap_err();
            assert!(at == Some(line) && message.contains(cause), "{text:?} gave {at:?}: {message}");
        }
    }
}
