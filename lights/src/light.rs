use glam::{Quat, Vec3};

use crate::{Cone, MAX_FLUX, Shape, peak_brightness};

/// One light. [`validate`](Self::validate) any that comes from a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The emitter.
    pub shape: Shape,
    /// The emitter's centre.
    pub position: Vec3,
    /// Turns the light's own axes into ours. Unturned, it shines up.
    pub orientation: Quat,
    /// How far it reaches from the emitter.
    pub radius: f32,
    /// Nothing nearer to the emitter than this is lit.
    pub inner_radius: f32,
    /// The beam, measured from the emitter's nearest point.
    pub cone: Cone,
    /// Lumens. Anything above [`MAX_FLUX`] counts as that.
    pub flux: f32,
    /// Linear, usually with its largest channel 1.
    pub color: Vec3,
}

impl Light {
    /// A white light that shines up, with the default cone and no inner radius.
    pub fn new(shape: Shape, position: impl Into<Vec3>, radius: f32, flux: f32) -> Self {
        Self {
            shape,
            position: position.into(),
            orientation: Quat::IDENTITY,
            radius,
            inner_radius: 0.0,
            cone: Cone::default(),
            flux,
            color: Vec3::ONE,
        }
    }

    /// Points it. Yaw 0 is forward and a quarter turn is right. Pitch 0 is up and a half turn is down.
    ///
    /// `rotation` turns the emitter about the beam. At 0, its x axis is level and square to the yaw.
    #[must_use]
    pub fn aimed(self, yaw: f32, pitch: f32, rotation: f32) -> Self {
        let aim = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        Self { orientation: aim * Quat::from_rotation_y(rotation), ..self }
    }

    /// The same light with another beam.
    #[must_use]
    pub fn with_cone(self, cone: Cone) -> Self {
        Self { cone, ..self }
    }

    /// Turns it about the origin and then moves it: from a car's space to the camera's, say.
    #[inline]
    #[must_use]
    pub fn transformed(&self, rotation: Quat, translation: Vec3) -> Self {
        let position = rotation * self.position + translation;
        Self { position, orientation: rotation * self.orientation, ..*self }
    }

    /// The way it shines.
    pub fn direction(&self) -> Vec3 {
        self.orientation * Vec3::Y
    }

    /// Whether its flux is over [`MAX_FLUX`], which deserves a warning.
    pub fn is_capped(&self) -> bool {
        self.flux > MAX_FLUX
    }

    /// Its flux after the cap.
    pub fn capped_flux(&self) -> f32 {
        crate::photometry::capped(self.flux)
    }

    /// The radius of a sphere about its position that holds everything it lights.
    #[inline]
    pub fn reach(&self) -> f32 {
        let (half_size, disc_radius) = self.shape.extents();
        self.radius + half_size.element_sum() + disc_radius
    }

    /// How much it adds to the picture of a camera at the origin: its peak brightness, times a
    /// share for how large its reach looks, which is 1 at the light and a half at its reach.
    #[inline]
    pub fn contribution(&self) -> f32 {
        let reach = self.reach() * self.reach();
        let share = reach / (reach + self.position.length_squared());
        peak_brightness(self.flux) * self.color.max_element() * share
    }

    /// The cone that applies: a point light has none.
    pub(crate) fn beam(&self) -> Cone {
        if self.shape == Shape::Point { Cone::ALL_ROUND } else { self.cone }
    }
}
