//! What stock OpenBVE would spend on a car.

use railod_mesh::TimeOfDay;
use railod_models::openbve::draws;

use super::kind::{CarKind, CarLevel};

impl CarKind {
    /// The draws that OpenBVE makes for the parts that a level shows in the default train state.
    pub fn openbve_draws(&self, level: &CarLevel, time: TimeOfDay) -> usize {
        let of_models = self.drawn(level).flat_map(|(model, layers)| {
            let shown = model.placed().shown();
            shown.filter(move |&(part, ..)| layers.has(model.shape.layers[part]))
        });
        of_models.map(|(_, mesh, _)| draws(mesh, time)).sum()
    }
}
