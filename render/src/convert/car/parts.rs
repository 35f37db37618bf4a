//! A model's parts, as `classify` takes them.

use std::path::{Component, Path};

use glam::{Vec2, Vec3};
use railod_classify::{Finish, Part, State, Triangle};
use railod_models::{Alpha, Material, Mesh, Pose, Vertex};

use super::{Placed, texels};

/// A file's path from the train folder, with forward slashes. It may start with `../`.
pub fn part_path(folder: &Path, file: &Path) -> String {
    // Paths that start alike need no working folder, and so also suit files that are not on a disk.
    let rooted = |path: &Path| {
        let is_mixed = folder.has_root() != file.has_root() || folder.starts_with("..");
        is_mixed
            .then(|| std::path::absolute(Path::new(".").join(path)).ok())
            .flatten()
            .unwrap_or_else(|| path.into())
    };
    let (folder, file) = (rooted(folder), rooted(file));
    let (folder, file) = (segments(&folder), segments(&file));
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let down = file[shared..].iter().map(|segment| segment.as_os_str().to_string_lossy());
    std::iter::repeat_n("..".into(), folder.len() - shared)
        .chain(down)
        .collect::<Vec<_>>()
        .join("/")
}

/// A path's segments, with `.` dropped and `..` applied.
fn segments(path: &Path) -> Vec<Component<'_>> {
    let mut segments = Vec::new();
    for segment in path.components() {
        match (segment, segments.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments
}

/// A triangle in its mesh's space.
pub(super) type Face<'a> = (&'a Material, [Vertex; 3]);

pub(super) fn faces(mesh: &Mesh) -> Vec<Face<'_>> {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices[index as usize]);
    let faces = mesh.surfaces.iter().map(|surface| {
        surface.triangles.iter().map(|triangle| (&surface.material, corners(triangle)))
    });
    faces.flatten().collect()
}

/// Every state of every part, in the car's space, with the triangles that `faces` lists. Paths are left empty.
pub(super) fn of(placed: &Placed, faces: fn(&Mesh) -> Vec<Face<'_>>) -> Vec<Part> {
    let convert = |(part, pose): (&railod_models::Part, &Pose)| {
        let transform = placed.transform * pose.transform;
        let triangle = |(material, corners): Face| Triangle {
            corners: corners.map(|corner| transform.transform_point3(corner.position)),
            two_sided: material.two_sided,
            finish: finish(material, corners.map(|corner| corner.uv)),
            lit: material.is_lit() && !is_tint(material),
        };
        let state = |mesh: &Mesh| State {
            triangles: faces(mesh).into_iter().map(triangle).collect(),
            faces: mesh.faces(),
            lit_faces: mesh.lit_faces(),
        };
        let states =
            part.states.iter().map(|source| source.as_ref().map(|source| state(&source.mesh)));
        Part {
            states: states.map(Option::unwrap_or_default).collect(),
            shown: pose.state,
            ..Part::default()
        }
    };
    placed.model.parts.iter().zip(placed.poses).map(convert).collect()
}

/// Authors use a glow that gives no light to tint a window for all but those who stand right at it.
fn is_tint(material: &Material) -> bool {
    let is_near = material.glow.is_some_and(|glow| glow.half_distance <= 20.0);
    is_near && !material.additive && material.emissive == Vec3::ZERO
}

/// One texture often holds both panels and windows, so each triangle is judged by its own texels.
fn finish(material: &Material, uvs: [Vec2; 3]) -> Finish {
    const SIDE: u32 = 4;
    if is_tint(material) {
        return Finish::Glass;
    } else if material.additive || material.glow.is_some() {
        return Finish::Glow;
    } else if material.color.w < 1.0 {
        return Finish::Glass;
    } else if material.day.as_ref().is_none_or(|texture| texture.alpha == Alpha::Opaque) {
        return Finish::Solid;
    }
    let (clear, tinted) =
        texels::under(material, uvs, SIDE).fold((0, 0), |(clear, tinted), texel| {
            (clear + u32::from(texel.w == 0.0), tinted + u32::from(texel.w > 0.0 && texel.w < 0.96))
        });
    match (clear, tinted) {
        (0, 0) => Finish::Solid,
        (_, tinted) if tinted * 4 >= SIDE * SIDE => Finish::Glass,
        _ => Finish::CutOut,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(folder: &str, file: &str) -> String {
        part_path(Path::new(folder), Path::new(file))
    }

    #[test]
    fn paths_start_at_the_train_folder() {
        assert_eq!(path("trains/metro", "trains/metro/Body/seat.csv"), "Body/seat.csv");
        assert_eq!(path("./trains/metro/", "trains/metro/Body/../roof.csv"), "roof.csv");
        assert_eq!(path("", "car.csv"), "car.csv");
    }

    #[test]
    fn a_model_outside_the_folder_leads_with_dots() {
        assert_eq!(path("/trains/metro", "/trains/shared/car.csv"), "../shared/car.csv");
        assert_eq!(path("trains/metro", "trains/metro/../shared/car.csv"), "../shared/car.csv");
        assert_eq!(path(".", "../shared/car.csv"), "../shared/car.csv");
        assert_eq!(path("..", "../../shared/car.csv"), "../shared/car.csv");
    }
}
