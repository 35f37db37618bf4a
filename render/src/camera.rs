//! Where the picture is taken from.

use glam::{DVec3, Mat3, UVec2, Vec2, Vec3};

/// A perspective camera. View space is left-handed: +X right, +Y up, +Z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In the world, in metres.
    pub position: DVec3,
    /// Takes view space to the world's axes. Its columns are right, up and forward.
    pub axes: Mat3,
    /// The vertical field of view, in radians.
    pub fov: f32,
    /// The viewport, in pixels.
    pub size: UVec2,
}

impl Default for Camera {
    /// At the origin, facing +Z, with 45 degrees over 1280 x 720 pixels.
    fn default() -> Self {
        Self::looking_at(DVec3::ZERO, DVec3::Z, std::f32::consts::FRAC_PI_4, UVec2::new(1280, 720))
    }
}

impl Camera {
    /// Nothing nearer than this is drawn, in metres.
    pub const NEAR: f32 = 0.1;

    /// An upright camera. It faces +Z when `target` is its own position.
    pub fn looking_at(position: DVec3, target: DVec3, fov: f32, size: UVec2) -> Self {
        let forward = (target - position).normalize_or(DVec3::Z).as_vec3();
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        Self { position, axes: Mat3::from_cols(right, forward.cross(right), forward), fov, size }
    }

    /// The direction from a target to a camera that orbits it. Azimuth 0 is +Z and a quarter turn is +X.
    pub fn orbit_direction(azimuth: f32, elevation: f32) -> Vec3 {
        let level = elevation.cos();
        Vec3::new(azimuth.sin() * level, elevation.sin(), azimuth.cos() * level)
    }

    /// The tangents of half the horizontal and half the vertical field of view.
    pub fn tan_half_fov(&self) -> Vec2 {
        let size = self.size.max(UVec2::ONE).as_vec2();
        Vec2::new(size.x / size.y, 1.0) * (self.fov / 2.0).tan()
    }

    /// How many pixels a metre covers, one metre from the camera.
    pub fn focal_length(&self) -> f32 {
        self.size.y as f32 / (2.0 * self.tan_half_fov().y)
    }

    /// A world position, relative to the camera and on the world's axes.
    pub fn relative(&self, position: DVec3) -> Vec3 {
        (position - self.position).as_vec3()
    }

    /// The direction in the world through a pixel, counted from the top left.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        let screen = (pixel / self.size.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        (self.axes * (screen * self.tan_half_fov()).extend(1.0)).normalize()
    }

    pub(crate) fn frustum(&self) -> Frustum {
        let tan = self.tan_half_fov();
        Frustum { to_view: self.axes.transpose().into(), tan, secant: tan.map(|t| t.hypot(1.0)) }
    }
}

/// The four side planes of the view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    to_view: glam::Mat3A,
    tan: Vec2,
    secant: Vec2,
}

impl Frustum {
    /// A camera-relative point's place on the screen, from -1 to 1 with y up, and its depth.
    pub(crate) fn project(&self, point: Vec3) -> (Vec2, f32) {
        let view = self.to_view * point;
        (view.truncate() / (self.tan * view.z), view.z)
    }

    /// Whether a camera-relative sphere may be in view.
    pub(crate) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let view = self.to_view * centre;
        (view.truncate().abs() - self.tan * view.z).cmple(self.secant * radius).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera() -> Camera {
        Camera::looking_at(DVec3::ZERO, DVec3::Z, 90_f32.to_radians(), UVec2::splat(100))
    }

    #[test]
    fn a_sphere_is_seen_until_it_clears_a_side_plane() {
        let frustum = camera().frustum();
        assert!(frustum.sees(Vec3::new(11.4, 0.0, 10.0), 1.0));
        assert!(!frustum.sees(Vec3::new(11.5, 0.0, 10.0), 1.0));
        assert!(!frustum.sees(Vec3::new(0.0, 0.0, -10.0), 1.0));
    }

    #[test]
    fn the_top_right_pixel_looks_up_and_to_the_right() {
        assert!(camera().ray(Vec2::new(100.0, 0.0)).abs_diff_eq(Vec3::ONE.normalize(), 1e-6));
    }

    #[test]
    fn looking_straight_down_keeps_valid_axes() {
        let down = Camera::looking_at(DVec3::Y, DVec3::ZERO, 1.0, UVec2::ONE);
        assert!((down.axes.determinant() - 1.0).abs() < 1e-6);
    }
}
