//! The commands that set a builder's material.

use super::Parser;
use super::arguments::Arguments;
use super::command::{Command, Scope};
use crate::texture::Key;
use crate::{Glow, Material};

impl Parser<'_> {
    /// A material command covers its whole builder, and the last one wins. `Color` alone
    /// reaches only the faces that exist, as in the reader that content was made for.
    pub(super) fn paint(&mut self, command: Command, arguments: Arguments) {
        let earlier = self.object.earlier.len();
        let builder = &mut self.object.current;
        let paint = &mut builder.paint;
        let material = &mut paint.material;
        let color = |alpha| {
            let [r, g, b] = arguments.rgb();
            Material::from_srgb([r, g, b, alpha]).color
        };
        match command {
            Command::Color(Scope::All) => {
                self.color_all = (earlier, color(arguments.alpha()));
                builder.color_all(self.color_all.1);
            }
            Command::Color(_) => {
                builder.colored = Some((self.object.faces.len(), color(arguments.alpha())));
            }
            Command::Emissive(scope) => {
                material.emissive = color(255).truncate();
                if scope == Scope::All {
                    self.emissive_all = (earlier, material.emissive);
                }
            }
            Command::Blend => {
                let modes = [("Normal", false), ("Additive", true), ("Glow", true)];
                material.additive = arguments.word(0, &modes).unwrap_or(false);
                let half = arguments.number(1, 0.0);
                let exponent = arguments
                    .word(2, &[("DivideExponent2", 2), ("DivideExponent4", 4)])
                    .unwrap_or(4);
                let half_distance = half.clamp(1.0, 4095.0).round_ties_even() as f32;
                material.glow = (half > 0.0).then_some(Glow { half_distance, exponent });
            }
            Command::Texture => {
                let texture =
                    |index| self.reader.texture(arguments.text(index), arguments.text(index));
                (paint.day, paint.night) = (texture(0), texture(1));
            }
            Command::Key => {
                if !arguments.fields.is_empty() {
                    self.last_key = arguments.rgb();
                }
                paint.transparency.key = Some(Key::Nearest(self.last_key));
            }
            Command::Wrap => {
                let modes = [
                    ("ClampClamp", [false, false]),
                    ("ClampRepeat", [false, true]),
                    ("RepeatClamp", [true, false]),
                    ("RepeatRepeat", [true, true]),
                ];
                paint.repeat = arguments.word(0, &modes);
            }
            _ => {}
        }
    }
}
