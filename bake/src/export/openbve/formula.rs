//! State functions that hide a part beyond a distance.
//!
//! A state out of range hides its part. Taking a large number off, rather than giving -1, keeps the
//! function's own result, so one that reads `value` carries on where it was when the camera returns.

const OFFSET: u32 = 1_000_000;

/// Replaces the variables that read the last result, which may now have the offset in it.
fn with_own_state(formula: &str, value: &str, state: &str) -> String {
    let pieces = formula.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).flat_map(|piece| {
        let (word, rest) =
            piece.split_at(piece.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(piece.len()));
        match word.to_ascii_lowercase().as_str() {
            "value" => [value, rest],
            "currentstate" => [state, rest],
            _ => [word, rest],
        }
    });
    pieces.collect()
}

pub(super) fn infix(formula: &str, distance: f32) -> String {
    let is_far = format!("value + {} < 0", OFFSET / 2);
    let value = format!("if[{is_far}, value + {OFFSET}, value]");
    let state = format!("if[{is_far}, round[value + {OFFSET}], currentState]");
    format!(
        "({}) - {OFFSET} * (cameraDistance >= {distance})",
        with_own_state(formula, &value, &state)
    )
}

pub(super) fn postfix(formula: &str, distance: f32) -> String {
    let is_far = format!("value {} + 0 <", OFFSET / 2);
    let value = format!("{is_far} value {OFFSET} + value ?");
    let state = format!("{is_far} value {OFFSET} + round currentState ?");
    format!("{} {OFFSET} cameraDistance {distance} >= * -", with_own_state(formula, &value, &state))
}

/// For a part that always shows one state.
pub(super) fn fixed(state: usize, distance: f32) -> String {
    format!("if[cameraDistance < {distance}, {state}, -1]")
}

/// Shows state `n` from the `n`th distance on, and none before the first.
pub(super) fn ladder(distances: impl Iterator<Item = f32>) -> String {
    distances
        .map(|distance| format!("(cameraDistance >= {distance})"))
        .collect::<Vec<_>>()
        .join(" + ")
        + " - 1"
}
