//! A light as an author gives it, with whatever they leave out filled in.

use glam::{Vec2, Vec3};

use crate::color::{KELVIN_RANGE, blackbody};
use crate::error::LightError;
use crate::light::Light;
use crate::photometry::Source;
use crate::shape::{Cone, LightKind, Shape};

/// The length of a line, each side of an area and the width of a disc, in metres, where none is given.
const DEFAULT_SIZE: f32 = 1.0;

/// How much light there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Power {
    /// Its flux.
    Lumens(f32),
    /// What a lamp draws, and its kind, which is an LED if none is given.
    Watts(f32, Option<Source>),
}

/// A light's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// A black body's, within [`KELVIN_RANGE`].
    Kelvin(f32),
    /// Linear. Only its hue counts: the [`Power`] gives the brightness.
    Rgb(Vec3),
}

/// A light as an author gives it. Lengths are metres and angles radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSpec {
    /// Its shape.
    pub kind: LightKind,
    /// How far it reaches.
    pub radius: f32,
    /// How much light there is.
    pub power: Power,
    /// White if not given.
    pub tone: Option<Tone>,
    /// Nothing nearer is lit. 0 if not given.
    pub inner_radius: Option<f32>,
    /// A half-angle. 0 if not given.
    pub inner_angle: Option<f32>,
    /// A half-angle. If not given, 45 degrees, or the inner one if that is wider.
    pub outer_angle: Option<f32>,
    /// As for [`Light::aimed`]. 0 if not given.
    pub yaw: Option<f32>,
    /// As for [`Light::aimed`]. 0 if not given, which is straight up.
    pub pitch: Option<f32>,
    /// As for [`Light::aimed`]. 0 if not given.
    pub rotation: Option<f32>,
    /// Of a line. 1 if not given.
    pub length: Option<f32>,
    /// Of an area or a projected light. 1 each way if not given.
    pub size: Option<Vec2>,
    /// Of a circle. 0.5 if not given.
    pub disc_radius: Option<f32>,
}

/// Something in a [`LightSpec`] that its author probably did not mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caution {
    /// It gives this many lumens, which is over [`MAX_FLUX`](crate::MAX_FLUX).
    Capped(f32),
    /// The field of this name means nothing to its kind.
    Unused(&'static str),
    /// It has a beam and no pitch.
    PointsAtSky,
}

impl LightSpec {
    /// With nothing given that can be left out.
    pub fn new(kind: LightKind, radius: f32, power: Power) -> Self {
        Self {
            kind,
            radius,
            power,
            tone: None,
            inner_radius: None,
            inner_angle: None,
            outer_angle: None,
            yaw: None,
            pitch: None,
            rotation: None,
            length: None,
            size: None,
            disc_radius: None,
        }
    }

    /// The light, at `position`, or the first thing that is wrong with it.
    pub fn build(&self, position: impl Into<Vec3>) -> Result<Light, LightError> {
        let size = self.size.unwrap_or(Vec2::splat(DEFAULT_SIZE));
        let shape = match self.kind {
            LightKind::Point => Shape::Point,
            LightKind::Spot => Shape::Spot,
            LightKind::Line => Shape::Line { length: self.length.unwrap_or(DEFAULT_SIZE) },
            LightKind::Area => Shape::Area { size },
            LightKind::Circle => {
                Shape::Circle { radius: self.disc_radius.unwrap_or(DEFAULT_SIZE / 2.0) }
            }
            LightKind::Projected => Shape::Projected { size },
        };
        let color = match self.tone {
            None => Vec3::ONE,
            Some(Tone::Rgb(color)) => color / color.max_element().max(f32::MIN_POSITIVE),
            Some(Tone::Kelvin(kelvin)) if KELVIN_RANGE.contains(&kelvin) => blackbody(kelvin),
            Some(Tone::Kelvin(_)) => return Err(LightError::Kelvin),
        };
        let [yaw, pitch, rotation] =
            [self.yaw, self.pitch, self.rotation].map(Option::unwrap_or_default);
        let light = Light {
            inner_radius: self.inner_radius.unwrap_or(0.0),
            color,
            cone: self.cone(),
            ..Light::new(shape, position, self.radius, self.flux())
        };
        let light = light.aimed(yaw, pitch, rotation);
        light.validate().map(|()| light)
    }

    /// What to warn its author of.
    pub fn cautions(&self) -> impl Iterator<Item = Caution> + use<> {
        let kind = self.kind;
        let sizes = [
            ("length", self.length.is_some() && kind != LightKind::Line),
            (
                "size",
                self.size.is_some() && !matches!(kind, LightKind::Area | LightKind::Projected),
            ),
            ("disc_radius", self.disc_radius.is_some() && kind != LightKind::Circle),
        ];
        let has_beam = kind != LightKind::Point && self.cone().inner < Cone::ALL_ROUND.inner;
        (self.flux() > crate::photometry::MAX_FLUX)
            .then_some(Caution::Capped(self.flux()))
            .into_iter()
            .chain(sizes.into_iter().filter(|size| size.1).map(|size| Caution::Unused(size.0)))
            .chain((has_beam && self.pitch.is_none()).then_some(Caution::PointsAtSky))
    }

    fn flux(&self) -> f32 {
        match self.power {
            Power::Lumens(lumens) => lumens,
            Power::Watts(watts, source) => source.unwrap_or(Source::Led).flux(watts),
        }
    }

    /// An angle that is left out gives way to the one that is given.
    fn cone(&self) -> Cone {
        let default = Cone::default();
        let outer = self.outer_angle.unwrap_or(default.outer.max(self.inner_angle.unwrap_or(0.0)));
        Cone { inner: self.inner_angle.unwrap_or(default.inner.min(outer)), outer }
    }
}
