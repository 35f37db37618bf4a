//! Formulas that switch parts by distance.

use std::ops::Range;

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
    pub(super) fn of(formula: &Formula) -> Self {
        if formula.is_postfix() { Self::Postfix } else { Self::Infix }
    }

    /// What ends the keys that take it.
    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Infix => "Function",
            Self::Postfix => "FunctionRPN",
        }
    }

    /// That of a key of `[Object]`, if it takes a formula.
    pub(super) fn of_key(key: &str) -> Option<Self> {
        [Self::Infix, Self::Postfix].into_iter().find(|notation| key.ends_with(notation.ending()))
    }

    /// Whether OpenBVE compiles a formula. One that it does not counts as absent.
    pub(super) fn runs(self, formula: &str) -> bool {
        let compiled = match self {
            Self::Infix => Formula::parse(formula),
            Self::Postfix => Formula::parse_postfix(formula),
        };
        compiled.is_ok_and(|formula| formula.runs_in_openbve())
    }

    /// A state function that hides its part outside a band of distances.
    pub(super) fn hiding(self, formula: &str, band: &Range<f32>) -> String {
        let (half, outside) = (OFFSET / 2, self.outside(band));
        match self {
            Self::Infix => {
                let value = format!("if[value + {half} < 0, value + {OFFSET}, value]");
                let state =
                    format!("if[value + {half} < 0, round[value + {OFFSET}], currentState]");
                let own = with_own_state(formula, &value, &state);
                format!("({own}) - {OFFSET} * ({outside})")
            }
            Self::Postfix => {
                let value = format!("value {half} + 0 < value {OFFSET} + value ?");
                let state = format!("value {half} + 0 < value {OFFSET} + round currentState ?");
                let own = with_own_state(formula, &value, &state);
                format!("{own} {OFFSET} {outside} * -")
            }
        }
    }

    /// The same, for a part that always shows one state.
    pub(super) fn fixed(self, state: usize, band: &Range<f32>) -> String {
        let outside = self.outside(band);
        match self {
            Self::Infix => format!("if[{outside}, -1, {state}]"),
            Self::Postfix => format!("{outside} -1 {state} ?"),
        }
    }

    /// 1 while the camera is outside a band, and otherwise 0.
    fn outside(self, band: &Range<f32>) -> String {
        let limits = [("<", band.start), (">=", band.end)];
        let limits = limits.into_iter().filter(|&(_, metres)| metres > 0.0 && metres.is_finite());
        let tests: Vec<String> = match self {
            Self::Infix => {
                limits.map(|(is, metres)| format!("(cameraDistance {is} {metres})")).collect()
            }
            Self::Postfix => {
                limits.map(|(is, metres)| format!("cameraDistance {metres} {is}")).collect()
            }
        };
        match (self, &tests[..]) {
            (_, []) => "0".into(),
            (Self::Postfix, [near, far]) => format!("{near} {far} +"),
            _ => tests.join(" + "),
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
