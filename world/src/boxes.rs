//! A car's sorting and its two boxes, from one survey.

use railod_classify::{Inspection, Lamp, Sorting};
use railod_mesh::{LampPoint, Mesh};
use railod_standin::Subject;

pub(crate) struct Boxes {
    /// With no part counted as small.
    pub(crate) sorting: Sorting,
    pub(crate) lamps: Vec<Lamp>,
    pub(crate) lamp_points: Vec<LampPoint>,
    pub(crate) stand_in: Mesh,
    pub(crate) dark_box: Option<Mesh>,
}

impl Boxes {
    /// The car is sorted unless its sorting is `known`.
    pub(crate) fn of(inspection: &Inspection, known: Option<&Sorting>) -> Self {
        let sort = || known.cloned().unwrap_or_else(|| inspection.sort([0.0; 2]));
        let (sorting, lamps) = rayon::join(sort, || inspection.lamps());
        let lamp_points = inspection.lamp_points(&sorting, &lamps);
        let (stand_in, dark_box) = with_subject(inspection, &sorting, &lamp_points, |subject| {
            let dark_box = |bounds| subject.dark_box(bounds, |part| sorting.is_interior(part));
            (subject.box_stand_in(), sorting.dark_box.map(dark_box))
        });
        Self { sorting, lamps, lamp_points, stand_in, dark_box }
    }
}

/// A stand-in replaces every part but the lamps.
pub(crate) fn with_subject<T>(
    inspection: &Inspection,
    sorting: &Sorting,
    lamps: &[LampPoint],
    make: impl FnOnce(&Subject) -> T,
) -> T {
    let replaces = &|part| !sorting.is_lamp(part);
    make(&Subject { survey: inspection.survey(), body: sorting.body, lamps, replaces })
}
