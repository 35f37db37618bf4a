use glam::{DAffine3, DVec3};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use railod_models::{Formula, Inputs, Motion, TrainState};

use crate::support::*;

const SOUND_FILES: [(&str, &[u8]); 6] = [
    ("a.csv", include_bytes!("../cases/two-columns.csv")),
    ("a.b3d", include_bytes!("../cases/header-tab-comment.b3d")),
    ("a.x", include_bytes!("../cases/named-material.x")),
    ("a.obj", include_bytes!("../cases/blender-axes.obj")),
    ("a.l3dobj", include_bytes!("../cases/panel.l3dobj")),
    ("a.mdl", b"Component A\nRoot\nScale 1 2 3\nCylinder\nNumSides 5\nEndCylinder\nPolygon\nData\n0 0 0\n2 0 0\n1 1 0\n2 2 0\nEndPolygon\nEndComponent"),
];
const DAMAGE: &[&str] =
    &["", "-", "1e39", "999", "\n", "{", "}", ",", ";", "\"", "é", "/*", "0", " "];

/// A formula with every bracket written, and its value.
fn arithmetic() -> impl Strategy<Value = (String, f64)> {
    (0..9u8).prop_map(|n| (n.to_string(), f64::from(n))).prop_recursive(4, 24, 2, |inner| {
        (inner.clone(), 0..4, inner).prop_map(|((a, x), operator, (b, y))| match operator {
            0 => (format!("({a} + {b})"), x + y),
            1 => (format!("({a}-{b})"), x - y),
            2 => (format!("{a}*{b}"), x * y),
            _ => (format!("MAX[{a}, {b}]"), x.max(y)),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_a_sound_mesh_or_an_error(
        (name, bytes) in select(&SOUND_FILES[..]),
        edits in prop::collection::vec((any::<Index>(), select(DAMAGE)), 1..6),
    ) {
        let mut bytes = bytes.to_vec();
        for (at, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..=at, text.bytes());
        }
        let loader = loader(&[(name, &bytes)]);
        let model = loader.model(name.as_ref());
        for (mesh, _) in model.iter().flat_map(|model| model.at_rest()) {
            prop_assert!(mesh.vertices.iter().all(|v| v.position.is_finite() && v.normal.is_normalized() && v.uv.is_finite()));
            prop_assert!(mesh.area().is_finite() && mesh.polygons() <= mesh.triangles());
        }
        for excerpt in loader.take_diagnostics().into_iter().chain(model.err()).filter_map(|d| d.excerpt) {
            prop_assert!(excerpt.text.get(excerpt.underline).is_some());
        }
    }

    /// The reader composes transforms backward at the end. This applies each as it comes.
    #[test]
    fn deferred_transforms_equal_immediate_ones(script in prop::collection::vec((0..5, any::<bool>(), 1..4i8), 1..30)) {
        let (mut text, mut centres, mut first) = (String::new(), Vec::new(), 0);
        for (command, all, amount) in script {
            let (suffix, size) = (if all { "All" } else { "" }, f64::from(amount));
            let (line, transform) = match command {
                0 => (format!("Translate{suffix},{amount},1,0"), DAffine3::from_translation(DVec3::new(size, 1.0, 0.0))),
                1 => (format!("Rotate{suffix},0,0,1,{amount}0"), DAffine3::from_rotation_z((10.0 * size).to_radians())),
                2 => (format!("Mirror{suffix},1"), DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))),
                3 => { first = centres.len(); ("CreateMeshBuilder".into(), DAffine3::IDENTITY) }
                _ => { centres.push(DVec3::ZERO); ("Cube,1".into(), DAffine3::IDENTITY) }
            };
            text += &format!("{line}\n");
            centres[if all { 0 } else { first }..].iter_mut().for_each(|centre| *centre = transform.transform_point3(*centre));
        }
        let mesh = clean(&[("a.csv", text)]);
        prop_assert_eq!(mesh.vertices.len(), 24 * centres.len());
        prop_assert!((volume(&mesh) - 8.0 * centres.len() as f32).abs() < 0.1);
        for (cube, centre) in mesh.vertices.chunks(24).zip(centres) {
            let sum: DVec3 = cube.iter().map(|vertex| vertex.position.as_dvec3()).sum();
            prop_assert!(centre.abs_diff_eq(sum / 24.0, 1e-4));
        }
    }

    #[test]
    fn formulas_do_arithmetic((text, value) in arithmetic()) {
        prop_assert_eq!(Formula::parse(&text).unwrap().evaluate(&Inputs::new(&TrainState::default())), value);
    }

    #[test]
    fn poses_stay_finite(speed in prop::num::f64::ANY, steps in prop::array::uniform4(prop::num::f64::ANY), damping in prop::array::uniform2(prop::num::f64::POSITIVE)) {
        let keys = ["TranslateX", "RotateY", "ScaleZ", "TextureShiftX"].map(|key| format!("{key}Function = value * speed + exp[speed] * delta\n"));
        let text = format!("[Object]\nStates = null\nRotateYDamping = {:e}, {:e}\n{}", damping[0], damping[1], keys.concat());
        let (part, mut train) = (&load(&[("a.animated", text)]).model.parts[0], TrainState::default());
        train.set("speed", speed).unwrap();
        let mut motion = Motion::new(part, true, 0);
        for dt in steps {
            motion.update(part, &Inputs::new(&train), dt);
            prop_assert!(motion.pose().transform.is_finite() && motion.pose().uv_shift.is_finite());
        }
    }
}
