//! Says when a glTF car is not life-size or not along Z, and which flags would put it right.

use std::collections::HashSet;

use glam::Vec3;
use railod_models::{Diagnostic, Format, GltfFit};
use railod_render::LoadedTrain;

/// Taken for a model that no train declares a width for, in metres.
const USUAL_WIDTH: f32 = 2.9;
/// Shares of that width which pass: 2 to 4 m, from a narrow tram to the widest carriages.
const LIFE_SIZE: std::ops::RangeInclusive<f32> = 0.69..=1.38;
/// Millimetres, centimetres, inches and feet, and the same slips made the other way.
const UNITS: [f32; 6] = [0.001, 0.01, 0.0254, 0.3048, 100.0, 1000.0];
/// A factor within this share of one of those is taken for it.
const NEAR_A_UNIT: f32 = 0.15;
/// A short engine can be a little taller than it is long.
const LONGER: f32 = 1.5;

/// A warning for each glTF exterior that looks wrong as it was loaded, which was with `fit`.
pub(crate) fn misfits(stock: &LoadedTrain, fit: GltfFit) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let cars = stock.cars.iter().filter(|car| car.spec.exterior.format == Format::Gltf);
    let warnings = cars.filter(|car| seen.insert(&car.spec.exterior.path)).filter_map(|car| {
        let size = car.kind.body().size();
        let width = if stock.lone { USUAL_WIDTH } else { car.spec.width };
        let (faults, flags): (Vec<_>, Vec<_>) = mends(size, width, fit).into_iter().unzip();
        let Vec3 { x, y, z } = size;
        let message = format!("the body is {x:.2} x {y:.2} x {z:.2} m, {}", faults.join(" and "));
        let help = format!("try `{}`, or correct the model itself", flags.join(" "));
        let warning = Diagnostic::warning(&car.spec.exterior.path, message).with_help(help);
        (!faults.is_empty()).then_some(warning)
    });
    warnings.collect()
}

/// What is wrong with a body of some size, each with the flag that mends it.
fn mends(size: Vec3, usual_width: f32, fit: GltfFit) -> Vec<(&'static str, String)> {
    let quarter_more = |angle: f32| (angle.to_degrees() + 90.0).round().rem_euclid(360.0);
    let (mut mends, mut width) = (Vec::new(), size.x);
    if size.y > LONGER * size.x.max(size.z) {
        mends.push(("standing on end", format!("--tilt {}", quarter_more(fit.tilt))));
    } else if size.x > LONGER * size.z {
        mends.push(("lying along X and not Z", format!("--turn {}", quarter_more(fit.turn))));
        width = size.z;
    }
    let share = width / usual_width;
    if share.is_normal() && !LIFE_SIZE.contains(&share) {
        let scale = fit.scale / share;
        let decimals = (1.0 - scale.log10().floor()).max(0.0) as usize;
        let unit = UNITS.into_iter().find(|unit| (scale / unit - 1.0).abs() < NEAR_A_UNIT);
        let scale = unit.map_or(format!("{scale:.decimals$}"), |unit| unit.to_string());
        let fault =
            if share < 1.0 { "too narrow to be life-size" } else { "too wide to be life-size" };
        mends.push((fault, format!("--scale {scale}")));
    }
    mends
}
