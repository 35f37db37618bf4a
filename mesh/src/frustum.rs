//! The space that a camera sees.

use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};

use crate::camera::Camera;

/// The space within a camera's four side planes. Points are relative to the camera.
#[derive(Clone, Copy, Debug)]
pub struct ViewVolume {
    /// The planes' inward unit normals, one plane a lane, and their offsets.
    planes: [Vec4; 4],
    /// To x and y on the screen, from -1 to 1 and each times w, and depth.
    to_screen: Mat3A,
    offset: Vec3A,
    is_perspective: bool,
}

impl Camera {
    /// The space that it sees.
    pub fn volume(&self) -> ViewVolume {
        let half = self.size.max(glam::UVec2::ONE).as_vec2() / 2.0;
        let (scale, shift) = (self.focal_length() / half, self.shift * Vec2::new(1.0, -1.0) / half);
        let w = if self.is_perspective() { self.axes.z_axis.extend(0.0) } else { Vec4::W };
        let x = (self.axes.x_axis * scale.x).extend(0.0) + w * shift.x;
        let y = (self.axes.y_axis * scale.y).extend(0.0) + w * shift.y;
        let [a, b, c, d] = [w + x, w - x, w + y, w - y].map(|p| p / p.truncate().length());
        let planes = Mat4::from_cols(a, b, c, d).transpose();
        let rows = [x.truncate(), y.truncate(), self.axes.z_axis].map(Vec3A::from);
        ViewVolume {
            planes: [planes.x_axis, planes.y_axis, planes.z_axis, planes.w_axis],
            to_screen: Mat3A::from_cols(rows[0], rows[1], rows[2]).transpose(),
            offset: Vec3A::new(x.w, y.w, 0.0),
            is_perspective: self.is_perspective(),
        }
    }
}

impl ViewVolume {
    /// Whether a sphere may be in view.
    #[inline]
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.depth_inside(centre) >= -radius
    }

    /// How far a point is inside the nearest plane. Negative outside.
    #[inline]
    pub fn depth_inside(&self, point: Vec3) -> f32 {
        let [x, y, z, offset] = self.planes;
        (x * point.x + y * point.y + z * point.z + offset).min_element()
    }

    /// A point's place on the screen, from -1 to 1 with y up, and its depth.
    #[inline]
    pub fn project(&self, point: Vec3) -> (Vec2, f32) {
        let at = self.to_screen * Vec3A::from(point) + self.offset;
        (if self.is_perspective { at.truncate() / at.z } else { at.truncate() }, at.z)
    }

    /// The matrix to clip space, whose z is `scale` times the depth plus `bias`.
    pub fn to_clip(&self, scale: f32, bias: f32) -> Mat4 {
        let row = |row: usize| Vec3::from(self.to_screen.row(row)).extend(self.offset[row]);
        let w = if self.is_perspective { row(2) } else { Vec4::W };
        Mat4::from_cols(row(0), row(1), row(2) * scale + Vec4::W * bias, w).transpose()
    }
}
