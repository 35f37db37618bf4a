//! `railod bake` for routes.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use railod_bake::{BakedRoute, BakedRoutes, DrawsAt, ErrorAt};
use serde::Serialize;

use crate::backups::Backups;
use crate::console::{Console, plain, shown};
use crate::table::{Table, counted, grouped, megabytes};

/// The table has about this many rows for a route.
const ROWS: usize = 12;

#[derive(Serialize)]
struct Summary {
    /// The first of `routes`.
    route: String,
    routes: Vec<Route>,
    bytes: u64,
    original_bytes: u64,
    files: Vec<String>,
    backups: Backups,
    outside: Vec<String>,
    #[serde(skip)]
    root: PathBuf,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize)]
pub(crate) struct Route {
    route: String,
    objects: usize,
    joined: usize,
    limited: bool,
    openbve_draws: Vec<Draws>,
    error: f32,
    errors: Vec<Error>,
}

#[derive(Serialize)]
struct Draws {
    at: f64,
    before: usize,
    after: usize,
}

#[derive(Serialize)]
struct Error {
    at: f64,
    error: f32,
}

pub(crate) fn tell(baked: BakedRoutes, folder: PathBuf, console: &Console) -> Result<()> {
    let BakedRoutes { routes, files, bytes, original_bytes, backups, root, outside, warnings } =
        baked;
    console.report(&warnings);
    let routes: Vec<_> = routes.into_iter().map(Route::from).collect();
    let [files, outside] = [files, outside].map(|paths| paths.iter().map(|it| text(it)).collect());
    let summary = Summary {
        route: routes.first().map(|it| it.route.clone()).unwrap_or_default(),
        routes,
        bytes,
        original_bytes,
        files,
        backups: Backups::from_iter(backups),
        outside,
        root,
        folder,
    };
    console.result(&summary, || &summary)
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl From<BakedRoute> for Route {
    fn from(BakedRoute { file, objects, joined, is_limited, draws, errors }: BakedRoute) -> Self {
        let draws =
            draws.into_iter().map(|DrawsAt { at, before, after }| Draws { at, before, after });
        Self {
            route: text(&file),
            objects,
            joined,
            limited: is_limited,
            openbve_draws: draws.collect(),
            error: errors.iter().map(|it| it.error).sum::<f32>() / errors.len().max(1) as f32,
            errors: errors.into_iter().map(|ErrorAt { at, error }| Error { at, error }).collect(),
        }
    }
}

impl Route {
    pub(crate) const TABLE_HEADING: &str = "OpenBVE's draws at the busiest place of each stretch";

    pub(crate) fn table(&self) -> Table<5> {
        let draws = &self.openbve_draws;
        let mut table = Table::new(["", ">from", ">before", ">after", ">fewer"]);
        let mut row = |name: &str, from: String, part: &[Draws]| {
            let most = |of: fn(&Draws) -> usize| part.iter().map(of).max().unwrap_or(0);
            let (before, after) = (most(|it| it.before), most(|it| it.after));
            let fewer = format!("{:.1}x", before.max(1) as f32 / after.max(1) as f32);
            table.row([&name, &from, &grouped(before as u64), &grouped(after as u64), &fewer]);
        };
        for part in draws.chunks(draws.len().div_ceil(ROWS).max(1)) {
            row("", format!("{} m", grouped(part[0].at as u64 / 5 * 5)), part);
        }
        row("whole line", String::new(), draws);
        table
    }

    pub(crate) fn picture_error(&self) -> String {
        let worst = self.errors.iter().map(|it| it.error).fold(0.0, f32::max);
        let views = counted(self.errors.len(), "view");
        format!("Picture error over {views}: {:.3}, and at worst {worst:.3}.", self.error)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { route, objects, joined, limited, .. } = self;
        writeln!(f, "{}\n{}:\n{}", plain(route), Self::TABLE_HEADING, self.table())?;
        writeln!(f, "Joined {} of {}.", grouped(*joined as u64), counted(*objects, "object"))?;
        if *limited {
            writeln!(
                f,
                "More would take more memory or loading time: raise --growth to allow that."
            )?;
        }
        writeln!(f, "{}", self.picture_error())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.routes.iter().try_for_each(|route| writeln!(f, "{route}"))?;
        let (near, far): (Vec<_>, Vec<_>) =
            self.outside.iter().partition(|file| Path::new(file).starts_with(&self.root));
        if !near.is_empty() {
            let (files, root) = (counted(near.len(), "file"), shown(&self.root));
            writeln!(f, "Took {files} from elsewhere in {root}, which --json lists.")?;
        }
        if !far.is_empty() {
            writeln!(f, "Took {} from outside {}:", counted(far.len(), "file"), shown(&self.root))?;
            far.iter().try_for_each(|file| writeln!(f, "  {}", plain(file)))?;
        }
        let [now, before] = [self.bytes, self.original_bytes].map(megabytes);
        let (files, folder) = (counted(self.files.len(), "file"), shown(&self.folder));
        writeln!(
            f,
            "{}Wrote {files} in {folder}: {now}, of which the original is {before}.",
            self.backups
        )
    }
}
