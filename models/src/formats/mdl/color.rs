//! MDL's colours: `%RRRGGGBBB`, or an X11 name.

use std::sync::LazyLock;

use hashbrown::HashMap;

/// Names and hexadecimal values, apart from the numbered greys.
static X11: LazyLock<HashMap<&str, [u8; 3]>> = LazyLock::new(|| {
    let mut words = include_str!("x11_colors.txt").split_whitespace();
    let entry = || {
        let name = words.next()?;
        let [_, r, g, b] = u32::from_str_radix(words.next()?, 16).ok()?.to_be_bytes();
        Some((name, [r, g, b]))
    };
    std::iter::from_fn(entry).collect()
});

/// sRGB.
pub(super) fn parse(word: &str) -> Option<[u8; 3]> {
    if let Some(digits) = word.strip_prefix('%') {
        let channel = |index: usize| digits.get(3 * index..3 * index + 3)?.parse().ok();
        return Some([channel(0)?, channel(1)?, channel(2)?]).filter(|_| digits.len() == 9);
    }
    let name = word.to_ascii_lowercase();
    let percent =
        name.strip_prefix("gray").or(name.strip_prefix("grey")).and_then(|n| n.parse::<u32>().ok());
    match percent {
        Some(50) => Some([127; 3]),
        Some(90) => Some([229; 3]),
        Some(percent @ 0..=100) => Some([((percent * 255 + 50) / 100) as u8; 3]),
        _ => X11.get(name.as_str()).copied(),
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    X11.keys().copied()
}
