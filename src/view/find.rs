//! The trains and routes in a folder, such as a download that has just been unpacked.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use railod_models::Loader;

/// Enough for a simulator's whole content, and an end for a whole drive.
const MOST_FOLDERS: usize = 5000;
const MOST_FOUND: usize = 500;

/// A train's own folder gives that train alone. Links and hidden folders are not entered.
pub(super) fn trains_and_routes(folder: &Path, loader: &Loader) -> Vec<PathBuf> {
    let (mut waiting, mut found) = (VecDeque::from([folder.to_owned()]), Vec::new());
    for _ in 0..MOST_FOLDERS {
        let Some(here) = waiting.pop_front().filter(|_| found.len() < MOST_FOUND) else { break };
        if loader.resolve(&here, "train.dat").is_some() {
            found.push(here);
            continue;
        }
        // Objects end in `.csv` too, and there are thousands of them.
        let may_hold_routes =
            here == folder || here.iter().any(|name| name.eq_ignore_ascii_case("route"));
        for entry in std::fs::read_dir(&here).into_iter().flatten().flatten() {
            let (path, is_hidden) =
                (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.extend((!is_hidden).then_some(path));
            } else if may_hold_routes && !is_hidden && loader.is_route(&path) {
                found.push(path);
            }
        }
    }
    found.sort();
    found.truncate(MOST_FOUND);
    found
}

#[cfg(test)]
mod tests {
    use railod_models::Disk;

    use super::*;
    use crate::samples::{route_in, train_in};

    #[test]
    fn a_folder_gives_its_trains_and_routes_and_no_objects() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
        let found = |folder: &Path| trains_and_routes(folder, &Loader::new(Disk));
        assert_eq!(found(&samples), [route_in(&samples), train_in(&samples)]);
        assert_eq!(found(&train_in(&samples)), [train_in(&samples)]);
        assert!(found(&samples.join("Railway").join("Object")).is_empty());
    }
}
