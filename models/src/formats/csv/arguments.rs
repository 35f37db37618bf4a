//! A command's arguments as numbers, colours and transforms.

use glam::{DAffine3, DMat3, DVec3};

use super::command::Move;
use super::object::Transform;
use crate::reader::Reader;
use crate::text::{lenient_integer, lenient_number, look_up};

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub(super) reader: &'a Reader<'a>,
    /// Trimmed, without trailing empty ones.
    pub(super) fields: &'a [&'a str],
}

impl<'a> Arguments<'a> {
    #[inline]
    pub(super) fn text(self, index: usize) -> &'a str {
        self.fields.get(index).copied().unwrap_or("")
    }

    #[inline]
    pub(super) fn number(self, index: usize, default: f64) -> f64 {
        self.reader.number(self.text(index), default)
    }

    #[inline]
    pub(super) fn vector(self, first: usize) -> DVec3 {
        DVec3::new(
            self.number(first, 0.0),
            self.number(first + 1, 0.0),
            self.number(first + 2, 0.0),
        )
    }

    pub(super) fn rgb(self) -> [u8; 3] {
        [0, 1, 2].map(|index| {
            let value = self.number(index, 0.0).round_ties_even();
            if !(0.0..=255.0).contains(&value) {
                self.reader.warn(self.text(index), "a colour runs from 0 to 255");
            }
            value as u8
        })
    }

    /// Old content writes 0 for opaque.
    pub(super) fn alpha(self) -> u8 {
        match (self.text(3), lenient_integer(self.text(3))) {
            (_, Some(alpha @ 1..=255)) => alpha as u8,
            ("", _) | (_, Some(0)) => 255,
            (field, _) => {
                self.reader.warn(field, "alpha runs from 0 to 255; the faces are opaque");
                255
            }
        }
    }

    /// One of some words. `None` if it is absent, or with a warning if it is another.
    pub(super) fn word<T: Copy>(self, index: usize, words: &[(&str, T)]) -> Option<T> {
        let field = self.text(index);
        let found = look_up(words, field);
        if found.is_none() && !field.is_empty() {
            let help = || {
                Some(format!("use {}", words.iter().map(|w| w.0).collect::<Vec<_>>().join(", ")))
            };
            self.reader.advise(field, format_args!("unknown mode `{field}`"), help);
        }
        found
    }

    pub(super) fn transform(self, kind: Move) -> Transform {
        let linear = |points, normals, flips| Transform {
            points: DAffine3::from_mat3(points),
            normals,
            flips,
        };
        match kind {
            Move::Translate => Transform {
                points: DAffine3::from_translation(self.vector(0)),
                ..Transform::default()
            },
            Move::Scale => {
                let scale = DVec3::from([0, 1, 2].map(|index| self.factor(index)));
                let inverse = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor.recip() });
                let flips = scale.element_product() < 0.0;
                linear(DMat3::from_diagonal(scale), DMat3::from_diagonal(inverse), flips)
            }
            Move::Rotate => {
                let axis = self.vector(0).normalize_or(DVec3::X);
                let turn = DMat3::from_axis_angle(axis, self.number(3, 0.0).to_radians());
                linear(turn, turn, false)
            }
            Move::Shear => {
                let (d, s) =
                    (self.vector(0).normalize_or_zero(), self.vector(3).normalize_or_zero());
                let shear = DMat3::from_cols(s * d.x, s * d.y, s * d.z) * self.number(6, 0.0);
                linear(DMat3::IDENTITY + shear, DMat3::IDENTITY - shear.transpose(), false)
            }
            Move::Mirror => {
                let signs =
                    |first| self.vector(first).map(|flag| if flag == 0.0 { 1.0 } else { -1.0 });
                let points = signs(0);
                let normals = if self.fields.len() > 3 { signs(3) } else { points };
                let flips = points.element_product() < 0.0;
                linear(DMat3::from_diagonal(points), DMat3::from_diagonal(normals), flips)
            }
        }
    }

    fn factor(self, index: usize) -> f64 {
        if lenient_number(self.text(index)) == Some(0.0) {
            self.reader.warn(self.text(index), "a scale of 0 counts as 1");
            return 1.0;
        }
        self.number(index, 1.0)
    }
}
