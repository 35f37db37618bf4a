//! Formulas that switch parts by distance.

use railod_models::Formula;

/// A state out of range hides its part. Taking this off, rather than giving -1, keeps the function's
/// own result, so one that reads `value` carries on where it was when the camera returns.
const OFFSET: u32 = 1_000_000;

/// The two ways to write a formula.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    Infix,
    Postfix,
}

impl Notation {
    /// That of a key of `[Object]`, if it takes a formula.
    pub(super) fn of_key(key: &str) -> Option<Self> {
        let endings = [("Function", Self::Infix), ("FunctionRPN", Self::Postfix)];
        endings.into_iter().find(|(ending, _)| key.ends_with(ending)).map(|(_, notation)| notation)
    }

    /// Whether OpenBVE compiles a formula. One that it does not counts as absent.
    pub(super) fn runs(self, formula: &str) -> bool {
        let compiled = match self {
            Self::Infix => Formula::parse(formula),
            Self::Postfix => Formula::parse_postfix(formula),
        };
        compiled.is_ok_and(|formula| formula.runs_in_openbve())
    }

    /// A state function that hides its part from a distance on.
    pub(super) fn hiding(self, formula: &str, distance: f32) -> String {
        let half = OFFSET / 2;
        match self {
            Self::Infix => {
                let value = format!("if[value + {half} < 0, value + {OFFSET}, value]");
                let state =
                    format!("if[value + {half} < 0, round[value + {OFFSET}], currentState]");
                let own = with_own_state(formula, &value, &state);
                format!("({own}) - {OFFSET} * (cameraDistance >= {distance})")
            }
            Self::Postfix => {
                let value = format!("value {half} + 0 < value {OFFSET} + value ?");
                let state = format!("value {half} + 0 < value {OFFSET} + round currentState ?");
                let own = with_own_state(formula, &value, &state);
                format!("{own} {OFFSET} cameraDistance {distance} >= * -")
            }
        }
    }

    /// The same, for a part that always shows one state.
    pub(super) fn fixed(self, state: usize, distance: f32) -> String {
        match self {
            Self::Infix => format!("if[cameraDistance < {distance}, {state}, -1]"),
            Self::Postfix => format!("cameraDistance {distance} < {state} -1 ?"),
        }
    }

    /// A formula that ran once in `period` seconds, for a part that now runs every frame.
    ///
    /// Only one that counts its own runs or draws lots has to wait for the clock. Any other just moves more smoothly.
    pub(super) fn paced(self, formula: &str, period: f64) -> String {
        let uses = |name: &str| words(formula).any(|(word, _)| word.eq_ignore_ascii_case(name));
        let counts_runs = ["value", "currentState", "random", "randomInt"].into_iter().any(uses)
            && !uses("delta");
        match self {
            _ if period == 0.0 || !counts_runs => formula.into(),
            Self::Infix => format!(
                "if[floor[time / {period}] != floor[(time - delta) / {period}], {formula}, value]"
            ),
            Self::Postfix => {
                format!("time {period} / floor time delta - {period} / floor != {formula} value ?")
            }
        }
    }
}

/// Each run of letters and digits, with the character after it.
fn words(formula: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_break = |c: char| !c.is_ascii_alphanumeric();
    formula
        .split_inclusive(is_break)
        .map(move |piece| piece.split_at(piece.find(is_break).unwrap_or(piece.len())))
}

/// Replaces the variables that read the last result, which may now have the offset in it.
fn with_own_state(formula: &str, value: &str, state: &str) -> String {
    let pieces = words(formula).flat_map(|(word, rest)| match word.to_ascii_lowercase().as_str() {
        "value" => [value, rest],
        "currentstate" => [state, rest],
        _ => [word, rest],
    });
    pieces.collect()
}

/// Shows state `n` from the `n`th distance on, and none before the first.
pub(super) fn ladder(distances: impl Iterator<Item = f32>) -> String {
    let steps: Vec<_> =
        distances.map(|distance| format!("(cameraDistance >= {distance})")).collect();
    steps.join(" + ") + " - 1"
}
