//! A car of a host's own meshes, which the host will draw itself.

use railod_classify::{Class, Inspection, Part, Sorting, State, is_lamp_alone};
use railod_mesh::{LampPoint, Mesh};
use railod_tiers::{Layer, Piece, Settings};

use crate::boxes::{Boxes, with_subject};
use crate::sky::Sky;

/// What can be drawn in place of some of a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// The box in the car's colours.
    Box,
    /// The box behind the windows. It is empty for a car with no interior.
    DarkBox,
    /// The textured far model, painted in daylight.
    FarModel,
}

/// A host's own car, bogies and coupler included, sorted once for any settings.
#[derive(Debug)]
pub struct HostCar {
    exterior: Vec<Part>,
    /// What the stand-in replaces besides.
    bogies: Vec<State>,
    /// For each part given, its piece and its layer, unless that is for the sorting to say.
    gear: Vec<Option<(Piece, Layer)>>,
    /// With no part counted as small.
    sorting: Sorting,
    lamp_points: Vec<LampPoint>,
    box_stand_in: Mesh,
    dark_box: Mesh,
}

impl HostCar {
    /// Sorts the parts of the [`Piece::Exterior`]. Any other goes with its piece, unless it is a lamp.
    pub fn new(parts: impl IntoIterator<Item = (Piece, Part)>) -> Self {
        let (mut exterior, mut bogies, mut gear) = (Vec::new(), Vec::new(), Vec::new());
        for (piece, part) in parts {
            if piece == Piece::Exterior {
                gear.push(None);
                exterior.push(part);
            } else if is_lamp_alone(&part) {
                gear.push(Some((piece, Layer::Lamp)));
            } else {
                gear.push(Some((piece, Layer::Body)));
                let shown = part.shown.filter(|_| piece == Piece::Bogie);
                bogies.extend(shown.and_then(|shown| part.states.into_iter().nth(shown)));
            }
        }
        let inspection = Inspection::with_gear(&exterior, &bogies);
        let Boxes { sorting, lamp_points, stand_in, dark_box, .. } = Boxes::of(&inspection, None);
        let (box_stand_in, dark_box) = (stand_in, dark_box.unwrap_or_default());
        Self { exterior, bogies, gear, sorting, lamp_points, box_stand_in, dark_box }
    }

    /// The exterior's sorting, with no part counted as small.
    pub fn sorting(&self) -> &Sorting {
        &self.sorting
    }

    /// Each part's piece and layer, in the order given. `None` is level of detail off.
    pub fn tags(&self, settings: Option<&Settings>) -> Vec<(Piece, Layer)> {
        let sorted = |class: Class| (Piece::Exterior, Layer::hidden_from(class.hidden_from()));
        self.each(settings, sorted, |piece, layer| (piece, layer))
    }

    /// Each part's class and the reason for it, such as `body: glass`.
    pub fn reasons(&self, settings: Option<&Settings>) -> Vec<String> {
        let gear = |piece, layer| match (piece, layer) {
            (_, Layer::Lamp) => "lamp: lit, on a bogie or a coupler".into(),
            (Piece::Bogie, _) => "body: on a bogie".into(),
            _ => "coupler: given as one".into(),
        };
        self.each(settings, |class| format!("{}: {class}", class.name()), gear)
    }

    /// One of its stand-ins. The far model is made afresh, which takes far longer than sorting did.
    pub fn stand_in(&self, kind: StandIn) -> Mesh {
        match kind {
            StandIn::Box => self.box_stand_in.clone(),
            StandIn::DarkBox => self.dark_box.clone(),
            StandIn::FarModel => {
                let inspection = Inspection::with_gear(&self.exterior, &self.bogies);
                with_subject(&inspection, &self.sorting, &self.lamp_points, |subject| {
                    subject.far_model(|normal| Sky::DAY.light(normal))
                })
            }
        }
    }

    fn each<T>(
        &self,
        settings: Option<&Settings>,
        sorted: impl Fn(Class) -> T,
        gear: impl Fn(Piece, Layer) -> T,
    ) -> Vec<T> {
        let small = settings.map_or([0.0; 2], Settings::small_parts);
        let mut classes = self.sorting.resized(small).parts.into_iter().map(|part| part.class);
        let one = |given: &Option<_>| match *given {
            Some((piece, layer)) => Some(gear(piece, layer)),
            None => classes.next().map(&sorted),
        };
        self.gear.iter().filter_map(one).collect()
    }
}
