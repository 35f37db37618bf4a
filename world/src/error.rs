//! Why a world refused a call. It is left as it was.

use railod_models::UnknownVariable;

/// Why a world refused a call. It is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    /// The train was removed, or coupled behind another.
    #[error("the train was removed, or coupled behind another")]
    StaleTrain,
    /// The object was removed.
    #[error("the object was removed")]
    StaleObject,
    /// The light was removed.
    #[error("the light was removed")]
    StaleLight,
    /// The view was removed.
    #[error("the view was removed")]
    StaleView,
    /// The asset was removed.
    #[error("the asset was removed")]
    StaleAsset,
    /// The train is shorter than that.
    #[error("there is no car {car} in a train of {cars}")]
    NoSuchCar {
        /// The place that was asked for.
        car: usize,
        /// How many the train has.
        cars: usize,
    },
    /// A train cannot be coupled to itself, or uncoupled before its first car.
    #[error("a train cannot be coupled to itself, or uncoupled before its first car")]
    Coupling,
    /// The main view cannot be removed.
    #[error("the main view cannot be removed")]
    MainView,
    /// The view has not had a camera, and an update since.
    #[error("the view needs a camera, and then an update")]
    NoCamera,
    /// The world has no route.
    #[error("the world has no route")]
    NoRoute,
    /// The route has fewer signalling sections than that.
    #[error("there is no section {section} in a route of {sections}")]
    NoSuchSection {
        /// The one that was asked for.
        section: usize,
        /// How many the route has.
        sections: usize,
    },
    /// No variable has that name.
    #[error(transparent)]
    Variable(#[from] UnknownVariable),
}

/// A track position that a route does not have.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{at} is off the line, which runs from {start} to {end} m")]
pub struct OffTheLine {
    /// The position that was asked for.
    pub at: f64,
    /// The route's first.
    pub start: f64,
    /// Its last, with the scenery that runs on.
    pub end: f64,
}
