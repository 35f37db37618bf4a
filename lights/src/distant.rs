use glam::Vec3;

/// A lamp whose mesh has this radius in pixels, or more, needs no sprite.
const MESH_SUFFICES: f32 = 2.0;

/// Below this radius in pixels the mesh starts to miss pixels, and the sprite is wholly there.
const MESH_FAILS: f32 = 1.0;

/// Below this radius in pixels, 17 km for a headlight at 720 lines, the sprite has gone too.
const VANISHED: f32 = 0.005;

/// Wide enough that the pixels under a sprite add up to the same wherever its centre falls.
const SPRITE_RADIUS: f32 = 2.0;

/// A small lit surface that must stay visible after its mesh has shrunk below a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DistantLamp {
    /// The radius of the lit surface.
    pub radius: f32,
    /// The unit vector that it faces along, or zero for a lamp that is seen from all round.
    pub facing: Vec3,
}

/// The spot to add to the picture for a [`DistantLamp`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LampSprite {
    /// In pixels.
    pub radius: f32,
    /// What to multiply the lamp's colour by at the centre, from 0 to 1.
    pub intensity: f32,
}

impl DistantLamp {
    /// The sprite for a lamp at `offset` from the camera, if it needs one.
    ///
    /// `pixels_per_radian` is half the viewport's height over the tangent of half the field of view.
    #[inline(always)]
    pub fn sprite(&self, offset: Vec3, pixels_per_radian: f32) -> Option<LampSprite> {
        // Half of all lamps face away, and need no roots.
        if self.facing.dot(offset) > 0.0 {
            return None;
        }
        let distance = offset.length();
        let mesh_radius = self.radius * pixels_per_radian / distance;
        let cosine =
            if self.facing == Vec3::ZERO { 1.0 } else { -self.facing.dot(offset) / distance };
        if !(mesh_radius > VANISHED && mesh_radius < MESH_SUFFICES && cosine > 0.0) {
            return None;
        }
        let presence = smoothstep(MESH_SUFFICES, MESH_FAILS, mesh_radius)
            * smoothstep(VANISHED, 4.0 * VANISHED, mesh_radius)
            * smoothstep(0.0, 0.5, cosine);
        // The true inverse square would lose it at once: a screen has far less range than an eye.
        let dimming = libm::cbrtf((mesh_radius / MESH_FAILS).min(1.0));
        Some(LampSprite { radius: SPRITE_RADIUS, intensity: presence * dimming })
    }
}

impl LampSprite {
    /// The intensity at this many pixels from the centre: `intensity * (1 - (d / radius)^2)^2`.
    pub fn intensity_at(&self, pixels: f32) -> f32 {
        let inside = (1.0 - (pixels * pixels) / (self.radius * self.radius)).max(0.0);
        self.intensity * inside * inside
    }
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
