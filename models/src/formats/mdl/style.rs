//! What components and primitives pass down: transforms and material parameters.

use glam::{DAffine3, DMat3, DVec3};

use super::color;
use super::keyword::{Motion, Parameter};
use super::statement::{Statement, Statements, leading_numbers};
use crate::reader::Reader;
use crate::{Material, did_you_mean};

/// Parameters, of which the nearest setting wins.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    color: Option<[u8; 3]>,
    /// What articulations add to the colour.
    color_shift: [f32; 3],
    emission: Option<[u8; 3]>,
    translucency: Option<f32>,
    unlit: Option<bool>,
    cullable: Option<bool>,
    pub(super) smooth: Option<bool>,
    pub(super) counter_clockwise: Option<bool>,
    pub(super) alpha_test: Option<bool>,
}

impl Style {
    pub(super) fn under(self, parent: Self) -> Self {
        Self {
            color: self.color.or(parent.color),
            color_shift: std::array::from_fn(|c| self.color_shift[c] + parent.color_shift[c]),
            emission: self.emission.or(parent.emission),
            translucency: self.translucency.or(parent.translucency),
            unlit: self.unlit.or(parent.unlit),
            cullable: self.cullable.or(parent.cullable),
            smooth: self.smooth.or(parent.smooth),
            counter_clockwise: self.counter_clockwise.or(parent.counter_clockwise),
            alpha_test: self.alpha_test.or(parent.alpha_test),
        }
    }

    pub(super) fn material(self) -> Material {
        let linear = |[r, g, b]: [u8; 3]| Material::from_srgb([r, g, b, 255]).color;
        let color = self.color.unwrap_or([255; 3]);
        let color = std::array::from_fn(|c| (f32::from(color[c]) + self.color_shift[c]) as u8);
        Material {
            color: linear(color).with_w(1.0 - self.translucency.unwrap_or(0.0)),
            emissive: linear(self.emission.unwrap_or_default()).truncate(),
            two_sided: self.cullable != Some(true),
            unlit: self.unlit == Some(true),
            ..Material::default()
        }
    }

    pub(super) fn set(&mut self, reader: &Reader, parameter: Parameter, statement: Statement) {
        let color = || {
            let word = statement.rest;
            let color = color::parse(word);
            if color.is_none() {
                let help = || {
                    did_you_mean(word, color::names())
                        .or(Some("use an X11 name or %RRRGGGBBB".into()))
                };
                reader.advise(
                    statement.line,
                    format_args!("unknown colour `{word}`; the line is skipped"),
                    help,
                );
            }
            color
        };
        let switch = || statement.switch(reader);
        let mut set = Self::default();
        match parameter {
            Parameter::Color => set.color = color(),
            Parameter::Emission => set.emission = color(),
            Parameter::Translucency => {
                set.translucency =
                    statement.numbers(reader, 1).map(|[t, ..]| t.clamp(0.0, 1.0) as f32)
            }
            Parameter::Unlit => set.unlit = switch(),
            Parameter::Smooth => set.smooth = switch(),
            Parameter::Cullable => set.cullable = switch(),
            Parameter::CounterClockwise => set.counter_clockwise = switch(),
            Parameter::AlphaTest => set.alpha_test = switch(),
        }
        *self = set.under(*self);
    }
}

/// A block's transforms. Its articulations act first, wherever they are written.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    articulated: DAffine3,
    fixed: DAffine3,
}

impl Placement {
    pub(super) fn matrix(&self) -> DAffine3 {
        self.fixed * self.articulated
    }

    pub(super) fn add(&mut self, reader: &Reader, motion: Motion, statement: Statement) {
        let count = if motion == Motion::UniformScale { 1 } else { 3 };
        if let Some(numbers) = statement.numbers(reader, count) {
            self.fixed = matrix(motion, numbers.into()) * self.fixed;
        }
    }
}

fn matrix(motion: Motion, amount: DVec3) -> DAffine3 {
    match motion {
        Motion::Translate => DAffine3::from_translation(amount),
        Motion::Scale => DAffine3::from_scale(amount),
        Motion::UniformScale => DAffine3::from_scale(DVec3::splat(amount.x)),
        Motion::Rotate => {
            let [x, y, z] = amount.to_array().map(f64::to_radians);
            DAffine3::from_mat3(
                DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x),
            )
        }
    }
}

/// What a component and a primitive have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    pub(super) style: Style,
    pub(super) placement: Placement,
    pub(super) texture_placement: Placement,
}

impl Settings {
    /// Applies the initial value of each stage, up to `EndArticulation`.
    pub(super) fn articulate(
        &mut self,
        reader: &Reader,
        opening: Statement,
        statements: &mut Statements,
    ) {
        opening.name(reader);
        while let Some(stage) =
            statements.next_if(|statement| statement.keyword().is_none() || is_stage(statement))
        {
            if stage.is("EndArticulation") {
                return;
            }
            let values = leading_numbers(Statement::new(stage.rest).rest, 3);
            if values
                .and_then(|[_, initial, _]| self.stage(&stage.word.to_ascii_lowercase(), initial))
                .is_none()
            {
                reader.warn(stage.line, "a stage is a kind such as `xRotate`, a name, and least, initial and greatest values");
            }
        }
        reader.warn(opening.line, "this articulation has no `EndArticulation`");
    }

    fn stage(&mut self, kind: &str, value: f64) -> Option<()> {
        if let Some(channel) = kind.strip_suffix("colortranslate") {
            self.style.color_shift
                [["red", "green", "blue"].iter().position(|name| *name == channel)?] +=
                value as f32;
            return Some(());
        }
        let (placement, kind) = match kind.contains("tx") {
            true => (&mut self.texture_placement, kind.replacen("tx", "", 1)),
            false => (&mut self.placement, kind.to_owned()),
        };
        let axis = ['x', 'y', 'z']
            .iter()
            .position(|&letter| kind.starts_with(letter))
            .map(|axis| DVec3::AXES[axis]);
        let step = match (axis, kind.get(1..)?) {
            (Some(axis), "translate") => matrix(Motion::Translate, axis * value),
            (Some(axis), "rotate") => matrix(Motion::Rotate, axis * value),
            (Some(axis), "scale") => matrix(Motion::Scale, DVec3::ONE - axis + axis * value),
            _ if kind == "uniformscale" => matrix(Motion::UniformScale, DVec3::splat(value)),
            _ => return None,
        };
        placement.articulated = step * placement.articulated;
        Some(())
    }
}

/// `uniformScale name 0 1 2` is a stage, though it starts like a transform.
fn is_stage(statement: &Statement) -> bool {
    statement.is("uniformScale") && !Statement::new(statement.rest).rest.is_empty()
}
