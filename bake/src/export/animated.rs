//! A level's parts as the text of an `.animated` file.

use std::ops::Range;

use glam::Vec3;
use railod_models::{Animation, Formula};

use super::LevelPart;
use super::formula::Notation;

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// With a `band`, the parts show only while the camera's distance is within it.
pub(super) fn animated(parts: &[LevelPart], band: Option<&Range<f32>>) -> String {
    let mut lines = vec![
        "; Made by railod bake. Baking again replaces this file, with a backup if it was edited."
            .to_owned(),
    ];
    for LevelPart { states, position, animation } in parts {
        let names: Vec<&str> =
            states.iter().map(|name| name.as_deref().unwrap_or("null")).collect();
        // After a space, OpenBVE takes `null` for a file that is missing.
        lines.push(format!("\n[Object]\nStates = {}", names.join(",")));
        if *position != Vec3::ZERO {
            lines.push(format!("Position = {}", numbers(position.to_array())));
        }
        lines.extend(keys(animation.as_deref().unwrap_or(&Animation::default()), band));
    }
    lines.join("\n") + "\n"
}

fn numbers<T: ToString, const N: usize>(values: [T; N]) -> String {
    values.map(|value| value.to_string()).join(", ")
}

fn keys(animation: &Animation, band: Option<&Range<f32>>) -> Vec<String> {
    // `RefreshRate` would delay a switch of level, so there the formulas keep their pace by themselves.
    let period = band.map_or(0.0, |_| animation.refresh);
    let function = |key: String, formula: &Formula, band: Option<&Range<f32>>| {
        let notation = Notation::of(formula);
        let paced = notation.paced(formula.text(), period);
        let paced = if notation.runs(&paced) { paced } else { formula.text().into() };
        let text = band.map_or(paced.clone(), |band| notation.hiding(&paced, band));
        format!("{key}{} = {text}", notation.ending())
    };
    let mut lines = Vec::from_iter(match (&animation.state, band) {
        (Some(formula), band) => Some(function("State".into(), formula, band)),
        (None, band) => {
            band.map(|band| format!("StateFunction = {}", Notation::Infix.fixed(0, band)))
        }
    });
    for (index, axis) in AXES.into_iter().enumerate() {
        let channels =
            [("Translate", &animation.translate[index]), ("Rotate", &animation.rotate[index])];
        for (name, channel) in
            channels.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?)))
        {
            lines
                .push(format!("{name}{axis}Direction = {}", numbers(channel.direction.to_array())));
            lines.push(function(format!("{name}{axis}"), &channel.formula, None));
        }
        if let Some(damping) = animation.damping[index] {
            lines.push(format!(
                "Rotate{axis}Damping = {}",
                numbers([damping.frequency, damping.ratio])
            ));
        }
        lines.extend(
            animation.scale[index].iter().map(|it| function(format!("Scale{axis}"), it, None)),
        );
        if let Some(Some(channel)) = animation.texture_shift.get(index) {
            lines.push(format!(
                "TextureShift{axis}Direction = {}",
                numbers(channel.direction.to_array())
            ));
            lines.push(function(format!("TextureShift{axis}"), &channel.formula, None));
        }
    }
    if animation.refresh > period {
        lines.push(format!("RefreshRate = {}", animation.refresh));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_state_is_spelt_as_openbve_knows_it() {
        let part = LevelPart { states: vec![Some("a.b3d".into()), None], ..LevelPart::default() };
        assert!(animated(&[part], None).contains("States = a.b3d,null\n"));
    }
}
