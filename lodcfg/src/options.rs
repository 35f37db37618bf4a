use alloc::format;

use crate::Parsed;
use crate::diagnostic::{Report, Shown};
use crate::suggest::closest;
use crate::syntax::{Line, Token, lines};

const KEY: &str = "levelOfDetail";
const PRESETS: [&str; 4] = ["off", "balanced", "performance", "lowend"];

/// The level-of-detail setting in a simulator's `options.cfg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// `levelOfDetail` in `[quality]`: `off`, `balanced`, `performance` or `lowend`.
    pub level_of_detail: &'static str,
}

impl Default for Options {
    fn default() -> Self {
        Self { level_of_detail: "off" }
    }
}

impl Options {
    /// Reads a file. Its other keys are the simulator's business, and are passed over in silence.
    pub fn read(bytes: &[u8]) -> Parsed<Self> {
        Parsed::with(bytes, |text, report| {
            let mut options = Self::default();
            let mut in_quality = false;
            for line in lines(text) {
                match line {
                    Line::Header { name, .. } => in_quality = name.is("quality"),
                    Line::Entry { key, value } if key.is(KEY) && in_quality => {
                        options.read_preset(value.unquoted(report), report);
                    }
                    Line::Entry { key, .. } if key.is(KEY) => {
                        report.warn(
                            key.span(),
                            format!("`{KEY}` belongs in [quality], so it is ignored"),
                        );
                    }
                    Line::Entry { key, .. } if closest(key.text, [KEY]).is_some() => {
                        let message = format!("unknown key {} is ignored", Shown(key.text));
                        report.suggest(key.span(), message, Some(KEY));
                    }
                    Line::Entry { .. } | Line::Other(_) => {}
                }
            }
            options
        })
    }

    fn read_preset(&mut self, word: Token, report: &mut Report) {
        // The menu spells it "Low-end".
        let plain = word.text.replace(['-', ' '], "");
        if let Some(preset) = PRESETS.into_iter().find(|preset| plain.eq_ignore_ascii_case(preset))
        {
            self.level_of_detail = preset;
        } else {
            let message = format!(
                "{} is not off, balanced, performance or lowend, so the line is ignored",
                Shown(word.text)
            );
            report.suggest(word.span(), message, closest(word.text, PRESETS));
        }
    }
}
