use alloc::vec::Vec;

/// The known word that `typed` is most likely a misspelling of.
pub(crate) fn closest(
    typed: &str,
    known: impl IntoIterator<Item = &'static str>,
) -> Option<&'static str> {
    known
        .into_iter()
        .filter_map(|word| {
            let allowed = word.len().div_ceil(3);
            let edits =
                (typed.len().abs_diff(word.len()) <= allowed).then(|| edits(typed, word))?;
            (edits <= allowed).then_some((edits, word))
        })
        .min()
        .map(|(_, word)| word)
}

/// Levenshtein distance, ignoring case. The crates for this need `std`.
fn edits(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, a) in a.bytes().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, b) in b.bytes().enumerate() {
            let replaced = diagonal + usize::from(!a.eq_ignore_ascii_case(&b));
            diagonal = row[j + 1];
            row[j + 1] = replaced.min(row[j] + 1).min(diagonal + 1);
        }
    }
    row[b.len()]
}
