//! What `railod-models` promises of anything that it returns.

use glam::Vec3;
use railod_models::{Diagnostic, Inputs, Loader, Mesh, Model, Motion, Texture, TrainState, limits};

/// Loads the first of the files that `data` is divided into.
pub fn load_and_check(names: &[&str], data: &[u8]) {
    let loader = crate::loader(names, data);
    let model = loader.model(names[0].as_ref());
    model.iter().for_each(|model| check_model(model));
    check_diagnostics(&loader, model.err());
}

pub fn check_model(model: &Model) {
    assert!(model.parts.len() <= limits::PARTS);
    let meshes = || {
        model.parts.iter().flat_map(|part| part.states.iter().flatten()).map(|state| &state.mesh)
    };
    assert!(meshes().map(|mesh| mesh.triangles()).sum::<usize>() <= limits::TRIANGLES);
    meshes().for_each(|mesh| check_mesh(mesh));

    let mut train = TrainState::default();
    for (name, value) in model.variables().iter().zip([1.0, -2.5, 1e300].into_iter().cycle()) {
        train.set(name, value).expect("a listed variable can be set");
    }
    let inputs = Inputs { time: 4e4, camera: Vec3::new(3.0, 2.0, 50.0), ..Inputs::new(&train) };
    for part in model.parts.iter().take(64) {
        assert!(part.position.is_finite());
        let mut motion = Motion::new(part, true, 1);
        motion.settle(part, &inputs);
        for dt in [0.0, 0.016, 2.0, 1e9, f64::NAN, 0.016] {
            let pose = motion.pose();
            assert!(pose.transform.is_finite() && pose.uv_shift.is_finite(), "{pose:?}");
            assert!(pose.state.is_none_or(|state| state < part.states.len()));
            motion.update(part, &inputs, dt);
        }
    }
    model.coarse.iter().for_each(|coarse| check_model(coarse));
}

fn check_mesh(mesh: &Mesh) {
    for vertex in &mesh.vertices {
        assert!(vertex.position.abs().cmple(Vec3::splat(limits::COORDINATE)).all(), "{vertex:?}");
        assert!(vertex.normal.is_normalized() && vertex.uv.is_finite(), "{vertex:?}");
    }
    for surface in &mesh.surfaces {
        assert!((1..=surface.triangles.len()).contains(&(surface.faces as usize)));
        assert_eq!(mesh.faces_of(surface).count(), surface.triangles.len());
        let material = &surface.material;
        let channels = material.color.to_array().into_iter().chain(material.emissive.to_array());
        assert!(channels.into_iter().all(|channel| (0.0..=1.0).contains(&channel)), "{material:?}");
        assert!(material.glow.is_none_or(|glow| glow.half_distance >= 1.0));
        material.day.iter().chain(&material.night).for_each(|texture| check_texture(texture));
    }
}

pub fn check_texture(texture: &Texture) {
    assert_eq!(texture.pixels.len() as u64, u64::from(texture.width) * u64::from(texture.height));
    assert!((1..=limits::IMAGE_PIXELS).contains(&(texture.pixels.len() as u64)));
}

/// Every message can be printed safely, and its underline fits its line.
pub fn check_diagnostics(loader: &Loader, error: Option<Diagnostic>) {
    for diagnostic in loader.take_diagnostics().into_iter().chain(error) {
        assert!(!diagnostic.message.is_empty() && diagnostic.line != Some(0), "{diagnostic:?}");
        assert!(!diagnostic.to_string().contains(char::is_control), "{diagnostic:?}");
        if let Some(excerpt) = &diagnostic.excerpt {
            assert!(excerpt.text.get(excerpt.underline.clone()).is_some(), "{diagnostic:?}");
            assert!(excerpt.text.len() < 1000 && !excerpt.text.contains(char::is_control));
        }
    }
}
