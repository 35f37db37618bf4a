//! Where a picture is taken from.

use glam::{DVec3, Mat3, Vec2, Vec3};

/// How view space becomes pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// A metre covers this many pixels at a distance of one metre.
    Perspective(f32),
    /// A metre covers this many pixels. What lies behind the camera is drawn too.
    Orthographic(f32),
}

/// A camera, and the window of pixels that it draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In the scene, in metres.
    pub position: Vec3,
    /// Right, up and forward, as columns.
    pub axes: Mat3,
    /// Its projection.
    pub lens: Lens,
    /// The pixel that lies straight ahead, from the top left. It may be outside the picture.
    pub centre: Vec2,
    /// The picture's width and height.
    pub size: [usize; 2],
}

impl Camera {
    /// An upright camera that looks along `forward` through the middle of its picture.
    pub fn new(position: Vec3, forward: Vec3, lens: Lens, size: [usize; 2]) -> Self {
        let forward = forward.normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let centre = Vec2::from_array(size.map(|side| side as f32 / 2.0));
        Self {
            position,
            axes: Mat3::from_cols(right, forward.cross(right), forward),
            lens,
            centre,
            size,
        }
    }

    /// The direction from a target to a camera that orbits it. Azimuth 0 is +Z, and a quarter turn is +X.
    pub fn orbit(azimuth: f32, elevation: f32) -> Vec3 {
        let level = libm::cosf(elevation);
        Vec3::new(libm::sinf(azimuth) * level, libm::sinf(elevation), libm::cosf(azimuth) * level)
    }

    /// The whole pixels of this picture that show a box, with `margin` more all round.
    pub fn cropped(self, min: Vec3, max: Vec3, margin: usize) -> Self {
        let corners = (0..8).map(|bits: u32| {
            self.project(Vec3::from_array(
                [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }),
            ))
        });
        if matches!(self.lens, Lens::Perspective(_))
            && corners.clone().any(|corner| corner.z <= 0.0)
        {
            return self;
        }
        let whole = Vec2::from_array(self.size.map(|side| side as f32));
        let (from, to) = corners.fold((whole, Vec2::ZERO), |(from, to), at| {
            (from.min(at.truncate()), to.max(at.truncate()))
        });
        let (from, to) = (
            (from.floor() - margin as f32).max(Vec2::ZERO),
            (to.ceil() + margin as f32).min(whole),
        );
        Self {
            centre: self.centre - from,
            size: (to - from).to_array().map(|side| side as usize),
            ..self
        }
    }

    /// The same view with `factor` times the pixels each way.
    pub fn enlarged(self, factor: usize) -> Self {
        let lens = match self.lens {
            Lens::Perspective(scale) => Lens::Perspective(scale * factor as f32),
            Lens::Orthographic(scale) => Lens::Orthographic(scale * factor as f32),
        };
        Self {
            lens,
            centre: self.centre * factor as f32,
            size: self.size.map(|side| side * factor),
            ..self
        }
    }

    /// A point's place in the picture, and its depth along the line of sight.
    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3 {
        let view = self.view(point);
        let scale = match self.lens {
            Lens::Perspective(scale) => scale / view.z,
            Lens::Orthographic(scale) => scale,
        };
        (self.centre + Vec2::new(view.x, -view.y) * scale).extend(view.z)
    }

    /// The index of the pixel at a place in the picture, if it has one.
    #[inline]
    pub(crate) fn pixel(&self, at: Vec3) -> Option<usize> {
        let (x, y) = (at.x as usize, at.y as usize);
        (at.x >= 0.0 && at.y >= 0.0 && x < self.size[0] && y < self.size[1])
            .then(|| y * self.size[0] + x)
    }

    #[inline]
    fn view(&self, point: Vec3) -> Vec3 {
        let offset = point - self.position;
        Vec3::new(
            self.axes.x_axis.dot(offset),
            self.axes.y_axis.dot(offset),
            self.axes.z_axis.dot(offset),
        )
    }

    /// A point in homogeneous pixels, and its depth.
    #[inline]
    pub(super) fn homogeneous(&self, point: Vec3) -> (DVec3, f64) {
        let view = self.view(point).as_dvec3();
        let (scale, w) = match self.lens {
            Lens::Perspective(scale) => (f64::from(scale), view.z),
            Lens::Orthographic(scale) => (f64::from(scale), 1.0),
        };
        let centre = self.centre.as_dvec2();
        (DVec3::new(centre.x * w + view.x * scale, centre.y * w - view.y * scale, w), view.z)
    }
}
