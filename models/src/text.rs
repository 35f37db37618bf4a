//! Lines, words and lenient numbers, as OpenBVE's text formats have them.

use std::borrow::Cow;

/// What decoding leaves in place of bytes that the encoding has no letter for.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// White space, or a byte-order mark left inside a file that was joined from others.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

#[inline]
pub(crate) fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    match text.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        // Ctrl+Z ends files from DOS editors.
        _ => text.trim_matches(|c| is_blank(c) || c == '\x1a'),
    }
}

/// Lines that end in CR, LF or both.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// What stands before the comment that `mark` starts, trimmed.
#[inline]
pub(crate) fn uncommented(line: &str, mark: u8) -> &str {
    trim(&line[..memchr::memchr(mark, line.as_bytes()).unwrap_or(line.len())])
}

/// The value that a table gives for a name, whatever its case.
pub(crate) fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

/// A finite decimal number and nothing else.
pub(crate) fn strict_number(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|number: &f64| number.is_finite())
}

/// The longest prefix that is a finite decimal number, once all white space is gone.
#[inline]
pub(crate) fn lenient_number(text: &str) -> Option<f64> {
    strict_number(text).or_else(|| {
        let mut text = Cow::Borrowed(text);
        if text.contains(|c: char| !c.is_ascii_graphic()) {
            // The lost byte may have been a sign or a space, and the number depends on which.
            let (_, after_loss) = text.split_once(UNDECODED).unwrap_or_default();
            if after_loss.contains(|c: char| c.is_ascii_digit()) {
                return None;
            }
            let dashed = |c| if matches!(c, '–' | '—' | '−') { '-' } else { c };
            text = text.chars().filter(|&c| !is_blank(c)).map(dashed).collect();
        }
        let (number, _) = fast_float2::parse_partial::<f64, _>(&*text).ok()?;
        number.is_finite().then_some(number)
    })
}

/// A lenient number, rounded half to even, that fits 32 bits.
#[inline]
pub(crate) fn lenient_integer(text: &str) -> Option<i32> {
    text.parse().ok().or_else(|| i32::try_from(lenient_number(text)?.round_ties_even() as i64).ok())
}

/// `true` or `1`, and `false` or `0`.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    look_up(&[("true", true), ("1", true), ("false", false), ("0", false)], text)
}
