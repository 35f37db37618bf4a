//! Progress on standard error, for work that keeps people waiting.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::shown;

/// A load that is over sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);

/// Clears itself from the terminal when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    fn new(template: &str) -> Self {
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::no_length().with_style(style))
    }

    /// For a load, with the callback that a loader takes. Nobody knows the total until the end.
    pub(crate) fn of_files() -> (Self, impl Fn(usize, &Path) + Send + Sync + 'static) {
        let (progress, start) =
            (Self::new("{spinner} {human_pos} files read  {wide_msg}"), Instant::now());
        let bar = progress.0.clone();
        (progress, move |count, path| {
            if start.elapsed() > PATIENCE && !bar.is_finished() {
                bar.set_position(count as u64);
                bar.set_message(shown(path.file_name().map_or(path, Path::new)));
            }
        })
    }

    #[cfg(feature = "bake")]
    pub(crate) fn of_steps() -> Self {
        Self::new("{bar:30} {pos}/{len}  {wide_msg}")
    }

    /// A log, which cannot hold a bar, gets a line for each step.
    #[cfg(feature = "bake")]
    pub(crate) fn step(&self, done: usize, total: usize, doing: &str) {
        use std::io::Write;
        if self.0.is_hidden() {
            let _ = writeln!(std::io::stderr(), "[{}/{total}] {doing}", done + 1);
        }
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
        self.0.set_message(doing.to_owned());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
