use glam::Vec3;

/// How much nearer a narrow field of view makes things look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom(f32);

impl Zoom {
    /// A field of view of 45 degrees or more.
    pub const NONE: Self = Self(1.0);

    /// From the vertical field of view. Zooming out, or an impossible angle, changes nothing.
    pub fn from_fov(vertical_fov: f32) -> Self {
        const NORMAL_FOV: f32 = core::f32::consts::FRAC_PI_4;
        if vertical_fov > 0.0 && vertical_fov < NORMAL_FOV {
            Self(libm::tanf(vertical_fov / 2.0) / libm::tanf(NORMAL_FOV / 2.0))
        } else {
            Self::NONE
        }
    }

    /// What distances are multiplied by, from 0 to 1.
    pub fn factor(self) -> f32 {
        self.0
    }
}

impl Default for Zoom {
    fn default() -> Self {
        Self::NONE
    }
}

/// How the camera sees one car in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Squared, so that no path needs a square root.
    pub(crate) distance_squared: f32,
    pub(crate) occupied: bool,
}

impl View {
    /// The car's centre is this far from the camera. A negative distance counts as zero.
    #[inline]
    pub fn at(distance: f32) -> Self {
        let distance_squared = if distance < 0.0 { 0.0 } else { distance * distance };
        Self { distance_squared, occupied: false }
    }

    /// The car's centre is at this offset from the camera.
    #[inline]
    pub fn from_offset(offset: impl Into<Vec3>) -> Self {
        let offset = offset.into();
        let distance_squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
        Self { distance_squared, occupied: false }
    }

    /// The same, through a zoomed camera.
    #[inline]
    #[must_use]
    pub fn zoomed(self, zoom: Zoom) -> Self {
        Self { distance_squared: self.distance_squared * (zoom.0 * zoom.0), ..self }
    }

    /// Says whether the camera is in this car, which keeps it at full detail.
    #[inline]
    #[must_use]
    pub fn occupied(self, occupied: bool) -> Self {
        Self { occupied, ..self }
    }

    /// Whether it lies between two squared distances, the first included.
    #[inline(always)]
    pub(crate) fn is_within(self, [inner, outer]: [f32; 2]) -> bool {
        (self.distance_squared >= inner) & (self.distance_squared < outer)
    }
}
