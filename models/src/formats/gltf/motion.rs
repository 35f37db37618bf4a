//! A keyframed node's movement as formulas, so that it moves, sorts and bakes as any part does.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::keyframes::Clip;
use super::tree::Tree;
use crate::{Animation, Channel, Formula};

/// An animation is tried at its keys and at this many even steps, since a spline bends between keys.
const STEPS: usize = 32;
/// With more keys than this it is tried at this many even steps instead, which keeps formulas short.
pub(super) const MOST_SAMPLES: usize = 192;
/// A formula may stray this far from its samples, in metres, radians or shares of a size.
const TOLERANCE: f32 = 0.001;
/// Taken for a wheel whose axle is not above the rail, in metres.
const USUAL_WHEEL_RADIUS: f32 = 0.45;

/// How a node of the tree moves in a clip, from its rest and about its origin. `None` if it does not.
pub(super) fn animation(clip: &Clip, tree: &Tree, node: usize) -> Option<Animation> {
    let rest = tree.nodes[node].transform;
    let shares = shares(clip, tree, node);
    let change = |&share: &f32| {
        let now = clip.transform(tree, node, share * clip.seconds);
        let turn = Affine3A::from_mat3((now.matrix3 * rest.matrix3.inverse()).into());
        let (scale, rotation, _) = turn.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
        (scale, rotation, Vec3::from(now.translation - rest.translation))
    };
    let (scales, rotations, shifts): (Vec<_>, Vec<_>, Vec<_>) = shares.iter().map(change).collect();
    let driver = driver(clip, tree, node);
    let curve = |values: Vec<f32>, rest: f32| formula(&driver, &shares, &values, rest);
    let along = |all: &[Vec3], axis: usize| all.iter().map(|it| it[axis]).collect();
    let channel = |values, direction: Vec3| {
        Some(Channel { formula: curve(values, 0.0)?, direction: direction.as_dvec3() })
    };
    let rotate = match one_axis(&rotations) {
        Some(axis) => {
            let angle = |it: &Quat| 2.0 * it.xyz().dot(axis).atan2(it.w);
            [channel(unwound(rotations.iter().map(angle)), axis), None, None]
        }
        None => [0, 1, 2].map(|axis| {
            let angle = |it: &Quat| Vec3::from(it.to_euler(EulerRot::XYZEx))[axis];
            channel(unwound(rotations.iter().map(angle)), Vec3::AXES[axis])
        }),
    };
    let animation = Animation {
        translate: [0, 1, 2].map(|axis| channel(along(&shifts, axis), Vec3::AXES[axis])),
        scale: [0, 1, 2].map(|axis| curve(along(&scales, axis), 1.0)),
        rotate,
        ..Animation::default()
    };
    animation.moves().then_some(animation)
}

/// Where in a clip it is tried, from 0 to 1.
fn shares(clip: &Clip, tree: &Tree, node: usize) -> Vec<f32> {
    let keys = clip.keys(tree, node);
    let has_few = keys.iter().map(|times| times.len()).sum::<usize>() + STEPS < MOST_SAMPLES;
    let steps = if has_few { STEPS } else { MOST_SAMPLES };
    let own = keys.into_iter().filter(|_| has_few).flatten().map(|time| time / clip.seconds);
    let even = (0..=steps).map(|step| step as f32 / steps as f32);
    let mut shares: Vec<f32> = even.chain(own.filter(|it| (0.0..1.0).contains(it))).collect();
    shares.sort_by(f32::total_cmp);
    shares.dedup_by(|later, earlier| *later - *earlier < TOLERANCE);
    shares
}

/// A formula for how far a clip has run, from 0 to 1. Its name, or else the node's, says what it is.
fn driver(clip: &Clip, tree: &Tree, node: usize) -> String {
    let own = format!("pluginstate[{}]", clip.index);
    let by_name = |name: &str| {
        let name = crate::model::short_name(name).to_ascii_lowercase();
        let has = |word: &&str| name.contains(word);
        // MSTS letters its doors.
        let letter = name
            .strip_prefix("door_")
            .filter(|rest| !rest.chars().nth(1).is_some_and(|second| second.is_ascii_alphabetic()));
        let variable = match letter.and_then(|rest| rest.chars().next()) {
            _ if ["wheel", "axle"].iter().any(has) => {
                let height = tree.nodes[node].transform.translation.y;
                let radius = if (0.1..1.5).contains(&height) { height } else { USUAL_WHEEL_RADIUS };
                return Some(format!("({own} + mod[odometer / {:.4}, 1])", TAU * radius));
            }
            _ if !has(&"door") => return None,
            _ if has(&"left") => "leftDoors",
            _ if has(&"right") => "rightDoors",
            Some('d'..='f') => "leftDoors",
            Some('a'..='c') => "rightDoors",
            _ => "doors",
        };
        Some(format!("max[{own}, {variable}]"))
    };
    let node_name = tree.nodes[node].node.name.as_deref().unwrap_or_default();
    by_name(clip.name).or_else(|| by_name(node_name)).unwrap_or(own)
}

/// The axis that all of some rotations share.
fn one_axis(rotations: &[Quat]) -> Option<Vec3> {
    let parts = || rotations.iter().map(|it| it.xyz());
    let axis = parts().max_by(|a, b| a.length().total_cmp(&b.length()))?.normalize_or(Vec3::X);
    // A wheel's is put exactly along X, where baking can join the wheels of an axle.
    let axis = if axis.abs().max_element() > 0.999_999 { axis.round() } else { axis };
    parts().all(|it| it.reject_from(axis).length() < TOLERANCE).then_some(axis)
}

/// Angles without the jumps of a whole turn.
fn unwound(angles: impl Iterator<Item = f32>) -> Vec<f32> {
    let nearest = |last: &mut f32, angle: f32| {
        *last += (angle - *last + PI).rem_euclid(TAU) - PI;
        Some(*last)
    };
    angles.scan(0.0, nearest).collect()
}

/// Straight lines through some values. `None` if they never leave `rest`, or are not numbers.
fn formula(driver: &str, shares: &[f32], values: &[f32], rest: f32) -> Option<Formula> {
    let strays = |value: &f32| (value - rest).abs() > TOLERANCE;
    if !values.iter().any(strays) || !values.iter().all(|value| value.is_finite()) {
        return None;
    }
    // OpenBVE takes no sign after an operator, and no exponent.
    let signed =
        |number: f32| format!("{} {:.6}", if number < 0.0 { '-' } else { '+' }, number.abs());
    let (mut text, mut from) = (format!("0 {}", signed(values[0])), 0);
    while from + 1 < values.len() {
        let slope = |to: usize| (values[to] - values[from]) / (shares[to] - shares[from]);
        let is_straight = |&to: &usize| {
            let on_line = |at: usize| values[from] + slope(to) * (shares[at] - shares[from]);
            (from + 1..to).all(|at| (on_line(at) - values[at]).abs() <= TOLERANCE)
        };
        let to = (from + 2..values.len()).take_while(is_straight).last().unwrap_or(from + 1);
        let (start, span) = (shares[from], shares[to] - shares[from]);
        if values[to] != values[from] {
            let slope = signed(slope(to));
            write!(text, " {slope} * min[max[{driver} - {start:.6}, 0], {span:.6}]").ok()?;
        }
        from = to;
    }
    // Until it runs, the node stands as the file has it, which need not be as at the first key.
    let text = if strays(&values[0]) { format!("if[{driver} > 0, {text}, {rest}]") } else { text };
    Formula::parse(&text).ok()
}
