//! Which file holds a train's levels of detail.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{Loader, Train, formats};

const NAME: &str = "lod.cfg";

impl Loader {
    /// The `lod.cfg` of a train, if it has one.
    ///
    /// A lone `red.csv` takes the first of `red.csv.lod.cfg`, `red.lod.cfg` and `lod.cfg`, but never
    /// the `lod.cfg` of a train in whose folder it lies.
    pub fn lod_cfg(&self, train: &Train) -> Option<PathBuf> {
        let find = |name: OsString| self.namesakes(&train.folder, &name).into_iter().next();
        let Some(model) = train.cars.first().filter(|_| train.lone) else {
            return find(NAME.into());
        };
        let shared = find("train.dat".into()).is_none().then(|| NAME.into());
        names_for(&model.exterior.path).into_iter().chain(shared).find_map(find)
    }

    /// The name to write a train folder's levels under, or a lone model's so that no other model takes them.
    pub fn lod_cfg_name(&self, lone_model: Option<&Path>) -> OsString {
        let Some(model) = lone_model else { return NAME.into() };
        let [long, short] = names_for(model);
        let folder = model.parent().unwrap_or(Path::new(""));
        let sharing = formats::extensions().flat_map(|extension| {
            self.namesakes(folder, model.with_extension(extension).file_name().unwrap_or_default())
        });
        let needs_extension = sharing.count() > 1 || !self.namesakes(folder, &long).is_empty();
        if needs_extension { long } else { short }
    }
}

/// With the model's extension, and without.
fn names_for(model: &Path) -> [OsString; 2] {
    [model.file_name(), model.file_stem()].map(|name| {
        let mut name = name.unwrap_or_default().to_owned();
        name.push(format!(".{NAME}"));
        name
    })
}
