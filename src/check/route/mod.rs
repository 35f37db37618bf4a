//! `railod check` on a route.

mod blame;
#[cfg(feature = "view")]
mod digest;
mod findings;
#[cfg(feature = "bake")]
mod plot;
mod profile;
#[cfg(feature = "bake")]
mod report;
mod text;

use anyhow::Result;
use railod_models::Disk;
use railod_render::World;

#[cfg(feature = "view")]
pub(crate) use self::blame::object_name;
#[cfg(feature = "view")]
pub(super) use self::digest::digest;
use self::findings::RouteFindings;
use super::Check;
use crate::console::Console;
use crate::load::Holding;

impl Check {
    pub(super) fn route(&self, console: &Console) -> Result<()> {
        self.load.refuse_unused(&[])?;
        #[cfg(feature = "bake")]
        anyhow::ensure!(
            !self.measure.measure,
            crate::unused::unused("--measure", "a route has no levels; try `bench --measure`")
        );
        let (depot, loaded) =
            self.load.load(Holding::Reduced, None, Disk, self.load.options(console)?, |depot| {
                Ok(depot.route(&self.target, self.chance.chance())?)
            });
        let diagnostics = depot.loader().take_diagnostics();
        self.tell(&diagnostics, console)?;
        let (loaded, mut world) = (loaded?, World::new(depot.options()));
        world.set_route(Some(&loaded));
        let findings = RouteFindings::new(&loaded, &mut world, depot.loader(), &diagnostics)?;
        #[cfg(feature = "bake")]
        if let Some(path) = &self.measure.report {
            let pictures =
                report::pictures(&findings, &loaded, &mut world).unwrap_or_else(|cause| {
                    let message = format!("the report has no pictures: {cause:#}");
                    console.report(&[railod_models::Diagnostic::warning(path, message)]);
                    Vec::new()
                });
            let page = report::page(&findings, &diagnostics, &pictures);
            super::report::save(page, path, depot.loader(), console)?;
        }
        console.result(&findings, || text::text(&findings, self.parts))
    }
}
