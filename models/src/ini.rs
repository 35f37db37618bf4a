//! The sections and keys of `.animated` and `extensions.cfg`.

use crate::did_you_mean;
use crate::reader::Reader;
use crate::text::{boolean, is_blank, lines, trim, uncommented};

pub(crate) struct Section<'a> {
    /// The `[...]` line.
    pub(crate) header: &'a str,
    /// In lower case, without spaces or its index.
    pub(crate) name: String,
    /// The digits that end the name.
    pub(crate) index: Option<usize>,
    /// All that follows the header, up to the next.
    pub(crate) body: &'a str,
}

/// The known keys of a section, with their values.
pub(crate) struct Keys<'a>(Vec<(&'static str, &'a str)>);

/// Without its comment, or the commas that a spreadsheet pads it with.
fn clean(line: &str) -> &str {
    uncommented(line, b';').trim_end_matches(|c| c == ',' || is_blank(c))
}

fn squeeze(name: &str) -> String {
    name.chars().filter(|&c| !is_blank(c)).map(|c| c.to_ascii_lowercase()).collect()
}

fn is_header(line: &&str) -> bool {
    line.starts_with('[') && line.ends_with(']')
}

/// Warns of what stands before the first section, as well.
pub(crate) fn sections<'a>(reader: &Reader<'a>) -> impl Iterator<Item = Section<'a>> {
    let text = reader.text();
    // A title above the first section is harmless, but a key is not, nor is a file of nothing else.
    let has_sections = lines(text).map(clean).any(|line| is_header(&line));
    let is_lost = |line: &&str| {
        line.starts_with('[') || line.contains('=') || !(has_sections || line.is_empty())
    };
    if let Some(line) = lines(text).map(clean).take_while(|line| !is_header(line)).find(is_lost) {
        reader.warn(line, "no `[Section]` line comes before this, so it is ignored");
    }
    quiet_sections(reader)
}

/// Warns only of bytes that did not decode.
pub(crate) fn quiet_sections<'a>(reader: &Reader<'a>) -> impl Iterator<Item = Section<'a>> {
    let text = reader.text();
    let offset = move |slice: &str| slice.as_ptr().addr() - text.as_ptr().addr();
    let undecoded = reader.check_decoding(lines(text).map(clean));
    let is_spoilt_header =
        |line: &&str| line.contains('[') && line.contains(']') && !line.contains('=');
    undecoded.into_iter().filter(is_spoilt_header).for_each(|line| reader.lose(line));
    let mut headers = lines(text).map(clean).filter(is_header).peekable();
    std::iter::from_fn(move || {
        let header = headers.next()?;
        let end = headers.peek().map_or(text.len(), |next| offset(next));
        let mut name = squeeze(&header[1..header.len() - 1]);
        let digits = name.split_off(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        Some(Section {
            header,
            name,
            index: digits.parse().ok(),
            body: &text[offset(header) + header.len()..end],
        })
    })
}

impl<'a> Section<'a> {
    /// The lines that hold anything.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        lines(self.body).map(clean).filter(|line| !line.is_empty())
    }

    /// Each `key = value`, with the key in lower case and without spaces. Nothing is checked.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (String, &'a str)> + use<'a> {
        let pairs = self.lines().filter_map(|line| line.split_once('='));
        pairs.map(|(key, value)| (squeeze(key), trim(value)))
    }

    /// A value of this section with the commas that end its line, which OpenBVE counts.
    /// Where the header has some too, they are only a spreadsheet's padding.
    pub(crate) fn with_commas(&self, value: &'a str) -> &'a str {
        let first_line = |text| uncommented(lines(text).next().unwrap_or(""), b';');
        let start = value.as_ptr().addr() - self.body.as_ptr().addr();
        let whole = first_line(&self.body[start..]);
        if first_line(self.body).is_empty() && whole.ends_with(',') { whole } else { value }
    }

    pub(crate) fn unknown(&self, reader: &Reader, known: &[&str]) {
        let help = || did_you_mean(&self.name, known.iter().copied());
        reader.advise(
            self.header,
            format_args!("unknown section `{}`; it is skipped", self.header),
            help,
        );
    }
}

impl<'a> Keys<'a> {
    /// Warns of lines that are not `key = value`, of unknown keys, and of repeats.
    pub(crate) fn read(
        reader: &Reader,
        lines: impl Iterator<Item = &'a str>,
        known: &[&'static str],
    ) -> Self {
        let mut keys = Self(Vec::new());
        for line in lines {
            let Some((key, value)) = line.split_once('=').map(|(k, v)| (trim(k), trim(v))) else {
                reader.warn(line, "expected `key = value`; the line is skipped");
                continue;
            };
            let squeezed = squeeze(key);
            match known.iter().find(|name| name.eq_ignore_ascii_case(&squeezed)) {
                Some(name) if keys.get(name).is_none() => keys.0.push((name, value)),
                Some(name) => {
                    reader.warn(key, format_args!("`{name}` is repeated; the first one counts"))
                }
                None => {
                    let help = || did_you_mean(&squeezed, known.iter().copied());
                    reader.advise(
                        key,
                        format_args!("unknown key `{key}`; the line is skipped"),
                        help,
                    );
                }
            }
        }
        keys
    }

    /// Each key that counts, with its value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        self.0.iter().copied()
    }

    pub(crate) fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
    }

    /// `N` comma-separated numbers. Absent ones are 0, with a warning.
    pub(crate) fn numbers<const N: usize>(&self, reader: &Reader, key: &str) -> Option<[f64; N]> {
        let value = self.get(key)?;
        let mut fields = value.split(',').map(trim);
        if let Some(extra) = fields.clone().skip(N).find(|field| !field.is_empty()) {
            reader.warn(
                extra,
                format_args!(
                    "`{key}` takes {N} numbers, with decimal points; the rest are ignored"
                ),
            );
        } else if fields.clone().filter(|field| !field.is_empty()).count() < N {
            reader
                .warn(value, format_args!("`{key}` takes {N} numbers; a missing one counts as 0"));
        }
        let limit = f64::from(crate::limits::COORDINATE);
        Some([(); N].map(|()| reader.number(fields.next().unwrap_or(""), 0.0).clamp(-limit, limit)))
    }

    pub(crate) fn switch(&self, reader: &Reader, key: &str) -> bool {
        self.get(key).is_some_and(|value| switch(reader, value, value))
    }
}

/// Anything but `true` or `1` is false.
pub(crate) fn switch(reader: &Reader, at: &str, value: &str) -> bool {
    boolean(value).unwrap_or_else(|| {
        reader.warn(at, format_args!("`{value}` is neither true nor false, and counts as false"));
        false
    })
}
