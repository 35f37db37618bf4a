use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A};

use crate::Light;
use crate::volume::Volume;

/// What a camera at the origin sees. View space is left-handed: +X right, +Y up, +Z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub(crate) to_view: Mat3A,
    /// The tangents of half the horizontal and vertical fields of view.
    pub(crate) tangents: Vec2,
    pub(crate) far: f32,
    /// Each row is a plane's inward normal in view space: left, bottom and near; then right, top
    /// and far.
    planes: [Mat3A; 2],
    /// The same normals in the lights' own space.
    turned_planes: [Mat3A; 2],
}

impl Frustum {
    /// `orientation` turns view space into the lights' space. `aspect` is width over height.
    pub fn new(orientation: Quat, vertical_fov: f32, aspect: f32, far: f32) -> Self {
        let tangents = Vec2::new(aspect, 1.0) * libm::tanf(vertical_fov / 2.0);
        let planes = [1.0, -1.0].map(|sign| {
            let side = Vec3A::new(sign, 0.0, tangents.x).normalize();
            let level = Vec3A::new(0.0, sign, tangents.y).normalize();
            Mat3A::from_cols(side, level, Vec3A::Z * sign).transpose()
        });
        let to_view = Mat3A::from_quat(orientation).transpose();
        Self { to_view, tangents, far, planes, turned_planes: planes.map(|rows| rows * to_view) }
    }

    /// A camera-relative point in view space.
    pub fn view_position(&self, point: Vec3) -> Vec3 {
        self.to_view * point
    }

    /// Where a point is on the screen, from -1 to 1 with y up. `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let point = self.view_position(point);
        (point.z > 0.0).then(|| point.truncate() / (self.tangents * point.z))
    }

    /// Whether a light may light something in view. Its cone counts as well as its radius.
    pub fn is_reached_by(&self, light: &Light) -> bool {
        if self.depth_inside(light.position) < -light.reach() {
            return false;
        }
        let light = light.prepared();
        let volume = Volume::new(&light, &self.to_view);
        let [first, second] = self.planes.map(|normals| volume.farthest_along(&normals));
        light.radius > 0.0 && self.least(first, second) >= 0.0
    }

    /// How far a point is inside the nearest plane. Negative outside.
    #[inline]
    pub(crate) fn depth_inside(&self, point: Vec3) -> f32 {
        let point = Vec3A::from(point);
        self.least(self.turned_planes[0] * point, self.turned_planes[1] * point)
    }

    #[inline]
    fn least(&self, first: Vec3A, second: Vec3A) -> f32 {
        first.min(second + Vec3A::new(0.0, 0.0, self.far)).min_element()
    }
}
