use core::f32::consts::{FRAC_PI_2, PI};
use core::fmt;

use crate::{Light, Shape};

/// No radius or size is larger than this, in metres, so that their squares stay finite.
const LARGEST: f32 = 1e6;

/// Why a [`Light`] cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightError {
    /// The position is not finite.
    Position,
    /// The orientation is not a rotation.
    Orientation,
    /// The radius is not above zero, or is over 1,000 km.
    Radius,
    /// The inner radius is negative, or not below the radius.
    InnerRadius,
    /// The flux is negative or not finite.
    Flux,
    /// A colour channel is negative or not finite.
    Color,
    /// The colour temperature is outside [`KELVIN_RANGE`](crate::KELVIN_RANGE).
    Kelvin,
    /// The emitter's length, size or disc radius is negative, or over 1,000 km.
    Size,
    /// An angle of the cone is outside 0 to pi, or the outer one is zero.
    Angle,
    /// The inner angle is above the outer.
    InnerAngle,
    /// A projected light's beam is too wide to have a cross-section.
    ProjectedAngle,
}

impl fmt::Display for LightError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Position => "the position must be three finite numbers",
            Self::Orientation => "yaw, pitch and rotation must be finite numbers",
            Self::Radius => "the radius must be above zero, and at most 1,000 km",
            Self::InnerRadius => "the inner radius must be zero or more, and below the radius",
            Self::Flux => "the watts or lumens must be a finite number, zero or more",
            Self::Color => "the colour's channels must be finite numbers, zero or more",
            Self::Kelvin => "the colour temperature must be from 1000 to 12000 K",
            Self::Size => "the length, size or disc radius must be from zero to 1,000 km",
            Self::Angle => {
                "cone angles are half-angles from 0 to 180 degrees, and the outer must be above zero"
            }
            Self::InnerAngle => "the inner angle is above the outer angle",
            Self::ProjectedAngle => "a projected light's outer angle must be below 90 degrees",
        })
    }
}

impl core::error::Error for LightError {}

impl Light {
    /// Checks every field, and names the first that is wrong.
    pub fn validate(&self) -> Result<(), LightError> {
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        let (half_size, disc_radius) = self.shape.extents();
        let sizes = [half_size.x * 2.0, half_size.y * 2.0, disc_radius];
        let cone = self.beam();
        let is_angle = |angle| (0.0..=PI).contains(&angle);
        let projected = matches!(self.shape, Shape::Projected { .. });

        require(self.position.is_finite(), LightError::Position)?;
        require(self.orientation.is_normalized(), LightError::Orientation)?;
        require(self.radius > 0.0 && self.radius <= LARGEST, LightError::Radius)?;
        require((0.0..self.radius).contains(&self.inner_radius), LightError::InnerRadius)?;
        require((0.0..f32::INFINITY).contains(&self.flux), LightError::Flux)?;
        require(self.color.is_finite() && self.color.min_element() >= 0.0, LightError::Color)?;
        require(sizes.iter().all(|size| (0.0..=LARGEST).contains(size)), LightError::Size)?;
        require(
            is_angle(cone.inner) && is_angle(cone.outer) && cone.outer > 0.0,
            LightError::Angle,
        )?;
        require(cone.inner <= cone.outer, LightError::InnerAngle)?;
        require(!projected || cone.outer < FRAC_PI_2, LightError::ProjectedAngle)
    }
}
