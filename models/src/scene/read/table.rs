//! A TOML table whose values are taken by type, with a located error for anything else.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::Source;
use crate::text::{lines, uncommented};
use crate::{Diagnostic, Loader, Material, Place, Severity, did_you_mean, limits};

pub(super) type Read<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub(super) struct Table<'a> {
    pub(super) loader: &'a Loader,
    source: &'a Arc<Source>,
    entries: &'a DeTable<'a>,
    bytes: Range<usize>,
    /// Starts each message, as in "light 3".
    pub(super) label: String,
}

/// Parses a file and hands its top table to `read`.
pub(super) fn with_file<T>(
    loader: &Loader,
    path: &Path,
    read: impl FnOnce(Table) -> Read<T>,
) -> Read<T> {
    let source = Arc::new(Source::decode(path, loader.settings_bytes(path)?, encoding_rs::UTF_8));
    if let Some(line) =
        source.undecoded(lines(&source.text).map(|line| uncommented(line, b'#'))).next()
    {
        let help = "TOML is always UTF-8: save the file as that".to_owned();
        loader.report(source.bad_bytes(line).with_help(help));
    }
    let document = DeTable::parse(&source.text).map_err(|error| {
        let about_escape =
            error.message().contains("escape") || error.message().contains("unicode");
        let help = about_escape
            .then(|| "write paths with forward slashes, or in single quotes".to_owned());
        source
            .diagnostic(
                Severity::Error,
                error.span(),
                format!("not valid TOML: {}", error.message()),
            )
            .with_help(help)
    })?;
    read(Table {
        loader,
        source: &source,
        entries: document.get_ref(),
        bytes: 0..0,
        label: String::new(),
    })
}

impl<'a> Table<'a> {
    /// Refuses any other key, and notes where these stand.
    pub(super) fn allow(&self, known: &[&'static str]) -> Read<Place> {
        let mut values = Vec::with_capacity(self.entries.len());
        for (key, value) in self.entries {
            let name: &str = key.get_ref();
            let Some(known) = known.iter().find(|known| **known == name) else {
                let help = did_you_mean(name, known.iter().copied());
                let help =
                    help.unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
                return Err(self
                    .error_at(key.span(), format!("unknown key `{name}`"))
                    .with_help(help));
            };
            values.push((*known, value.span()));
        }
        Ok(Place { source: Arc::clone(self.source), table: self.bytes.clone(), values })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.entries.keys().map(|key| &**key.get_ref())
    }

    pub(super) fn value(&self, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.entries.get(key)
    }

    /// An error at the key's value, or at the table without it.
    pub(super) fn error(&self, key: &str, message: impl AsRef<str>) -> Diagnostic {
        self.error_at(self.value(key).map_or(self.bytes.clone(), Spanned::span), message)
    }

    fn error_at(&self, bytes: Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        let colon = if self.label.is_empty() { "" } else { ": " };
        self.source.diagnostic(
            Severity::Error,
            Some(bytes),
            format!("{}{colon}{}", self.label, message.as_ref()),
        )
    }

    pub(super) fn required<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self, &str) -> Read<Option<T>>,
    ) -> Read<T> {
        read(self, key)?.ok_or_else(|| self.error(key, format!("`{key}` is missing")))
    }

    /// Refuses two keys together.
    pub(super) fn either(&self, one: &str, other: &str) -> Read<()> {
        match self.value(one).and(self.value(other)) {
            Some(_) => Err(self.error(other, format!("give `{one}` or `{other}`, not both"))),
            None => Ok(()),
        }
    }

    pub(super) fn typed<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Read<Option<T>> {
        let wrong = || self.error(key, format!("`{key}` must be {expected}"));
        self.value(key).map(|value| convert(value.get_ref()).ok_or_else(wrong)).transpose()
    }

    pub(super) fn boolean(&self, key: &str) -> Read<Option<bool>> {
        self.typed(key, "true or false", DeValue::as_bool)
    }

    pub(super) fn string(&self, key: &str) -> Read<Option<String>> {
        self.typed(key, "text in quotes", |value| value.as_str().map(String::from))
    }

    pub(super) fn number(&self, key: &str) -> Read<Option<f32>> {
        self.number_where(key, "a finite number", |_| true)
    }

    pub(super) fn positive(&self, key: &str) -> Read<Option<f32>> {
        self.number_where(key, "a number above 0", |number| number > 0.0)
    }

    pub(super) fn number_where(
        &self,
        key: &str,
        expected: &str,
        accept: impl Fn(f32) -> bool,
    ) -> Read<Option<f32>> {
        self.typed(key, expected, |value| number(value).map(|n| n as f32).filter(|&n| accept(n)))
    }

    pub(super) fn index(&self, key: &str) -> Read<Option<usize>> {
        self.typed(key, "a whole number from 0", |value| {
            value
                .as_integer()
                .and_then(|integer| usize::from_str_radix(integer.as_str(), integer.radix()).ok())
        })
    }

    /// `N` distances in square brackets.
    pub(super) fn metres<const N: usize>(&self, key: &str) -> Read<Option<[f64; N]>> {
        let limit = f64::from(limits::COORDINATE);
        self.typed(
            key,
            &format!("{N} numbers in square brackets, each within {limit} m"),
            |value| {
                let numbers = value
                    .as_array()?
                    .iter()
                    .map(|item| number(item.get_ref()).filter(|n| n.abs() <= limit));
                numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
            },
        )
    }

    /// Linear RGB.
    pub(super) fn color(&self, key: &str) -> Read<Option<Vec3>> {
        self.typed(key, "six hexadecimal digits in quotes, such as \"ffcc96\"", |value| {
            let digits = value.as_str().map(|text| text.strip_prefix('#').unwrap_or(text))?;
            let is_color =
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let [_, r, g, b] =
                u32::from_str_radix(digits, 16).ok().filter(|_| is_color)?.to_be_bytes();
            Some(Material::from_srgb([r, g, b, 255]).color.truncate())
        })
    }

    /// A path from the file's folder, or an absolute one.
    pub(super) fn path(&self, key: &str) -> Read<Option<PathBuf>> {
        let Some(written) = self.string(key)? else { return Ok(None) };
        let absolute = Path::new(&written)
            .parent()
            .zip(Path::new(&written).file_name().and_then(|name| name.to_str()));
        let absolute = absolute.filter(|(folder, _)| folder.is_absolute());
        let (folder, rest) = absolute.unwrap_or((self.source.folder(), &written));
        let missing = || {
            self.error(key, format!("`{written}` is not found"))
                .with_help(self.loader.why_missing(folder, rest))
        };
        self.loader.resolve(folder, rest).map(Some).ok_or_else(missing)
    }

    pub(super) fn table(&self, key: &str) -> Read<Option<Self>> {
        self.value(key).map(|value| self.child(value, key, key.to_owned())).transpose()
    }

    /// An array of tables, labelled `noun 1`, `noun 2` and so on.
    pub(super) fn tables(
        &self,
        key: &str,
        noun: &str,
    ) -> Read<impl ExactSizeIterator<Item = Read<Self>>> {
        let items =
            self.typed(key, &format!("a list of tables, such as `[[{key}]]`"), DeValue::as_array)?;
        let items = items.map_or(&[][..], |items| items).iter().enumerate();
        Ok(items.map(move |(index, item)| self.child(item, key, format!("{noun} {}", index + 1))))
    }

    fn child(&self, value: &'a Spanned<DeValue<'a>>, key: &str, label: String) -> Read<Self> {
        let wrong = || {
            self.error_at(value.span(), format!("`{key}` must hold `key = value` pairs in a table"))
        };
        let entries = value.get_ref().as_table().ok_or_else(wrong)?;
        let label = if self.label.is_empty() { label } else { format!("{}, {label}", self.label) };
        Ok(Self { entries, bytes: value.span(), label, ..*self })
    }
}

/// An integer or a float that is finite even as an `f32`.
pub(super) fn number(value: &DeValue) -> Option<f64> {
    let number = match value {
        DeValue::Integer(integer) => {
            i64::from_str_radix(integer.as_str(), integer.radix()).ok()? as f64
        }
        DeValue::Float(float) => float.as_str().parse().ok()?,
        _ => return None,
    };
    (number as f32).is_finite().then_some(number)
}
