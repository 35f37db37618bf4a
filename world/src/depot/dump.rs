//! `OBND_LOD_DUMP`: what became of every part.

use std::fmt::Write as _;
use std::io;

use railod_models::output::Output;

use super::Depot;
use super::paths::part_path;

const HEADER: &str = "train\tcar\tpart\tclass\tmin\tmax\treason\n";

impl Depot {
    /// Lists every loaded car's parts, boxes and classes in the file that [`Options::dump`](crate::Options::dump)
    /// names, as tab-separated text. It does nothing without one, or when level of detail is off.
    ///
    /// It never replaces a file that was read. The backup of any other is named in a note to the loader.
    pub fn write_dump(&self) -> io::Result<()> {
        let Some(path) = self.options.dump.as_deref().filter(|_| self.options.settings().is_some())
        else {
            return Ok(());
        };
        let mut text = String::from(HEADER);
        let cell = |text: &str| text.replace(char::is_control, " ");
        let point = |point: glam::Vec3| format!("{:.3} {:.3} {:.3}", point.x, point.y, point.z);
        for loaded in self.trains() {
            let train = cell(&loaded.folder.to_string_lossy());
            for car in &loaded.cars {
                let sorted = car.kind.sorting.iter().flat_map(|sorting| &sorting.parts);
                for (part, sorted) in car.spec.exterior.parts.iter().zip(sorted) {
                    let file = part
                        .states
                        .iter()
                        .flatten()
                        .next()
                        .map(|state| part_path(&loaded.folder, &state.path));
                    let (file, class) = (cell(&file.unwrap_or_default()), &sorted.class);
                    let (min, max) =
                        sorted.bounds.map(|b| (point(b.min), point(b.max))).unwrap_or_default();
                    let _ = writeln!(
                        text,
                        "{train}\t{}\t{file}\t{}\t{min}\t{max}\t{class}",
                        car.index,
                        class.name()
                    );
                }
            }
        }
        let output = Output::new(self.loader.files_read())
            .recognising(|old| old.starts_with(HEADER.as_bytes()));
        let backup = output.write_file(path, text.into()).map_err(io::Error::other)?;
        backup.into_iter().for_each(|backup| self.loader.report(backup.into()));
        Ok(())
    }
}
