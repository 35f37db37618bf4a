//! Paths as `lod.cfg` writes them.

use std::path::{Component, Path};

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
