//! Signalling sections, and the aspects that trains give them.

use std::ops::Range;

/// Track that one signal guards. It runs to the start of the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// Its track position.
    pub start: f64,
    /// The numbers that it can show, the most restrictive first.
    pub aspects: Vec<u32>,
    /// If so, it shows its least aspect above the next section's. Otherwise it takes one step
    /// along its list for each clear section ahead.
    pub is_value_based: bool,
}

/// The aspect of each section, which is the value of the `section` variable for its signals.
pub fn aspects(sections: &[Section], is_occupied: impl Fn(Range<f64>) -> bool) -> Vec<u32> {
    let mut shown = vec![0; sections.len()];
    let (mut end, mut ahead, mut clear) = (f64::INFINITY, u32::MAX, usize::MAX);
    for (Section { start, aspects, is_value_based }, shown) in sections.iter().zip(&mut shown).rev()
    {
        clear = if is_occupied(*start..end) { 0 } else { clear.saturating_add(1) };
        let aspect = match is_value_based {
            true if clear > 0 => aspects.iter().find(|&&aspect| aspect > ahead),
            _ => aspects.get(clear),
        };
        *shown = aspect.or(aspects.last()).copied().unwrap_or(0);
        (end, ahead) = (*start, *shown);
    }
    shown
}
